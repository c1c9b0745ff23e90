"""How often a gap with a given probability is a boundary in the gold."""

from collections.abc import Sequence

import numpy as np

from cijie.core.arrays import Floats
from cijie.core.text.constraints import Constraints
from cijie.core.text.segmentation import Segmentation
from cijie.core.text.units import split_units
from cijie.trainer.evaluation.sampled_model import Json

# Centred on the tenths, and finer at the ends, where nearly all gaps lie.
EDGES = (0, 0.01, 0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95, 0.99, 1)


def calibration_bins(
    gold: Sequence[Segmentation],
    outputs: Sequence[Segmentation],
    knots: Sequence[Sequence[float]] | None,
) -> Json:
    """Bins over the gaps that the model decides, as served and as they were before calibration."""
    units = split_units("\n".join(sentence.text for sentence in gold))
    decided = units.ends[Constraints.of(units).free] - 1
    truth, served = _by_character(gold)[decided], _by_character(outputs)[decided]
    bins = {"served": _bins(served, truth)}
    if knots:
        raw_knots, served_knots = knots
        confidence = np.interp(np.maximum(served, 1 - served), served_knots, raw_knots)
        bins["raw"] = _bins(np.where(served > 0.5, confidence, 1 - confidence), truth)
    return bins


def _by_character(sentences: Sequence[Segmentation]) -> Floats:
    # No gap follows a line's last character or its line end.
    padding = np.ones(2, dtype=np.float32)
    return np.concatenate([part for s in sentences for part in (s.probabilities, padding)])


def _bins(probabilities: Floats, truth: Floats) -> Json:
    slots = np.digitize(probabilities, EDGES[1:-1])
    size = len(EDGES) - 1
    return {
        "edges": list(EDGES),
        "gaps": np.bincount(slots, minlength=size).tolist(),
        "expected_cuts": np.bincount(slots, probabilities, size).round(3).tolist(),
        "cuts": np.bincount(slots[truth > 0], minlength=size).tolist(),
    }
