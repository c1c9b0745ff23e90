"""Which standard an outside row is most like."""

from collections.abc import Mapping
from typing import NamedTuple

from cijie.core.criteria import UNC
from cijie.core.translation import Translator


class Closest(NamedTuple):
    criteria: list[str]  # several, where they tie
    f1: float

    def describe(self, name: str, t: Translator) -> str:
        return t(
            "{name} is closest to {criteria} (word F1 {f1:.1%}).",
            name=name,
            criteria=", ".join(self.criteria),
            f1=self.f1,
        )


def closest_standard(f1_by_criterion: Mapping[str, float]) -> Closest | None:
    """[UNC] is no standard."""
    scores = {name: f1 for name, f1 in f1_by_criterion.items() if name != UNC}
    best = max(scores.values(), default=0)
    return Closest([name for name in scores if scores[name] == best], best) if scores else None
