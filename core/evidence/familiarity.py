"""Whether a text is like a model's training text, by which characters stand side by side."""

import numpy as np

from cijie.core.arrays import Bools, Ints, Reals
from cijie.core.criteria import UNC
from cijie.core.evidence.string_counts import StringCounts
from cijie.core.models.model import Model
from cijie.core.text.units import Units

# All of these were chosen on dev. The last four are in nats.
_PRIOR_COUNT = 100
_RARE_SHARE = 3e-6
_RARE_PENALTY = 4
_MOST_FOR_A_PAIR = 6
_BELOW_DEV = 1.3  # how far a text's mean may lie below that of the least familiar dev set
_PROOF = 6  # how far its sum must then fall short, so that one odd name is not enough


def pair_scores(units: Units, counts: StringCounts) -> Reals:
    """For each gap, the pointwise mutual information of its two characters in the training text.

    It is NaN unless both are Chinese.
    """
    pairs, lefts = counts.of_every(UNC, 2).seen, counts.of_every(UNC, 1).seen
    rights, lexicon = np.roll(lefts, -1), counts.lexicon
    total = float(lexicon.counts(UNC).seen[: lexicon.index.first_entries[1]].sum())
    ratios = (pairs * total / (rights + 0.5) + _PRIOR_COUNT) / (lefts + _PRIOR_COUNT)
    is_rare = (pairs == 0) & (np.minimum(lefts, rights) < total * _RARE_SHARE)
    scores = np.log(ratios).clip(max=_MOST_FOR_A_PAIR) - _RARE_PENALTY * is_rare
    is_han = (units.symbols >= 0x3400) & (units.symbols < 0xA000) | (units.symbols >= 0x20000)
    return np.where(is_han & np.roll(is_han, -1) & ~units.ends_line, scores, np.nan)


def familiarity(model: Model, units: Units, counts: StringCounts) -> Reals:
    """For each gap, how far its pair speaks for the text being like the training text."""
    least = model.manifest.grader.least_familiar
    if least is None:
        return np.zeros(len(units))
    return np.nan_to_num(pair_scores(units, counts) - (least - _BELOW_DEV))


def in_unfamiliar_stretch(by_gap: Reals, stretches: Ints) -> Bools:
    """For each unit, whether its stretch is unlike the training text. They are given by number."""
    return np.asarray(np.bincount(stretches, by_gap)[stretches] < -_PROOF)
