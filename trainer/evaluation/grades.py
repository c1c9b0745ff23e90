"""How often the words of each grade are wrong, among all words and among the disputed ones."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from cijie.core.arrays import Ints
from cijie.core.evidence.grading import SURE, GradingEngine
from cijie.core.evidence.passage import Passage
from cijie.core.models.model import Model
from cijie.core.text.grades import GRADES
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.evaluation.corpus import EvaluatedCorpus
from cijie.trainer.evaluation.sampled_model import Json, SampledModel

WORD_SETS = ("all", "disputed")
ANY_SURE = "sure"
OWN_ROWS = "own rows"
SHORTEST_TEXT = 30  # characters

_IS_SURE = [grade.is_sure for grade in GRADES]


def fingerprint(model: Model) -> str:
    """Calibrating a model again changes this, and not its checksum."""
    return hashlib.sha256(repr((model.manifest.grader, SURE)).encode()).hexdigest()[:8]


def by_grade(sampled: SampledModel, corpus: EvaluatedCorpus) -> Json:
    """The corpus's own row against its gold. A word is disputed if a trained row lacks it."""
    model, gold, own = sampled.model, sampled.gold(corpus), sampled.own_row(corpus)
    trained = model.manifest.criteria
    lines = GradingEngine(model).stream((sentence.text for sentence in gold), [*trained, own])
    counts = np.stack(
        [_count(sentence, rows, own, trained) for sentence, rows in zip(gold, lines, strict=True)]
    )
    result: Json = {"row": own}
    for name, table in zip(WORD_SETS, counts.swapaxes(0, 1), strict=True):
        columns = {str(grade): table[:, grade.code] for grade in GRADES}
        columns[ANY_SURE] = table[:, _IS_SURE].sum(axis=1)
        result[name] = {key: _moments(column) for key, column in columns.items()}
    return result | {"unfamiliar": _unfamiliar(model, gold)}


def grouped_by_training(results: Mapping[str, Json]) -> dict[str, list[Json]]:
    """The corpora that have a row of their own together, and then each other one alone."""
    own = [result for name, result in results.items() if result["row"] == name]
    others = {name: [result] for name, result in results.items() if result["row"] != name}
    return ({OWN_ROWS: own} if own else {}) | others


def _unfamiliar(model: Model, gold: Sequence[Segmentation]) -> Json:
    """How many short texts would get the warning. A corpus may have only a clause on each line."""
    texts = [""]
    for sentence in gold:
        if len(texts[-1]) >= SHORTEST_TEXT:
            texts.append("")
        texts[-1] += f"{sentence.text}\n"
    passage = Passage(model, texts)
    firsts = passage.units.starts.searchsorted(passage.offsets[:-1])
    return {"texts": int(passage.in_unfamiliar_text[firsts].sum()), "of": len(texts)}


def _count(
    gold: Segmentation, rows: Mapping[str, Segmentation], own: str, trained: Sequence[str]
) -> Ints:
    """By set of words and by grade: the words, and the wrong ones."""
    right, agreed = set(gold.spans), set.intersection(*(set(rows[name].spans) for name in trained))
    counts = np.zeros((len(WORD_SETS), len(GRADES), 2), dtype=np.int64)
    for span, grade in zip(rows[own].spans, rows[own].grades or (), strict=True):
        counts[: 1 + (span not in agreed), grade.code] += (1, span not in right)
    return counts


def _moments(by_sentence: Ints) -> Json:
    """Errors come in runs, so an interval needs the sums of squares over sentences too."""
    words, wrong = by_sentence.T
    squares = [int(a @ b) for a, b in ((words, words), (words, wrong), (wrong, wrong))]
    return {"words": int(words.sum()), "wrong": int(wrong.sum()), "squares": squares}
