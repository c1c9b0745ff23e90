"""Which occurrences of entries take effect."""

from collections.abc import Iterable, Sequence

from core.arrays import Bools
from core.dictionary.entry import Kind
from core.dictionary.index import Dictionary, Match


def find_matches(dictionaries: Iterable[Dictionary], folded: str, is_open: Bools) -> list[Match]:
    """The occurrences that cut no Latin word, number, address or grapheme cluster."""
    return [
        match
        for dictionary in dictionaries
        for match in dictionary.find(folded)
        if is_open[match.start]
        and is_open[match.end]
        and all(is_open[match.start + cut] for cut in match.entry.cuts)
    ]


def effective(matches: Sequence[Match], criterion: str) -> list[Match]:
    """The matches that hold under a criterion. Of two in conflict the longer wins, then the left."""
    applicable = [match for match in matches if match.entry.applies_to(criterion)]
    winners = [match for match in applicable if match.entry.kind is Kind.SUGGEST]
    binding = [match for match in applicable if match.entry.kind is not Kind.SUGGEST]
    joined: set[int] = set()
    cut: set[int] = set()
    for match in sorted(binding, key=lambda m: (m.start - m.end, m.start, m.entry.kind)):
        if match.entry.kind is Kind.FORCE:
            joins, cuts = range(match.start + 1, match.end), [match.start, match.end]
        else:
            joins, cuts = range(0), [match.start + offset for offset in match.entry.cuts]
        if joined.isdisjoint(cuts) and cut.isdisjoint(joins):
            joined.update(joins)
            cut.update(cuts)
            winners.append(match)
    return winners
