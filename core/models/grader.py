"""What a model learned on dev about which of its words to trust."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

MODEL_CLUE = "model"


@dataclass(frozen=True)
class Grader:
    """By default, the model's own probabilities are taken at their word."""

    # What each clue adds to the log-odds that a word is right.
    weights: Mapping[str, float] = field(default_factory=lambda: {MODEL_CLUE: 1.0})
    # For each row, the pairs that it keeps getting wrong, as 心|里 where it cuts and 一下 where
    # it joins: how often that was wrong, and how often it did so.
    slips: Mapping[str, Mapping[str, Sequence[int]]] = field(default_factory=dict)
    least_familiar: float | None = None  # the lowest mean of `pair_scores` over a dev set
    characters: Mapping[str, int] = field(default_factory=dict)  # that it took from each dev set

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> Self:
        """Raises what `Manifest.load` takes for damage."""
        weights = {name: float(weight) for name, weight in dict(stored["weights"]).items()}
        slips = {
            row: {pair: [int(wrong), int(made)] for pair, (wrong, made) in dict(pairs).items()}
            for row, pairs in dict(stored["slips"]).items()
        }
        least = stored["least_familiar"]
        return cls(weights, slips, least and float(least), dict(stored["characters"]))
