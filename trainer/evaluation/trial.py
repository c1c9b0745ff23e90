"""What every part of an evaluation starts from, and how it writes a score down."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from core.bootstrap import Estimate, differences, estimates
from core.criteria import UNC
from core.dictionary.index import Dictionary
from core.engine import Engine
from core.models.model import Model
from core.scoring import Counts, count_each, total
from core.segmentation import Segmentation
from trainer.corpora import sample
from trainer.evaluation.material import Material

Json = dict[str, Any]

# Enough calls to keep many cores busy, in memory that does not grow with the corpus.
_BATCH_CHARACTERS = 100_000


@dataclass(frozen=True)
class Trial:
    """A model, and which of a corpus's text it is shown."""

    model: Model
    characters: int | None  # of each corpus; None for all of it
    seed: int

    def gold(self, corpus: Material) -> list[Segmentation]:
        return sample(corpus.gold, self.characters, self.seed)

    def own_row(self, corpus: Material) -> str:
        """The corpus's hint, or [UNC] for a corpus that the model has no criterion for."""
        return corpus.name if corpus.name in self.model.criteria else UNC

    def cut(
        self, texts: Iterable[str], rows: Sequence[str], dictionaries: Sequence[Dictionary] = ()
    ) -> dict[str, list[Segmentation]]:
        batches: list[list[str]] = [[]]
        size = 0
        for text in texts:
            if size >= _BATCH_CHARACTERS:
                batches.append([])
                size = 0
            batches[-1].append(text)
            size += len(text)
        engine = Engine(self.model, dictionaries)
        lines = [line for batch in batches for line in engine.batch(batch, rows)]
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
