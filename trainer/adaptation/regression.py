"""Logistic regression by L-BFGS, in numpy: the app learns with no training library loaded."""

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Floats
from cijie.core.models.own.criterion import Weights
from cijie.core.models.own.features import Features

Vector = NDArray[np.float64]

_MOST_STEPS = 200
_MEMORY = 10
_TOLERANCE = 1e-6


def fit_weights(
    features: Features, is_cut: Bools, prior: Floats, penalty: float, tick: Callable[[float], None]
) -> Weights:
    """The penalty draws the measures' weights towards `prior`, and the patterns' towards zero."""
    hashes, slots = np.unique(features.patterns, return_inverse=True)
    measures, split = features.measures, len(prior)
    centre = np.concatenate([prior, np.zeros(len(hashes))])

    def objective(weights: Vector) -> tuple[float, Vector]:
        scores = measures @ weights[:split].astype(np.float32) + weights[split:][slots].sum(axis=1)
        errors = 0.5 + np.tanh(scores / 2) / 2 - is_cut
        by_pattern = np.bincount(slots.ravel(), np.repeat(errors, slots.shape[1]), len(hashes))
        gradient = np.concatenate([errors.astype(np.float32) @ measures, by_pattern])
        away = weights - centre
        loss = np.logaddexp(0, np.where(is_cut, -scores, scores)).sum() + penalty * away @ away / 2
        return float(loss), gradient + penalty * away

    found = _minimise(objective, centre, tick).astype(np.float32)
    return Weights(found[:split], hashes, found[split:])


def _minimise(
    objective: Callable[[Vector], tuple[float, Vector]],
    point: Vector,
    tick: Callable[[float], None],
) -> Vector:
    loss, gradient = objective(point)
    history: deque[tuple[Vector, Vector]] = deque(maxlen=_MEMORY)
    for number in range(_MOST_STEPS):
        tick(number / _MOST_STEPS)
        step = -_newton_direction(gradient, history)
        while (trial := objective(point + step))[0] > loss + 1e-4 * (gradient @ step):
            step /= 2
        progress, change = loss - trial[0], trial[1] - gradient
        point, (loss, gradient) = point + step, trial
        if progress <= _TOLERANCE * loss or step @ change <= 0:
            break
        history.append((step, change))
    return point


def _newton_direction(gradient: Vector, history: deque[tuple[Vector, Vector]]) -> Vector:
    """Nocedal's two loops, over the latest steps and the changes of gradient that they made."""
    if not history:
        return gradient / max(float(np.linalg.norm(gradient)), 1)
    direction, shares = gradient.copy(), []
    for step, change in reversed(history):
        shares.append(step @ direction / (step @ change))
        direction -= shares[-1] * change
    step, change = history[-1]
    direction *= step @ change / (change @ change)
    for (step, change), share in zip(history, reversed(shares), strict=True):
        direction += (share - change @ direction / (step @ change)) * step
    return direction
