"""Sun's dictionary interface: what corpus counts and a user's words say about each unit."""

from collections.abc import Sequence

import numpy as np

from cijie.core.arrays import Bools, Bytes, Ints, covered, ranges
from cijie.core.models.lexicon import PAIR_FREQUENCY, WORD_FREQUENCY, WORD_SHARE, Hits

WINDOW = 8  # longer words share the slots of this length
FULL = 255

_BEGINS = 0  # frequency and share of a word of each length from 1
_ENDS = _BEGINS + 2 * WINDOW  # the same from length 2
_GAP_AFTER = _ENDS + 2 * (WINDOW - 1)  # pair frequency, joined, cut, best word across the gap
_GAP_BEFORE = _GAP_AFTER + 4
CORPUS_FEATURES = _GAP_BEFORE + 4

_USER_ENDS = WINDOW
_USER_GAP_AFTER = 2 * WINDOW  # inside a suggestion, certain to be cut
_USER_GAP_BEFORE = _USER_GAP_AFTER + 2
USER_FEATURES = _USER_GAP_BEFORE + 2

_SCRIPT_FLAGS = np.array([[0, 0], [FULL, 0], [0, FULL]], dtype=np.uint8)  # at 0, 1 and -1


def corpus_features(hits: Sequence[Hits], strengths: Bytes, rows: Ints) -> Bytes:
    """For each unit, what the corpus in `rows` knows of the strings around it."""
    return np.ascontiguousarray(_features(hits, strengths, rows[None] * strengths.shape[1])[0])


def features_by_row(hits: Sequence[Hits], strengths: Bytes, rows: Ints, units: int) -> Bytes:
    """`corpus_features` under each of these rows. It is not contiguous, as most goes unread."""
    offsets = (rows[:, None] * strengths.shape[1]).repeat(units, axis=1)
    return _features(hits, strengths, offsets)


def _features(hits: Sequence[Hits], strengths: Bytes, offsets: Ints) -> Bytes:
    """`offsets` holds, by row and unit, where the counts to use begin among all entries."""
    table = strengths.reshape(-1, strengths.shape[-1])
    features = np.zeros((CORPUS_FEATURES, *offsets.shape), dtype=np.uint8)
    singles, pairs = (_measures_by_unit(found, table, offsets) for found in hits[:2])
    features[_BEGINS : _BEGINS + 2] = singles[:PAIR_FREQUENCY]
    features[_BEGINS + 2 : _BEGINS + 4] = pairs[:PAIR_FREQUENCY]
    features[_ENDS : _ENDS + 2, :, 1:] = features[_BEGINS + 2 : _BEGINS + 4, :, :-1]
    features[_GAP_AFTER : _GAP_AFTER + 3] = pairs[PAIR_FREQUENCY:]
    if longer := [found for found in hits[2:] if len(found.positions)]:
        _add_longer_words(features.reshape(CORPUS_FEATURES, -1), longer, table, offsets)
    features[_GAP_BEFORE:, :, 1:] = features[_GAP_AFTER:_GAP_BEFORE, :, :-1]
    return features.transpose(1, 2, 0)


def _measures_by_unit(hits: Hits, table: Bytes, offsets: Ints) -> Bytes:
    """By measure, row and unit. Nearly every unit begins a known string of one or two."""
    entries = np.full(offsets.shape[1], -1)
    entries[hits.positions] = hits.entries
    measures = table.take(offsets + entries, axis=0).transpose(2, 0, 1)
    return np.asarray(np.multiply(measures, entries >= 0, order="C"))


def _add_longer_words(features: Bytes, hits: Sequence[Hits], table: Bytes, offsets: Ints) -> None:
    """`features` has the rows end to end. Of two words for one slot, the longer comes later."""
    each_length, each_positions, each_entries = zip(*hits, strict=True)
    lengths = np.repeat(each_length, list(map(len, each_positions)))
    positions, entries = np.concatenate(each_positions), np.concatenate(each_entries)
    measures = table.take(offsets[:, positions] + entries, axis=0)
    rows, words = measures[..., WORD_FREQUENCY].nonzero()
    starts, lengths = rows * offsets.shape[1] + positions[words], lengths[words]
    frequency, share = measures[rows, words, WORD_FREQUENCY], measures[rows, words, WORD_SHARE]
    slots = 2 * np.minimum(lengths, WINDOW) - 2
    for slot, units in ((_BEGINS + slots, starts), (_ENDS - 2 + slots, starts + lengths - 1)):
        features[slot, units], features[slot + 1, units] = frequency, share
    np.maximum.at(features[_GAP_AFTER + 3], ranges(starts, lengths - 1), share.repeat(lengths - 1))


def user_features(words: Ints, cuts: Bools) -> Bytes:
    """For each unit, the suggested words (pairs of unit offsets) and certain cuts beside it."""
    features = np.zeros((len(cuts), USER_FEATURES), dtype=np.uint8)
    if len(words):
        starts, ends = words.T
        slots = np.minimum(ends - starts, WINDOW) - 1
        features[starts, slots] = FULL
        features[ends - 1, _USER_ENDS + slots] = FULL
        features[covered(starts, ends - 1, len(cuts)), _USER_GAP_AFTER] = FULL
    features[cuts, _USER_GAP_AFTER + 1] = FULL
    before, after = features[:, _USER_GAP_BEFORE:], features[:, _USER_GAP_AFTER:_USER_GAP_BEFORE]
    # The first line begins as every other does: after a cut.
    before[1:], before[:1] = after[:-1], after[-1:]
    return features


def script_features(script: Ints, starts: Ints, ends: Ints) -> Bytes:
    """For each stretch of units, whether it is mainly traditional or mainly simplified."""
    running = np.concatenate([[0], script]).cumsum()
    leanings: Ints = np.sign(running[ends] - running[starts])
    return _SCRIPT_FLAGS.take(leanings, axis=0)
