"""What training learns from the dev sets: which checkpoint is best, and how sure to be."""

from collections.abc import Mapping, Sequence

import numpy as np

from cijie.core.arrays import Bools, Floats
from cijie.core.criteria import UNC
from cijie.core.engine import Engine
from cijie.core.models.model import HINTED, Model
from cijie.core.scoring.counts import count
from cijie.core.text.constraints import Constraints
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.data.text import gold_gaps

DevSets = Mapping[str, Sequence[Segmentation]]

_CALIBRATION_BINS = 14
_SURE = 0.9999  # 0 and 1 are kept for constraints


def dev_f1(model: Model, dev: DevSets, hint: str | None = None) -> dict[str, float]:
    """F1 on each corpus, under its own criterion or under `hint`."""
    scores = {}
    for name, gold in dev.items():
        row = hint or name
        rows = Engine(model).batch([sentence.text for sentence in gold], row)
        scores[name] = count(gold, [line[row] for line in rows]).f1 or 0.0
    return scores


def calibrate(model: Model, dev: DevSets) -> dict[str, list[list[float]]]:
    """Knots from an uncalibrated model's confidence to its accuracy, hinted and under [UNC]."""
    samples: dict[str, list[tuple[Floats, Bools]]] = {HINTED: [], UNC: []}
    for name, gold in dev.items():
        units, truth = gold_gaps(gold)
        constraints = Constraints.of(units)
        no_words = np.zeros((0, 2), dtype=np.int64)
        gaps = model.predict(units, no_words, constraints.cuts, [name, UNC]).gaps
        for kind, row in ((HINTED, name), (UNC, UNC)):
            raw, cut = gaps[row][constraints.free], truth[constraints.free]
            samples[kind].append((np.maximum(raw, 1 - raw), (raw > 0.5) == cut))
    return {
        kind: fit_knots(*map(np.concatenate, zip(*parts, strict=True)))
        for kind, parts in samples.items()
    }


def fit_knots(confidence: Floats, right: Bools) -> list[list[float]]:
    """Isotonic regression over bins that grow with confidence, since most gaps are easy."""
    order = np.argsort(confidence, kind="stable")
    edges = np.unique((len(order) * np.geomspace(0.002, 1, _CALIBRATION_BINS)).astype(int))
    pools: list[tuple[float, float, int]] = []  # sums of confidence and of right answers, size
    for members in filter(len, np.split(order, edges)):
        pool = (float(confidence[members].sum(dtype=float)), right[members].sum(), len(members))
        while pools and pools[-1][1] / pools[-1][2] >= pool[1] / pool[2]:
            last = pools.pop()
            pool = (last[0] + pool[0], last[1] + pool[1], last[2] + pool[2])
        pools.append(pool)
    knots = [(c / size, min(r / size, _SURE)) for c, r, size in pools if r / size > 0.501]
    raw, calibrated = zip((0.5, 0.5), *knots or [(1, 1)], strict=True)
    return [[round(float(value), 6) for value in column] for column in (raw, calibrated)]
