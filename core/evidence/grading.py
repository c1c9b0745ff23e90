"""A grade and a confidence for every word: is it the standard's convention, or the model's slip?

Only a row's own cuts and its corpus's counts are weighed, so no grade depends on the other rows.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from cijie.core.cores import give_way
from cijie.core.criteria import ALL
from cijie.core.engine import Engine, Rows
from cijie.core.evidence.clues import Clues
from cijie.core.evidence.passage import Passage
from cijie.core.models.grader import Grader
from cijie.core.models.model import Model
from cijie.core.text.grades import Grade, Grading

SURE = 0.91  # the least confidence of an attested or a likely word, chosen on dev

_MOST_CONFIDENCE = 0.999  # 1 is kept for ruled words


class GradingEngine(Engine):
    """An engine whose rows come graded."""

    def batch(self, texts: Sequence[str], criteria: str | Iterable[str] = ALL) -> list[Rows]:
        lines = super().batch(texts, criteria)
        gradings = {c.criterion: grade(self.model, c) for c in gather_clues(self, lines)}
        for name in lines[0] if lines else ():
            codes, confidence = gradings.get(name) or _NO_WORDS
            ends = accumulate((len(rows[name]) for rows in lines), initial=0)
            for rows, (start, end) in zip(lines, pairwise(ends), strict=True):
                rows[name] = rows[name].graded(Grading(codes[start:end], confidence[start:end]))
        return lines


_NO_WORDS = Grading(np.zeros(0, dtype=np.uint8), np.zeros(0, dtype=np.float32))


def gather_clues(engine: Engine, lines: Sequence[Rows]) -> Iterator[Clues]:
    """The clues to each criterion's words in the lines that the engine cut, if there are any."""
    texts = [row.text for rows in lines for row in list(rows.values())[:1]]
    if not any(map(str.strip, texts)):
        return
    model, passage = engine.model, Passage(engine.model, texts)
    for name, free in engine.free_gaps(passage.units, list(lines[0])).items():
        give_way()
        slips = grader_of(model, name).slips.get(name, {})
        yield Clues(model, passage, name, [rows[name] for rows in lines], free, slips)


def grader_of(model: Model, criterion: str) -> Grader:
    """What was learned of a model says nothing about an own criterion that is built on it."""
    return model.manifest.grader if criterion in model.lexicon.rows else Grader()


def grade(model: Model, clues: Clues) -> Grading:
    weights = grader_of(model, clues.criterion).weights
    # Summed clue by clue: a matrix product may round a word differently in another batch.
    scores = sum(weights.get(name, 0) * values for name, values in clues.measures().items())
    confidence = (0.5 + np.tanh(scores / 2) / 2).round(3).clip(max=_MOST_CONFIDENCE)
    confidence[clues.is_ruled] = 1
    is_confident = confidence >= SURE
    grades = {
        Grade.RULED: clues.is_ruled,
        Grade.CONTRADICTED: clues.is_contradicted,
        Grade.ATTESTED: is_confident & clues.is_attested,
        Grade.LIKELY: is_confident & ~clues.is_unfamiliar,
    }
    codes = np.select(list(grades.values()), [one.code for one in grades], Grade.UNSURE.code)
    grading = Grading(codes.astype(np.uint8), confidence.astype(np.float32))
    grading.codes.flags.writeable = grading.confidence.flags.writeable = False
    return grading
