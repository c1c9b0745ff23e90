"""Which occurrences of entries take effect."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cijie.core.arrays import Bools, Ints, code_points, ranges
from cijie.core.dictionary.entry import Kind
from cijie.core.dictionary.index import Dictionary, Match
from cijie.core.dictionary.packed import PackedEntries, Rule, among_longest
from cijie.core.text.folding import key_of, key_offsets


@dataclass(frozen=True)
class Matches:
    """Occurrences as parallel arrays, since a large dictionary has more than one a character.

    `starts` and `ends` are offsets into the text's key. The methods give offsets into the text.
    """

    key_offsets: Ints  # for each offset into the text
    text_offsets: Ints  # for each offset into the key; -1 inside a character
    packs: Sequence[PackedEntries]
    rules: Sequence[Rule]
    starts: Ints
    ends: Ints
    pack_numbers: Ints
    slots: Ints
    rule_numbers: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[Match]:
        columns = (self.starts, self.ends, self.pack_numbers, self.slots, self.rule_numbers)
        at = self.text_offsets.tolist()
        for start, end, pack, slot, rule in zip(*(c.tolist() for c in columns), strict=True):
            cuts = tuple(at[start + cut] for cut in self.rules[rule].cuts)
            yield Match(at[start], at[end], self.packs[pack].entry(slot), cuts)

    def select(self, which: Bools | Ints) -> Self:
        return replace(
            self,
            starts=self.starts[which],
            ends=self.ends[which],
            pack_numbers=self.pack_numbers[which],
            slots=self.slots[which],
            rule_numbers=self.rule_numbers[which],
        )

    def where(self, test: Callable[[Rule], bool]) -> Bools:
        return np.array([test(rule) for rule in self.rules], dtype=np.bool_)[self.rule_numbers]

    @property
    def scopes(self) -> list[frozenset[str]]:
        """The distinct sets of criteria among the entries that occur."""
        occurring = np.flatnonzero(np.bincount(self.rule_numbers)).tolist()
        return list({self.rules[number].criteria for number in occurring})

    def spans(self, *kinds: Kind) -> Ints:
        """The start and end of each match of these kinds, in an array of shape (matches, 2)."""
        wanted = self.where(lambda rule: rule.kind in kinds)
        return self.text_offsets[np.stack([self.starts[wanted], self.ends[wanted]], axis=1)]

    def split_cuts(self) -> tuple[Ints, Ints]:
        """Pairs of the index of a match and an offset in the text at which it cuts."""
        sizes = np.array([len(rule.cuts) for rule in self.rules], dtype=np.int64)
        cuts = np.array([cut for rule in self.rules for cut in rule.cuts], dtype=np.int64)
        counts = sizes[self.rule_numbers]
        owners = np.repeat(np.arange(len(self)), counts)
        places = ranges((np.cumsum(sizes) - sizes)[self.rule_numbers], counts)
        return owners, self.text_offsets[self.starts[owners] + cuts[places]]


def occurrences(dictionaries: Iterable[Dictionary], text: str) -> Matches:
    symbols, offsets = code_points(key_of(text)), key_offsets(text)
    packs: list[PackedEntries] = []
    rules: list[Rule] = []
    tables = [np.zeros((5, 0), dtype=np.int64)]
    for dictionary in dictionaries:
        for pack, starts, ends, slots in dictionary.find(symbols):
            pack_numbers = np.full_like(slots, len(packs))
            rule_numbers = pack.rule_numbers[slots] + len(rules)
            tables.append(np.stack([starts, ends, pack_numbers, slots, rule_numbers]))
            packs.append(pack)
            rules.extend(pack.rules)
    text_offsets = np.full(len(symbols) + 1, -1)
    text_offsets[offsets] = np.arange(len(offsets))
    matches = Matches(offsets, text_offsets, packs, rules, *np.hstack(tables))
    whole = (text_offsets[matches.starts] >= 0) & (text_offsets[matches.ends] >= 0)
    kept = whole & among_longest(matches.starts, matches.ends)
    return matches if kept.all() else matches.select(kept)


def fits(matches: Matches, is_open: Bools) -> Bools:
    """Which occurrences cut no Latin word, number, address or grapheme cluster."""
    matches = _on_open_offsets(matches, is_open)
    is_edge = matches.text_offsets >= 0
    fitting: Bools = is_edge[matches.starts] & is_edge[matches.ends]
    owners, offsets = matches.split_cuts()
    fitting[owners[offsets < 0]] = False
    return fitting


def find_matches(dictionaries: Iterable[Dictionary], text: str, is_open: Bools) -> Matches:
    matches = occurrences(dictionaries, text)
    return _on_open_offsets(matches, is_open).select(fits(matches, is_open))


def _on_open_offsets(matches: Matches, is_open: Bools) -> Matches:
    """A match then takes in the invisible characters at its edges, or has -1 for a closed one."""
    text_offsets = np.full_like(matches.text_offsets, -1)
    text_offsets[matches.key_offsets[is_open]] = np.flatnonzero(is_open)
    return replace(matches, text_offsets=text_offsets)


def effective(matches: Matches, criterion: str) -> Matches:
    """The matches that hold under a criterion: the winners among forced and split entries,
    and the suggestions that contradict none of those.
    """
    matches = matches.select(matches.where(lambda r: not r.criteria or criterion in r.criteria))
    holds = matches.where(lambda rule: rule.kind is Kind.SUGGEST)
    if holds.all():
        return matches
    winners, joined, cut = _settle(matches, np.flatnonzero(~holds))
    cuts_so_far = np.cumsum(cut)
    holds &= ~joined[matches.starts] & ~joined[matches.ends]
    holds &= cuts_so_far[matches.ends - 1] == cuts_so_far[matches.starts]
    holds[winners] = True
    return matches.select(holds)


def _settle(matches: Matches, binding: Ints) -> tuple[list[int], Bools, Bools]:
    """The binding matches that win, and the offsets that they join and cut.

    Of two in conflict the longer wins, then the leftmost, then the one that names its
    criteria, then a force over a split. The order of the entries plays no part.
    """
    starts, ends = matches.starts[binding], matches.ends[binding]
    is_general = matches.where(lambda rule: not rule.criteria)[binding]
    is_split = matches.where(lambda rule: rule.kind is Kind.SPLIT)[binding]
    ranked = binding[np.lexsort((is_split, is_general, starts, starts - ends))]
    columns = (ranked, matches.starts[ranked], matches.ends[ranked], matches.rule_numbers[ranked])

    size = int(matches.ends.max()) + 1
    joined, cut = bytearray(size), bytearray(size)
    split_at = [rule.cuts for rule in matches.rules]
    winners = []
    for index, start, end, rule in zip(*(column.tolist() for column in columns), strict=True):
        if matches.rules[rule].kind is Kind.SPLIT:
            if any(joined[start + offset] for offset in split_at[rule]):
                continue
            for offset in split_at[rule]:
                cut[start + offset] = True
        else:
            if joined[start] or joined[end] or cut.find(True, start + 1, end) >= 0:
                continue
            cut[start] = cut[end] = True
            joined[start + 1 : end] = b"\1" * (end - start - 1)
        winners.append(index)
    return winners, np.frombuffer(joined, dtype=np.bool_), np.frombuffer(cut, dtype=np.bool_)
