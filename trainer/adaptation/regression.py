"""Logistic regression by L-BFGS, in numpy: the app learns with no training library loaded."""

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Floats
from cijie.core.models.own.criterion import Weights
from cijie.core.models.own.features import Features
from cijie.core.progress import Progress

Vector = NDArray[np.float64]

_MOST_STEPS = 100
_MEMORY = 6
_TOLERANCE = 3e-5
_USUAL_CURVATURE = 0.05  # of the loss at one gap


class Regression:
    """Gaps to learn from. `importance` says how much each one counts."""

    def __init__(self, features: Features, is_cut: Bools, importance: Floats) -> None:
        self._measures, self._is_cut, self._importance = features.measures, is_cut, importance
        self._hashes, slots = np.unique(features.patterns, return_inverse=True)
        self._slots = np.ascontiguousarray(slots.reshape(features.patterns.shape).T)
        squares = np.einsum("g,gm,gm->m", importance, self._measures, self._measures)
        self._curvature = _USUAL_CURVATURE * np.append(squares, self._by_pattern(importance))

    def fit(
        self, prior: Floats, penalties: Floats, pattern_penalty: float, progress: Progress
    ) -> Weights:
        """The penalties draw the measures' weights towards `prior`, and the patterns' to zero."""
        split, patterns = len(prior), len(self._hashes)
        centre: Vector = np.append(prior, np.zeros(patterns))
        penalty = np.append(penalties, np.full(patterns, pattern_penalty))
        # The search is in units of like curvature, where it needs far fewer steps.
        scale = 1 / np.sqrt(self._curvature + penalty)

        def objective(point: Vector) -> tuple[float, Vector]:
            away = point * scale
            weights = (centre + away).astype(np.float32)
            scores = self._measures @ weights[:split] + weights[split:].take(self._slots).sum(0)
            errors = self._importance * (0.5 + np.tanh(scores / 2) / 2 - self._is_cut)
            gradient = np.append(errors @ self._measures, self._by_pattern(errors))
            losses = self._importance * np.logaddexp(0, np.where(self._is_cut, -scores, scores))
            loss = losses.sum(dtype=np.float64) + penalty @ away**2 / 2
            return float(loss), (gradient + penalty * away) * scale

        found = centre + scale * _minimise(objective, np.zeros(len(centre)), progress)
        return Weights(found[:split].astype("f4"), self._hashes, found[split:].astype("f4"))

    def _by_pattern(self, by_gap: Floats) -> Vector:
        values = np.tile(by_gap, len(self._slots))
        return np.asarray(np.bincount(self._slots.ravel(), values, len(self._hashes)), np.float64)


def _minimise(
    objective: Callable[[Vector], tuple[float, Vector]],
    point: Vector,
    progress: Progress,
) -> Vector:
    loss, gradient = objective(point)
    history: deque[tuple[Vector, Vector]] = deque(maxlen=_MEMORY)
    for number in range(_MOST_STEPS):
        progress(number, _MOST_STEPS)
        step = -_newton_direction(gradient, history)
        while (trial := objective(point + step))[0] > loss + 1e-4 * (gradient @ step):
            step /= 2
        gain, change = loss - trial[0], trial[1] - gradient
        point, (loss, gradient) = point + step, trial
        if gain <= _TOLERANCE * loss or step @ change <= 0:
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
