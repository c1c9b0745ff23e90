"""The places in one part of a text where the rows cut differently.

A place runs from one cut on which all the compared rows agree to the next.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, compress

import numpy as np

from cijie.core.arrays import Bools, Hashes, Ints, code_points, ranges
from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.comparison.doubts import Doubts
from cijie.core.comparison.strings import SpanKeys, locate, slices

NUMBER_MARK = "#"
NUMBER = re.compile(r"\d+(?:[.,．]\d+)*")

Dispute = tuple[str, bool]  # a string, and whether its words cross
# One row at one place: the row, a byte for each character that says whether a word ends there,
# and the grade and the confidence as a corpus holds them.
Choice = tuple[int, bytes, int, int]

_LONGEST_RUN = 8  # in words; longer strings are hardly ever disputed


class DisputedPlaces:
    def __init__(
        self,
        offset: int,
        part: SegmentedCorpus,
        criteria: Sequence[str],
        *,
        group_numbers: bool,
        sure_only: bool,
    ) -> None:
        """The part begins at `offset` in the whole text."""
        rows = [part.criteria.index(name) for name in criteria]
        self._closes = part.closes if criteria == part.criteria else part.closes[rows]
        doubts = Doubts(part, rows, self._closes)
        if sure_only:
            self._closes = doubts.sure_cuts(self._closes)
        agreed, cut = self._closes.min(axis=0), self._closes.max(axis=0)
        self._offset, self._text = offset, part.text
        self._shown, self._shown_text = np.ones(len(part.text), dtype=np.bool_), part.text
        if group_numbers:
            self._shown, self._shown_text = _mask_numbers(part.text, cut)

        # Every stretch between agreed cuts; most are one word, and so undisputed.
        ends = np.flatnonzero(agreed) + 1
        first_characters = np.flatnonzero(part.opens.any(axis=0))
        starts = first_characters[first_characters.searchsorted(np.append(0, ends)[:-1])]
        places = np.unique(ends.searchsorted(np.flatnonzero(cut & ~agreed), side="right"))
        crossing = np.isin(places, ends.searchsorted(_crossings(self._closes), side="right"))
        shown_before = np.append(0, np.cumsum(self._shown)).astype(np.int32)
        self._stretches = shown_before[np.stack([starts, ends])]
        self._is_calm = np.ones(len(starts) + 1, dtype=np.bool_)
        self._is_calm[places] = self._is_calm[-1] = False

        strings = slices(self._shown_text, *self._stretches[:, places])
        disputes = zip(strings, crossing.tolist(), strict=True)
        self.numbers: dict[Dispute, int] = {}  # in the order of the text
        owners = np.array([self.numbers.setdefault(d, len(self.numbers)) for d in disputes], int)
        places = places[owners.argsort(kind="stable")]
        self._spans = np.stack([starts[places], ends[places]], axis=1)
        self.frequencies = np.bincount(owners)
        self._firsts = np.append(0, np.cumsum(self.frequencies))
        is_sure, self._grades, self._confidence = doubts.at(self._spans[:, 0])
        self._has_say = is_sure | (not sure_only)

    def spans(self, dispute: Dispute) -> Ints:
        """The start and the end of each of its places in the whole text."""
        return np.asarray(self._spans[self._places(dispute)] + self._offset)

    def written(self, dispute: Dispute) -> list[str]:
        """Each of its places, with any number in it."""
        return slices(self._text, *self._spans[self._places(dispute)].T)

    def choices(self, dispute: Dispute) -> Iterator[Choice]:
        """Those of the rows that have a say, by row and then by place."""
        places = self._places(dispute)
        starts, ends = self._spans[places].T
        positions = ranges(starts, ends - starts)
        cuts = self._closes.take(positions[self._shown[positions]], axis=1)
        columns = (
            np.arange(len(cuts)).repeat(len(starts)),
            cuts.view(f"V{len(dispute[0])}"),
            self._grades[:, places],
            self._confidence[:, places],
        )
        choices = zip(*(column.ravel().tolist() for column in columns), strict=True)
        return compress(choices, self._has_say[:, places].ravel().tolist())

    def undisputed(self, keys: Hashes) -> Ints:
        """For each run of undisputed stretches that has one of these sorted keys, its number."""
        key_of, (starts, ends) = SpanKeys(self._shown_text), self._stretches
        firsts, runs = np.flatnonzero(self._is_calm), []
        for extra in range(_LONGEST_RUN):
            firsts = firsts[self._is_calm[firsts + extra]]
            found = locate(keys, key_of(starts[firsts], ends[firsts + extra]))
            runs.append(found[found >= 0])
        return np.concatenate(runs)

    def _places(self, dispute: Dispute) -> slice:
        number = self.numbers[dispute]
        return slice(*self._firsts[number : number + 2])


def _crossings(closes: Bools) -> Ints:
    """Characters after which one row cuts, where the next cut is only another row's."""
    positions = np.flatnonzero(closes.any(axis=0))
    cuts = closes.take(positions, axis=1).view(np.int8)
    found = np.zeros(len(positions), dtype=np.bool_)
    for first, second in combinations(cuts, 2):
        either = np.flatnonzero(first | second)
        sides = (first - second)[either]
        found[either[:-1][sides[:-1] * sides[1:] < 0]] = True
    return positions[found]


def _mask_numbers(text: str, cut: Bools) -> tuple[Bools, str]:
    """The text with a mark for each number that no row cuts, and which characters are left."""
    shown = np.ones(len(text), dtype=np.bool_)
    codes = code_points(text).copy()
    for number in NUMBER.finditer(text):
        start, last = number.start(), number.end() - 1
        if not cut[start:last].any():
            shown[start:last], codes[last] = False, ord(NUMBER_MARK)
    return shown, codes[shown].tobytes().decode("utf-32-le", "surrogatepass")
