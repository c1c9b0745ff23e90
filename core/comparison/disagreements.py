"""The places where criteria cut differently, gathered by string.

A place runs from one cut on which all the compared rows agree to the next.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import combinations, compress

import numpy as np

from cijie.core.arrays import Bools, Ints, code_points
from cijie.core.comparison.corpus import (
    CUT_MARK,
    HELD_GRADES,
    THOUSAND,
    SegmentedCorpus,
    spell_cuts,
)
from cijie.core.comparison.doubts import Doubts
from cijie.core.comparison.strings import SpanKeys, containing, locate, slices
from cijie.core.errors import CijieError
from cijie.core.text.grades import Grade

NUMBER_MARK = "#"

_Choices = list[tuple[int, int]]  # the grade and the confidence of each, as a corpus holds them

_LONGEST_RUN = 8  # in words; longer strings are hardly ever disputed
_NUMBER = re.compile(r"\d+(?:[.,．]\d+)*")


class Overlap(StrEnum):
    NESTED = "nested"  # the rows differ only in how finely they cut
    CROSSING = "crossing"  # a word of one row straddles the edge of a word of another


@dataclass(frozen=True)
class Variant:
    reading: str  # the string with a bar at each cut
    counts: dict[str, int]  # how often each criterion chooses it, if it ever does
    usual: tuple[str, ...]  # the criteria that choose no other variant more often
    # For each graded criterion that chooses it: its commonest grade there, and its mean confidence.
    grades: dict[str, Grade] = field(default_factory=dict)
    confidence: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Disagreement:
    string: str
    kind: Overlap
    frequency: int
    undisputed: int  # how often the string stands elsewhere, cut alike by all rows
    variants: tuple[Variant, ...]  # the choice of the most criteria first


class Disagreements:
    """One disagreement for each string and kind, the most frequent first, described on demand."""

    def __init__(
        self,
        corpus: SegmentedCorpus,
        criteria: Sequence[str] | None = None,
        *,
        group_numbers: bool = False,
        sure_only: bool = False,
    ) -> None:
        """With `sure_only`, a row has no say in a place where any of its words is not sure."""
        self.criteria = tuple(criteria or corpus.criteria)
        if len(set(self.criteria)) < 2:
            raise CijieError("A comparison needs at least two different criteria.")
        rows = [corpus.criteria.index(name) for name in self.criteria]
        self._closes = corpus.closes if self.criteria == corpus.criteria else corpus.closes[rows]
        doubts = Doubts(corpus, rows, self._closes)
        if sure_only:
            self._closes = doubts.sure_cuts(self._closes)
        agreed, cut = self._closes.min(axis=0), self._closes.max(axis=0)
        self._text = corpus.text
        self._shown, text = np.ones(len(corpus.text), dtype=np.bool_), corpus.text
        if group_numbers:
            self._shown, text = _mask_numbers(corpus.text, cut)

        # Every stretch between agreed cuts; most are one word, and so undisputed.
        ends = np.flatnonzero(agreed) + 1
        first_characters = np.flatnonzero(corpus.opens.any(axis=0))
        starts = first_characters[first_characters.searchsorted(np.append(0, ends)[:-1])]
        places = np.unique(ends.searchsorted(np.flatnonzero(cut & ~agreed), side="right"))
        crossing = np.isin(places, ends.searchsorted(_crossings(self._closes), side="right"))

        shown_before = np.append(0, np.cumsum(self._shown))
        shown_starts, shown_ends = shown_before[starts], shown_before[ends]
        key_of = SpanKeys(text)
        keys = key_of(shown_starts[places], shown_ends[places])
        groups = np.unique(keys, return_inverse=True)[1] * 2 + crossing
        _, firsts, groups, sizes = np.unique(
            groups, return_index=True, return_inverse=True, return_counts=True
        )
        order = np.lexsort([firsts, -sizes])
        examples = places[firsts[order]]
        by_disagreement = places[np.argsort(np.argsort(order)[groups], kind="stable")]

        self.strings = slices(text, shown_starts[examples], shown_ends[examples])
        self.frequencies = sizes[order]
        self.crossing = crossing[firsts[order]]
        self._spans = np.stack([starts[by_disagreement], ends[by_disagreement]], axis=1)
        self._firsts = np.append(0, np.cumsum(self.frequencies))
        is_sure, self._grades, self._confidence = doubts.at(self._spans[:, 0])
        self._has_say = is_sure | (not sure_only)
        self._undisputed = _count_undisputed(key_of, shown_starts, shown_ends, places, examples)

    def __len__(self) -> int:
        return len(self.strings)

    def __getitem__(self, number: int) -> Disagreement:
        string = self.strings[number]
        places = slice(*self._firsts[number : number + 2])
        says, grades, confidence = (
            table[:, places].tolist() for table in (self._has_say, self._grades, self._confidence)
        )
        choices: dict[bytes, dict[str, _Choices]] = defaultdict(dict)
        most: dict[str, int] = {}
        for name, say, *row in zip(
            self.criteria, says, self._cuts(number), grades, confidence, strict=True
        ):
            made: dict[bytes, _Choices] = defaultdict(list)
            for pattern, grade, thousandths in compress(zip(*row, strict=True), say):
                made[pattern].append((grade, thousandths))
            most[name] = max(map(len, made.values()), default=0)
            for pattern, found in made.items():
                choices[pattern][name] = found
        variants = [_variant(spell_cuts(string, p), found, most) for p, found in choices.items()]
        variants.sort(key=lambda v: (-len(v.usual), -sum(v.counts.values())))
        return Disagreement(
            string,
            Overlap.CROSSING if self.crossing[number] else Overlap.NESTED,
            int(self.frequencies[number]),
            int(self._undisputed[number]),
            tuple(variants),
        )

    def select(self, search: str = "", kind: Overlap | None = None) -> Ints:
        """The numbers of those of a kind that hold the search, as shown or as written."""
        search = search.replace(CUT_MARK, "") or search
        wanted = containing(self.strings, search)
        if _NUMBER.search(search):
            grouped = np.flatnonzero(containing(self.strings, NUMBER_MARK))
            for number in grouped.tolist():
                written = slices(self._text, *self.spans(number).T)
                wanted[number] |= containing(written, search).any()
        if kind:
            wanted &= self.crossing == (kind is Overlap.CROSSING)
        return np.flatnonzero(wanted)

    def count_places(self, numbers: Ints) -> tuple[int, int]:
        """How many places of these disagreements are nested, and how many crossing."""
        frequencies, crossing = self.frequencies[numbers], self.crossing[numbers]
        return int(frequencies[~crossing].sum()), int(frequencies[crossing].sum())

    def spans(self, number: int) -> Ints:
        """The start and the end of each place of a disagreement, in the order of the text."""
        return self._spans[self._firsts[number] : self._firsts[number + 1]]

    def example(self, number: int) -> str:
        """Its first place as written, with any number in it."""
        start, end = self._spans[self._firsts[number]]
        return self._text[start:end]

    def _cuts(self, number: int) -> list[list[bytes]]:
        """By row and place, a byte for each character of the string: whether a word ends there."""
        positions = np.concatenate([np.arange(*span) for span in self.spans(number).tolist()])
        cuts = self._closes.take(positions[self._shown[positions]], axis=1)
        patterns: list[list[bytes]] = cuts.view(f"V{len(self.strings[number])}").tolist()
        return patterns


def _variant(reading: str, choices: Mapping[str, _Choices], most: Mapping[str, int]) -> Variant:
    counts = {name: len(made) for name, made in choices.items()}
    usual = tuple(name for name, times in counts.items() if times == most[name])
    variant = Variant(reading, counts, usual)
    for name, made in choices.items():
        codes, thousandths = zip(*made, strict=True)
        if grade := HELD_GRADES[max(sorted(set(codes), reverse=True), key=codes.count)]:
            variant.grades[name] = grade
            variant.confidence[name] = round(sum(thousandths) / len(made)) / THOUSAND
    return variant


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


def _count_undisputed(
    key_of: SpanKeys, starts: Ints, ends: Ints, disputed: Ints, examples: Ints
) -> Ints:
    """How often the string of each example stretch fills a run of undisputed stretches."""
    keys, numbers = np.unique(key_of(starts[examples], ends[examples]), return_inverse=True)
    longest = (ends - starts)[examples].max(initial=0)
    is_calm = np.ones(len(starts) + 1, dtype=np.bool_)
    is_calm[disputed] = is_calm[-1] = False
    counts = np.zeros(len(keys), dtype=np.int64)
    firsts = np.flatnonzero(is_calm)
    for extra in range(min(longest, _LONGEST_RUN)):
        firsts = firsts[is_calm[firsts + extra]]
        found = locate(keys, key_of(starts[firsts], ends[firsts + extra]))
        counts += np.bincount(found[found >= 0], minlength=len(keys))
    return counts[numbers]


def _mask_numbers(text: str, cut: Bools) -> tuple[Bools, str]:
    """The text with a mark for each number that no row cuts, and which characters are left."""
    shown = np.ones(len(text), dtype=np.bool_)
    codes = code_points(text).copy()
    for number in _NUMBER.finditer(text):
        start, last = number.start(), number.end() - 1
        if not cut[start:last].any():
            shown[start:last], codes[last] = False, ord(NUMBER_MARK)
    return shown, codes[shown].tobytes().decode("utf-32-le", "surrogatepass")
