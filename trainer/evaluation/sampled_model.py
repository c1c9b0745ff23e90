"""What every part of an evaluation starts from, and how it writes a score down."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cijie.core.batching import batches, line_weight
from cijie.core.criteria import UNC
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.models.model import Model
from cijie.core.scoring.bootstrap import Estimate, differences, estimates
from cijie.core.scoring.counts import Counts, count_each, total
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.data.corpora import sample
from cijie.trainer.evaluation.corpus import EvaluatedCorpus

Json = dict[str, Any]

# Enough calls to keep many cores busy, in memory that does not grow with the corpus.
_BATCH_CHARACTERS = 100_000


@dataclass(frozen=True)
class SampledModel:
    """A model, and which of a corpus's text it is shown."""

    model: Model
    characters: int | None  # of each corpus; None for all of it
    seed: int

    def gold(self, corpus: EvaluatedCorpus) -> list[Segmentation]:
        return sample(corpus.gold, self.characters, self.seed)

    def own_row(self, corpus: EvaluatedCorpus) -> str:
        """The corpus's hint, or [UNC] for a corpus that the model has no criterion for."""
        return corpus.name if corpus.name in self.model.criteria else UNC

    def cut(
        self, texts: Iterable[str], rows: Sequence[str], dictionaries: Sequence[Dictionary] = ()
    ) -> dict[str, list[Segmentation]]:
        pieces = batches(texts, _BATCH_CHARACTERS, line_weight)
        engine = Engine(self.model, dictionaries)
        lines = [line for batch in pieces for line in engine.batch(batch, rows)]
        return {row: [line[row] for line in lines] for row in rows}

    def count(
        self,
        gold: Sequence[Segmentation],
        rows: Sequence[str],
        known: Container[str] | None,
        dictionaries: Sequence[Dictionary] = (),
    ) -> dict[str, list[Counts]]:
        outputs = self.cut((sentence.text for sentence in gold), rows, dictionaries)
        return {row: count_each(gold, output, known) for row, output in outputs.items()}


def score(
    sentences: Sequence[Counts], seed: int, reference: Sequence[Counts] | None = None
) -> Json:
    """Counts and intervals, and the paired difference from a reference if there is one."""
    record = {"counts": asdict(total(sentences)), **_stored(estimates(sentences, seed))}
    if reference is not None and reference is not sentences:
        record["difference"] = _stored(differences(sentences, reference, seed))
    return record


def _stored(measures: dict[str, Estimate]) -> Json:
    return {
        measure: {key: round(number, 6) for key, number in estimate._asdict().items()}
        for measure, estimate in measures.items()
    }
