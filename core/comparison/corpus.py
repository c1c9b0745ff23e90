"""A whole text under several criteria, held as arrays over its characters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Bytes, Ints
from cijie.core.batching import batches
from cijie.core.outside.changes import TextChange
from cijie.core.text.grades import GRADES, Grading
from cijie.core.text.segmentation import Segmentation

CUT_MARK = "|"
HELD_GRADES = (None, *GRADES)
THOUSAND = 1000

_LINES_AT_ONCE = 500


def spell_cuts(string: str, closes: bytes) -> str:
    """The string with a bar at each inner cut. `closes` has a byte for each of its characters."""
    edges = [0, *(gap for gap, cut in enumerate(closes[:-1], start=1) if cut), len(string)]
    return CUT_MARK.join(string[start:end].strip() for start, end in pairwise(edges))


@dataclass(frozen=True)
class SegmentedCorpus:
    """Offsets count into `text`, which is the lines, each followed by a line feed."""

    text: str
    offsets: Ints  # where each line starts, and the length of the text
    criteria: tuple[str, ...]
    opens: Bools  # by row and character: whether a word starts with it
    closes: Bools  # likewise, whether a word ends with it
    # At the last character of each graded word, and else 0: a place in `HELD_GRADES`, and
    # the confidence in thousandths.
    grades: Bytes
    confidence: NDArray[np.uint16]
    # The last rows, which no model gave, each with what it changed in the text.
    added: Mapping[str, Sequence[TextChange]] = field(default_factory=dict)
    left_out: tuple[int, ...] = ()  # the places of the records that an added row lacks

    @classmethod
    def collect(
        cls,
        lines: Sequence[str],
        criteria: Sequence[str],
        results: Iterable[Mapping[str, Segmentation]],
    ) -> Self:
        """`results` holds the rows of each line in turn, and is not kept."""
        offsets = np.cumsum([0, *(len(line) + 1 for line in lines)])
        opens, closes = np.zeros((2, len(criteria), offsets[-1]), dtype=np.bool_)
        grades, confidence = np.zeros(opens.shape, np.uint8), np.zeros(opens.shape, np.uint16)
        done = 0
        for batch in batches(results, _LINES_AT_ONCE):
            for row, name in enumerate(criteria):
                parts = [rows[name].bounds for rows in batch]
                shifts = np.repeat(offsets[done : done + len(batch)], list(map(len, parts)))
                starts, ends = np.concatenate(parts).T + shifts
                opens[row, starts] = closes[row, ends - 1] = True
                if gradings := [grading for rows in batch if (grading := rows[name].grading)]:
                    codes, chances = map(np.concatenate, zip(*gradings, strict=True))
                    grades[row, ends - 1] = codes + 1
                    confidence[row, ends - 1] = np.rint(chances * THOUSAND)
            done += len(batch)
        return cls(
            "\n".join([*lines, ""]), offsets, tuple(criteria), opens, closes, grades, confidence
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def characters(self) -> int:
        return len(self.text) - len(self)

    @property
    def parts(self) -> Sequence["SegmentedCorpus"]:
        return [self]

    @cached_property
    def graded(self) -> list[str]:
        """The rows that have grades."""
        return [name for name, row in zip(self.criteria, self.grades, strict=True) if row.any()]

    def words(self, row: int) -> tuple[Ints, Ints]:
        """The starts and the ends of all the words of a row."""
        return np.flatnonzero(self.opens[row]), np.flatnonzero(self.closes[row]) + 1

    def line_at(self, offset: int) -> int:
        return int(self.offsets.searchsorted(offset, side="right")) - 1

    def line(self, number: int) -> str:
        return self.text[self.offsets[number] : self.offsets[number + 1] - 1]

    def readings(self, start: int, end: int, criteria: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """Each way in which these rows cut a span, and by whom; the most chosen first."""
        found: dict[str, tuple[str, ...]] = {}
        for name in criteria:
            cuts = self.closes[self.criteria.index(name), start:end].tobytes()
            reading = spell_cuts(self.text[start:end], cuts)
            found[reading] = (*found.get(reading, ()), name)
        return dict(sorted(found.items(), key=lambda item: -len(item[1])))

    def row(self, name: str, *, with_grades: bool = False) -> Iterator[Segmentation]:
        """Each line's words again, as they were collected but for the probabilities."""
        row, with_grades = self.criteria.index(name), with_grades and name in self.graded
        for numbers in batches(range(len(self)), _LINES_AT_ONCE):
            for number, line in zip(numbers, self._segmentations(row, numbers), strict=True):
                yield line.graded(self._grading(row, number, line)) if with_grades else line

    def _grading(self, row: int, number: int, line: Segmentation) -> Grading:
        lasts = line.bounds[:, 1] + self.offsets[number] - 1
        confidence = self.confidence[row, lasts] / np.float32(THOUSAND)
        return Grading(self.grades[row, lasts] - np.uint8(1), confidence)

    def _segmentations(self, row: int, numbers: Sequence[int]) -> list[Segmentation]:
        offsets = self.offsets[numbers[0] : numbers[-1] + 2]
        span = slice(offsets[0], offsets[-1])
        starts = np.flatnonzero(self.opens[row, span]) + offsets[0]
        ends = np.flatnonzero(self.closes[row, span]) + offsets[0] + 1
        firsts = starts.searchsorted(offsets)
        shifts = np.repeat(offsets[:-1], np.diff(firsts))
        bounds = np.stack([starts - shifts, ends - shifts], axis=1).astype(np.int32)
        bounds.flags.writeable = False
        parts = np.split(bounds, firsts[1:-1])
        return [
            Segmentation.from_arrays(self.line(number), part)
            for number, part in zip(numbers, parts, strict=True)
        ]
