"""What a learned criterion sees at each gap. Nothing here looks past the end of a line.

Stored weights refer to these features by place and by hash: any change needs a new version of
the criterion's folder, and the old features kept for the old one.
"""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Bytes, Floats, Hashes, Ints
from cijie.core.models.features import FULL, corpus_features
from cijie.core.models.lexicon import Lexicon
from cijie.core.text.units import Units

Scalar = TypeVar("Scalar", bound=np.generic)

LOGIT_SCALE = 0.1  # the rows' scaled logits are the first measures
MEASURES_A_ROW = 4  # and all that the rows say comes before the counts
PAIR_TEMPLATE = 6  # the pattern of the two units beside the gap

_CERTAINTY = 1e-4
_LONGEST_PIECE = 5
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Features(NamedTuple):
    measures: Floats  # by gap and measure
    patterns: Hashes  # by gap and template


def counts_of(lexicon: Lexicon, units: Units, row: int) -> Bytes:
    hits = lexicon.index.find(units.symbols, units.ends_line)
    return corpus_features(hits, lexicon.strengths([row]), np.full(len(units), row))


def gap_features(
    units: Units, chances: Floats, own_counts: Bytes, pooled_counts: Bytes
) -> Features:
    """`chances` holds the probability of a cut by gap and row of the base model."""
    lines = np.cumsum(np.roll(units.ends_line, 1))

    def beside(values: NDArray[Scalar], step: int, outside: float = 0) -> NDArray[Scalar]:
        moved = np.roll(values, -step, axis=0)
        places = np.arange(len(lines)) + step
        moved[(np.roll(lines, -step) != lines) | (places < 0) | (places >= len(lines))] = outside
        return moved

    clipped = chances.clip(_CERTAINTY, 1 - _CERTAINTY)
    logits = LOGIT_SCALE * np.log(clipped / (1 - clipped))
    counts = np.hstack([own_counts, pooled_counts]) * np.float32(0.5 / FULL)
    measures = [logits, chances - 0.5, beside(logits, -1, 1), beside(logits, 1, 1)]
    measures += [counts, beside(counts, 1)]

    mean = chances.mean(axis=1)
    vote = np.digitize(mean, [0.1, 0.5, 0.9])
    vote_before, vote_after = beside(vote, -1, 3), beside(vote, 1, 3)
    before, left, right, after = (beside(units.symbols, step) for step in (-1, 0, 1, 2))
    templates: list[tuple[NDArray[np.generic], ...]] = [
        (np.zeros(len(units)),),
        *((symbol,) for symbol in (before, left, right, after)),
        (before, left),
        (left, right),
        (right, after),
        (left, vote),
        (right, vote),
        (left, vote > 1, vote_before > 1),
        (right, vote > 1, vote_after > 1),
    ]
    # The pieces on either side of the gap, as the finest rows cut them and as most do.
    for threshold in (0.15, 0.5):
        back, ahead = _distances((mean > threshold) | units.ends_line)
        steps = range(_LONGEST_PIECE)
        first = _hash(*(beside(units.symbols, -n) * (n < back) for n in steps))
        second = _hash(*(beside(units.symbols, n + 1) * (n < beside(ahead, 1)) for n in steps))
        lengths = back, beside(ahead, 1)
        templates += [(first,), (second,), (first, second), (*lengths, vote)]
        templates += [(first, lengths[1]), (second, lengths[0])]
    patterns = [_hash(np.full(len(units), n), *columns) for n, columns in enumerate(templates)]
    return Features(np.hstack(measures, dtype=np.float32), np.stack(patterns, axis=1))


def _distances(is_last: Bools) -> tuple[Ints, Ints]:
    """For each unit, how many its piece has up to it and from it, itself included."""
    ends = np.flatnonzero(is_last) + 1
    lengths = np.diff(ends, prepend=0)
    ahead = np.repeat(ends, lengths) - np.arange(len(is_last))
    back = np.repeat(lengths, lengths) - ahead + 1
    return back.clip(max=_LONGEST_PIECE), ahead.clip(max=_LONGEST_PIECE)


def _hash(*columns: NDArray[np.generic]) -> Hashes:
    hashes = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        hashes = (hashes + column.astype(np.uint64) + np.uint64(1)) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
    return hashes
