"""Why a word has its grade, in a sentence or two."""

from typing import NamedTuple

from cijie.core.criteria import UNC
from cijie.core.engine import Engine, Rows
from cijie.core.evidence.atlas import shipped_atlas
from cijie.core.evidence.clues import Clues
from cijie.core.evidence.constructions import Construction
from cijie.core.evidence.grading import SURE, gather_clues, grade
from cijie.core.models.lexicon import LONGEST_WORD
from cijie.core.text.grades import GRADES, Explanation, Grade
from cijie.core.translation import ENGLISH, Translator

_RARE_READING = 0.1


class Explained(NamedTuple):
    rows: Rows  # graded
    reasons: dict[str, list[Explanation]]  # by row and word
    is_unfamiliar: bool


def explain(engine: Engine, rows: Rows, t: Translator = ENGLISH) -> Explained:
    """Grade the rows that the engine gave for one text, with a reason for each word."""
    graded, reasons, is_unfamiliar = dict(rows), {}, False
    for clues in gather_clues(engine, [rows]):
        name, grading = clues.criterion, grade(engine.model, clues)
        wording = _Wording(clues, t)
        grades = enumerate(zip(grading.codes.tolist(), grading.confidence.tolist(), strict=True))
        reasons[name] = [wording.reason(n, GRADES[code], chance) for n, (code, chance) in grades]
        graded[name] = rows[name].graded(grading)
        is_unfamiliar = bool(clues.passage.in_unfamiliar_text.any())
    return Explained(graded, reasons, is_unfamiliar)


class _Wording:
    """Words are given by their numbers."""

    def __init__(self, clues: Clues, t: Translator) -> None:
        self._clues, self._t = clues, t
        self._units = clues.passage.units
        self._corpus = t("The training text") if clues.criterion == UNC else clues.criterion
        self._is_mostly_cut, self._is_attested = clues.is_mostly_cut, clues.is_attested

    def reason(self, word: int, grade: Grade, confidence: float) -> Explanation:
        clues, t = self._clues, self._t
        if grade is Grade.RULED:
            return Explanation(t("A rule or your dictionary made this word, not the model."), "")
        sentences = [self._counts(word)]
        if construction := self._construction_around(word):
            # That 六 is a word elsewhere is no news about 六|张.
            is_word = clues.word.whole[word] > clues.word.cut[word] and not clues.longer.whole[word]
            is_alone = is_word and clues.readings.is_contrary[word]
            sentence = self._construction(word, construction, self._corpus if is_alone else t("It"))
            sentences = [sentence] if is_alone else [*sentences, sentence]
        if grade is Grade.UNSURE:
            sentences.append(self._doubt(word, confidence))
        elif grade is Grade.LIKELY:
            sentences.append(t("The model is sure of it, and such words are seldom wrong."))
        text = ("" if t.language == "zh" else " ").join(sentences)
        return Explanation(text, construction.name if construction else "")

    def _construction_around(self, word: int) -> Construction | None:
        """An attested word with a rare reading only looks like one: 零件 holds no number."""
        readings = self._clues.readings
        is_rare = readings.share[word] < _RARE_READING and not readings.is_contrary[word]
        return None if is_rare and self._is_attested[word] else readings.construction(word)

    def _counts(self, word: int) -> str:
        clues, t, corpus = self._clues, self._t, self._corpus
        if clues.longer.whole[word]:
            return t(
                "{corpus} has {word} as one word in {count:,} of {total:,} places.",
                corpus=corpus,
                word=self._named(*clues.longer.spans[word]),
                count=clues.longer.whole[word],
                total=clues.longer.seen[word],
            )
        whole, cut = clues.word.whole[word], clues.word.cut[word]
        values = {"corpus": corpus, "word": self._named(*clues.spans[word])}
        if clues.pasts[word] - clues.firsts[word] > LONGEST_WORD:
            return t("A word as long as this is not counted.")
        if self._is_mostly_cut[word]:
            return t(
                "{corpus} cuts {word} apart in {cut:,} of {total:,} places.",
                cut=cut,
                total=whole + cut + clues.word.inside[word],
                **values,
            )
        if whole > 1:
            return t("{corpus} has {word} as a word {count:,} times.", count=whole, **values)
        if whole:
            return t("{corpus} has {word} as a word once.", **values)
        return t("{corpus} never has {word} as a word.", **values)

    def _construction(self, word: int, construction: Construction, subject: str) -> str:
        readings, t = self._clues.readings, self._t
        cell = shipped_atlas().cell(construction.name, self._clues.criterion)
        own = construction.reading(int(readings.code[word]))
        reading = cell.usual if cell.usual and readings.is_contrary[word] else own
        return t(
            "{corpus} treats “{construction}” as {reading} in {count:,} of {total:,} cases.",
            corpus=subject,
            construction=construction.title(t.language),
            reading=reading,
            count=cell.readings.get(reading, 0),
            total=cell.total,
        )

    def _doubt(self, word: int, confidence: float) -> str:
        slips, t = self._clues.slips, self._t
        if slips.wrong[word]:
            gap, (starts, ends) = slips.gap[word], (self._units.starts, self._units.ends)
            left, right = (self._units.text[starts[n] : ends[n]] for n in (gap, gap + 1))
            return t(
                "On held-out text, this row's {pair} was wrong {count:,} times in {total:,}.",
                pair=f"{left}|{right}" if self._clues.is_cut[gap] else left + right,
                count=slips.wrong[word],
                total=slips.made[word],
            )
        if round(confidence, 3) < SURE:
            return t("The model is in doubt here.")
        return t("The text is unlike the training text, so the model's confidence says little.")

    def _named(self, start: int, end: int) -> str:
        """Runs of digits or of letters are counted by their length."""
        word = self._units.text[start:end]
        has_run = any(c.isascii() and c.isalnum() for c in self._units.folded[start:end])
        return self._t("the like of {word}", word=word) if has_run else word
