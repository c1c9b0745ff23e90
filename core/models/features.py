"""Sun's dictionary interface: what corpus counts and a user's words say about each unit."""

from collections.abc import Sequence

import numpy as np

from cijie.core.arrays import Bools, Bytes, Ints, covered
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


def corpus_features(hits: Sequence[Hits], strengths: Bytes, rows: Ints) -> Bytes:
    """For each unit, what the corpus in `rows` knows of the strings around it."""
    features = np.zeros((CORPUS_FEATURES, len(rows)), dtype=np.uint8)
    table = strengths.reshape(-1, strengths.shape[-1])
    across = features[_GAP_AFTER + 3]
    for length, positions, entries in hits:
        measures = table.take(rows[positions] * strengths.shape[1] + entries, axis=0)
        if length == 2:
            for offset in range(3):
                features[_GAP_AFTER + offset, positions] = measures[:, PAIR_FREQUENCY + offset]
        words = np.flatnonzero(measures[:, WORD_FREQUENCY])
        if not len(words):
            continue
        starts, slot = positions[words], 2 * (min(length, WINDOW) - 1)
        frequency, share = measures[words, WORD_FREQUENCY], measures[words, WORD_SHARE]
        features[_BEGINS + slot, starts], features[_BEGINS + slot + 1, starts] = frequency, share
        if length > 1:
            lasts = starts + length - 1
            features[_ENDS + slot - 2, lasts], features[_ENDS + slot - 1, lasts] = frequency, share
        if length > 2:
            for offset in range(length - 1):
                across[starts + offset] = np.maximum(across[starts + offset], share)
    features[_GAP_BEFORE:, 1:] = features[_GAP_AFTER:_GAP_BEFORE, :-1]
    return np.ascontiguousarray(features.T)


def user_features(words: Ints, cuts: Bools) -> Bytes:
    """For each unit, the suggested words (pairs of unit offsets) and certain cuts beside it."""
    features = np.zeros((len(cuts), USER_FEATURES), dtype=np.uint8)
    starts, ends = words.T
    slots = np.minimum(ends - starts, WINDOW) - 1
    features[starts, slots] = FULL
    features[ends - 1, _USER_ENDS + slots] = FULL
    features[covered(starts, ends - 1, len(cuts)), _USER_GAP_AFTER] = FULL
    features[cuts, _USER_GAP_AFTER + 1] = FULL
    # Rolling makes the first line begin as every other does: after a cut.
    features[:, _USER_GAP_BEFORE:] = np.roll(features[:, _USER_GAP_AFTER:_USER_GAP_BEFORE], 1, 0)
    return features


def script_features(script: Ints, starts: Ints, ends: Ints) -> Bytes:
    """For each stretch of units, whether it is mainly traditional or mainly simplified."""
    running = np.append(0, np.cumsum(script))
    balance = running[ends] - running[starts]
    return np.stack([balance > 0, balance < 0], axis=1).astype(np.uint8) * np.uint8(FULL)
