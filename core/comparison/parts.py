"""A text of any length under several criteria. Whatever is counted in it is counted by parts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.formats.records import Record
from cijie.core.outside.changes import TextChange
from cijie.core.spool import Spool


class SpooledCorpus:
    """As `SegmentedCorpus`, with one part of whole lines in memory at a time."""

    def __init__(
        self,
        parts: Iterable[SegmentedCorpus],
        added: Mapping[str, Sequence[TextChange]],
        left_out: tuple[int, ...],
    ) -> None:
        self.parts: Sequence[SegmentedCorpus] = Spool([part] for part in parts)
        self.added, self.left_out = added, left_out
        self.criteria = self.parts[-1].criteria
        self.characters = self._lines = 0
        graded = set()
        for part in self.parts:
            self.characters += part.characters
            self._lines += len(part)
            graded.update(part.graded)
        self.graded = [name for name in self.criteria if name in graded]

    def __len__(self) -> int:
        return self._lines


AnyCorpus = SegmentedCorpus | SpooledCorpus


def placed_parts(corpus: AnyCorpus) -> Iterator[tuple[int, SegmentedCorpus]]:
    """Each part, after the offset at which it begins in the whole text."""
    offset = 0
    for part in corpus.parts:
        yield offset, part
        offset += len(part.text)


def own_records(corpus: AnyCorpus, records: Iterable[Record]) -> Iterator[Record]:
    """Of those that were analysed, the one for each line. Any further files became rows."""
    left_out = set(corpus.left_out)
    return islice((record for n, record in enumerate(records) if n not in left_out), len(corpus))
