"""A user's gold against every row of a model, and against other tools' output."""

import hashlib
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from core.bootstrap import Estimate, differences, estimates
from core.criteria import UNC
from core.engine import Engine
from core.errors import CijieError
from core.mistakes import Mistake, MistakeTally
from core.models.lexicon import Lexicon
from core.scoring import Counts, count_each
from core.segmentation import Segmentation

MOST_CHARACTERS = 2_000_000
MOST_MISTAKES = 200


class Setting(StrEnum):
    PLAIN = "plain"
    DICTIONARIES = "dictionaries"
    TOOL = "tool"


@dataclass(frozen=True, eq=False)
class Score:
    name: str  # a criterion, or a tool's file
    setting: Setting
    by_sentence: NDArray[np.int32]  # the fields of `Counts`, kept for paired intervals
    estimates: Mapping[str, Estimate]
    mistakes: Sequence[Mistake]

    @property
    def counts(self) -> Counts:
        return Counts(*self.by_sentence.sum(axis=0).tolist())


@dataclass(frozen=True)
class Scorecard:
    gold_checksum: str
    scores: Sequence[Score]  # the best F1 first


def score_gold(
    gold: Sequence[Segmentation],
    engine: Engine,
    tools: Sequence[tuple[str, Sequence[Segmentation]]] = (),
    known_words: Container[str] | None = None,
    report: Callable[[float, float], None] = lambda done, total: None,
) -> Scorecard:
    """Every row, with and without the engine's dictionaries, and each tool.

    With no word list, a word is OOV when none of the model's corpora has it. One vocabulary
    serves all rows, so that their OOV recall is over the same words.
    """
    require_scorable(gold)
    known = training_words(engine.model.lexicon, gold) if known_words is None else known_words
    engines = {Setting.PLAIN: Engine(engine.model)}
    if engine.dictionaries:
        engines[Setting.DICTIONARIES] = engine
    scores = []
    for name, output in tools:
        tally = _Tally(known)
        tally.add(gold, output)
        scores.append(tally.score(name, Setting.TOOL))

    done, work = 0, len(engines) * sum(len(sentence.text) for sentence in gold)
    for setting, cutter in engines.items():
        tallies = {row: _Tally(known) for row in cutter.model.criteria}
        for sentence, rows in zip(gold, cutter.stream(s.text for s in gold), strict=True):
            for row, tally in tallies.items():
                tally.add([sentence], [rows[row]])
            done += len(sentence.text)
            report(done, work)
        scores += [tally.score(row, setting) for row, tally in tallies.items()]
    scores.sort(key=lambda score: -score.estimates["f1"].value)
    return Scorecard(gold_checksum(gold), scores)


def require_scorable(gold: Sequence[Segmentation]) -> None:
    if not any(map(len, gold)):
        raise CijieError("The gold has no words to score.")
    if (size := sum(len(sentence.text) for sentence in gold)) > MOST_CHARACTERS:
        raise CijieError(
            "The gold has {size:,} characters, and this page scores up to {limit:,}. Use "
            "`cijie evaluate` for more.",
            size=size,
            limit=MOST_CHARACTERS,
        )


def training_words(lexicon: Lexicon, gold: Sequence[Segmentation]) -> set[str]:
    """The gold's words that are a word somewhere in the model's training text."""
    words = sorted({"".join(word.split()) for sentence in gold for word in sentence.words})
    return {word for word, seen in lexicon.evidence(words, UNC).items() if seen.whole}


def gold_checksum(gold: Sequence[Segmentation]) -> str:
    """Equal for the same words in the same sentences, whatever file they came in."""
    text = "\n".join(map(str, gold))
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def compare_scores(first: Score, second: Score) -> dict[str, Estimate]:
    """First minus second, on one gold. OOV recall is left out if their OOV words differ."""
    left, right = ([Counts(*row) for row in s.by_sentence.tolist()] for s in (first, second))
    found = differences(left, right)
    if [counts.oov for counts in left] != [counts.oov for counts in right]:
        found.pop("oov_recall", None)
    return found


class _Tally:
    def __init__(self, known: Container[str]) -> None:
        self._known = known
        self._sentences: list[Counts] = []
        self._mistakes = MistakeTally()

    def add(self, gold: Sequence[Segmentation], output: Sequence[Segmentation]) -> None:
        self._sentences += count_each(gold, output, self._known)
        self._mistakes.add(gold, output)

    def score(self, name: str, setting: Setting) -> Score:
        table = np.array([counts.fields for counts in self._sentences], dtype=np.int32)
        mistakes = self._mistakes.most_common(MOST_MISTAKES)
        return Score(name, setting, table, estimates(self._sentences), mistakes)
