"""An annotator's work so far, scored against a gold."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from cijie.core.annotation.work import Annotation, Sentence, SentenceStatus
from cijie.core.scoring.counts import Counts, count
from cijie.core.text.segmentation import Segmentation


class Marks(NamedTuple):
    """Only sentences that the gold has are counted."""

    finished: int
    begun: int
    on_finished: Counts
    on_all: Counts  # with the begun sentences as they stand


def lines_of(
    gold: Mapping[int, Segmentation], sentences: Iterable[Sentence]
) -> dict[int, Segmentation]:
    """The gold by a project's lines. Of a text that it has twice, the same line comes first."""
    texts = {line: _bare(sentence.text) for line, sentence in gold.items()}
    firsts = {text: line for line, text in reversed(texts.items())}
    return {
        sentence.line: gold[sentence.line if texts.get(sentence.line) == text else firsts[text]]
        for sentence in sentences
        if (text := _bare(sentence.text)) in firsts
    }


def mark_work(work: Iterable[Annotation], gold: Mapping[int, Segmentation]) -> Marks:
    scored = [item for item in work if item.line in gold]
    finished = [item for item in scored if item.status.is_finished]
    begun = [item for item in scored if item.status is SentenceStatus.DRAFT]
    on_finished, on_begun = (
        count([gold[item.line] for item in items], [item.segmentation for item in items])
        for items in (finished, begun)
    )
    return Marks(len(finished), len(begun), on_finished, on_finished + on_begun)


def _bare(text: str) -> str:
    return "".join(text.split())
