"""How a row reads the constructions in a text, against how its corpus does."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from cijie.core.arrays import Bools, Ints, Reals, ranges
from cijie.core.evidence.atlas import shipped_atlas
from cijie.core.evidence.constructions import Construction, find_constructions
from cijie.core.evidence.matching import NO_READING, PatternMatches

NONE = -1

_MOSTLY = 2 / 3  # the share of one reading that makes the others wrong


class Readings(NamedTuple):
    """For each word, the construction around it whose reading the corpus shares least."""

    number: Ints  # a place in the atlas's constructions, or `NONE`
    code: Ints  # the row's reading
    share: Reals  # of the corpus's occurrences that read alike
    is_contrary: Bools  # the corpus mostly has another reading, and no string's counts back this

    def construction(self, word: int) -> Construction | None:
        number = int(self.number[word])
        return None if number == NONE else shipped_atlas().constructions[number]


class ConstructionMatches:
    """All that a text may hold, pooled by shape so that a row is read in a few steps."""

    def __init__(self, text: str) -> None:
        numbers = {one.name: number for number, one in enumerate(shipped_atlas().constructions)}
        pools = defaultdict(list)
        for construction, matches in find_constructions(text):
            shape = (matches.edges.shape[1], matches.open_start, matches.open_end)
            pools[shape].append((matches.edges, np.full(len(matches), numbers[construction.name])))
        # Sorted, so that ties fall alike in any batch.
        self._pools = [
            (PatternMatches(np.concatenate([e for e, _ in pool]), *ends), [n for _, n in pool])
            for (_, *ends), pool in sorted(pools.items())
        ]

    def read(self, criterion: str, spans: Ints, backs_word: Bools, backs_cut: Bools) -> Readings:
        """The counts of a word, or of the pair at the cut after it, outweigh its construction's."""
        size = len(spans)
        none = np.full(size, NONE)
        found = Readings(none, none.copy(), np.ones(size), np.zeros(size, dtype=np.bool_))
        if not self._pools or criterion not in shipped_atlas().characters:
            return found
        edges, table = spans.ravel(), _shares(criterion)
        cuts = edges[np.diff(edges, prepend=-1) > 0]
        codes = np.concatenate([matches.readings(cuts) for matches, _ in self._pools])
        numbers = np.concatenate([part for _, parts in self._pools for part in parts])
        usual = table.max(axis=1)[numbers]
        kept = (codes != NO_READING) & (usual > 0)
        starts, ends = np.concatenate([matches.spans for matches, _ in self._pools])[kept].T
        codes, numbers, usual = codes[kept], numbers[kept], usual[kept]
        shares = table[numbers, codes]

        firsts = spans[:, 1].searchsorted(starts, side="right")
        sizes = spans[:, 0].searchsorted(ends) - firsts
        unbacked = np.append(0, np.cumsum(~backs_cut))
        is_backed = np.where(
            sizes > 1, unbacked[firsts + sizes - 1] == unbacked[firsts], backs_word[firsts]
        )
        is_contrary = (shares < usual) & (usual >= _MOSTLY) & ~is_backed
        # Where matches overlap, the last one written stays.
        order = np.lexsort([-shares, is_contrary])
        words, owners = ranges(firsts[order], sizes[order]), np.repeat(order, sizes[order])
        for column, values in zip(found, (numbers, codes, shares, is_contrary), strict=True):
            column[words] = values[owners]
        return found


@cache
def _shares(criterion: str) -> Reals:
    """By construction and code, a corpus's share of each reading. 0 where too few to say."""
    atlas = shipped_atlas()
    sizes = [1 << max(len(one.pattern.parts) - 1, 1) for one in atlas.constructions]
    table = np.zeros((len(sizes), max(sizes)))
    for shares, construction, size in zip(table, atlas.constructions, sizes, strict=True):
        if (cell := atlas.cell(construction.name, criterion)).usual:
            shares[:size] = [cell.share(construction.reading(code)) for code in range(size)]
    return table
