"""The places where criteria cut differently, gathered by string."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from itertools import chain
from operator import itemgetter

import numpy as np

from cijie.core.arrays import Ints
from cijie.core.comparison.corpus import CUT_MARK, HELD_GRADES, THOUSAND, spell_cuts
from cijie.core.comparison.disputed import NUMBER, NUMBER_MARK, Choice, Dispute, DisputedPlaces
from cijie.core.comparison.parts import AnyCorpus, placed_parts
from cijie.core.comparison.strings import containing, keys_of
from cijie.core.errors import CijieError
from cijie.core.spool import Spool
from cijie.core.text.grades import Grade

_Made = list[tuple[int, int, int]]  # a row's grades and confidences for a variant, with how often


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
    example: str  # its first place as written, with any number in it


class Disagreements:
    """One disagreement for each string and kind, the most frequent first, described on demand."""

    def __init__(
        self,
        corpus: AnyCorpus,
        criteria: Sequence[str] | None = None,
        *,
        group_numbers: bool = False,
        sure_only: bool = False,
    ) -> None:
        """With `sure_only`, a row has no say in a place where any of its words is not sure."""
        self.criteria = tuple(criteria or corpus.criteria)
        if len(set(self.criteria)) < 2:
            raise CijieError("A comparison needs at least two different criteria.")
        places_in = partial(DisputedPlaces, group_numbers=group_numbers, sure_only=sure_only)
        self._parts = Spool(
            [places_in(offset, part, self.criteria)] for offset, part in placed_parts(corpus)
        )
        found: Counter[Dispute] = Counter()
        for part in self._parts:
            found.update(dict(zip(part.numbers, part.frequencies.tolist(), strict=True)))
        self._disputes = sorted(found, key=found.__getitem__, reverse=True)
        self.strings = [string for string, _ in self._disputes]
        self.crossing = np.array([crossing for _, crossing in self._disputes], dtype=np.bool_)
        self.frequencies = np.array([found[dispute] for dispute in self._disputes], dtype=np.int64)

        keys, places = np.unique(keys_of(self.strings), return_inverse=True)
        undisputed = np.zeros(len(keys), dtype=np.int64)
        for part in self._parts:
            np.add.at(undisputed, part.undisputed(keys), 1)
        self._undisputed = undisputed[places]

    def __len__(self) -> int:
        return len(self.strings)

    def __getitem__(self, number: int) -> Disagreement:
        return next(self.described([number]))

    def described(self, numbers: Sequence[int]) -> Iterator[Disagreement]:
        """Many at once, which reads the text only once."""
        choices: dict[int, Counter[Choice]] = defaultdict(Counter)
        examples: dict[int, str] = {}
        for part, dispute, number in self._occurring(numbers):
            choices[number].update(part.choices(dispute))
            if number not in examples:
                examples[number] = part.written(dispute)[0]
        for number in numbers:
            string = self.strings[number]
            yield Disagreement(
                string,
                Overlap.CROSSING if self.crossing[number] else Overlap.NESTED,
                int(self.frequencies[number]),
                int(self._undisputed[number]),
                self._variants(string, choices.pop(number)),
                examples[number],
            )

    def select(self, search: str = "", kind: Overlap | None = None) -> Ints:
        """The numbers of those of a kind that hold the search, as shown or as written."""
        search = search.replace(CUT_MARK, "") or search
        wanted = containing(self.strings, search)
        if NUMBER.search(search):
            grouped = np.flatnonzero(containing(self.strings, NUMBER_MARK))
            for part, dispute, number in self._occurring(grouped.tolist()):
                wanted[number] |= containing(part.written(dispute), search).any()
        if kind:
            wanted &= self.crossing == (kind is Overlap.CROSSING)
        return np.flatnonzero(wanted)

    def count_places(self, numbers: Ints) -> tuple[int, int]:
        """How many places of these disagreements are nested, and how many crossing."""
        frequencies, crossing = self.frequencies[numbers], self.crossing[numbers]
        return int(frequencies[~crossing].sum()), int(frequencies[crossing].sum())

    def spans(self, *numbers: int, most: int | None = None) -> Ints:
        """The start and the end of the first places of each in turn, or of all their places."""
        found: dict[int, list[list[int]]] = {number: [] for number in numbers}
        for part, dispute, number in self._occurring(numbers):
            found[number] += part.spans(dispute)[: most and most - len(found[number])].tolist()
        return np.array([*chain.from_iterable(found.values())], dtype=np.int64).reshape(-1, 2)

    def _occurring(self, numbers: Iterable[int]) -> Iterator[tuple[DisputedPlaces, Dispute, int]]:
        """Part by part, those of these that it has."""
        wanted = {self._disputes[number]: number for number in numbers}
        for part in self._parts:
            for dispute in wanted.keys() & part.numbers.keys():
                yield part, dispute, wanted[dispute]

    def _variants(self, string: str, choices: Counter[Choice]) -> tuple[Variant, ...]:
        made: dict[bytes, dict[str, _Made]] = defaultdict(lambda: defaultdict(list))
        for choice in sorted(choices, key=itemgetter(0)):
            row, cuts, grade, thousandths = choice
            made[cuts][self.criteria[row]].append((grade, thousandths, choices[choice]))
        counts = {
            cuts: {name: sum(map(itemgetter(2), found)) for name, found in by_row.items()}
            for cuts, by_row in made.items()
        }
        most = {name: max(row.get(name, 0) for row in counts.values()) for name in self.criteria}
        variants = [_variant(spell_cuts(string, c), made[c], counts[c], most) for c in made]
        return tuple(sorted(variants, key=lambda v: (-len(v.usual), -sum(v.counts.values()))))


def _variant(
    reading: str, made: Mapping[str, _Made], counts: dict[str, int], most: Mapping[str, int]
) -> Variant:
    usual = tuple(name for name, times in counts.items() if times == most[name])
    variant = Variant(reading, counts, usual)
    for name, found in made.items():
        by_grade, confidence = [0] * len(HELD_GRADES), 0
        for code, thousandths, times in found:
            by_grade[code] += times
            confidence += thousandths * times
        if grade := HELD_GRADES[-1 - by_grade[::-1].index(max(by_grade))]:  # the worse in a tie
            variant.grades[name] = grade
            variant.confidence[name] = round(confidence / counts[name]) / THOUSAND
    return variant
