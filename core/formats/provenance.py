"""What made a result, so that an export can say it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from core.engine import Engine


@dataclass(frozen=True)
class Provenance:
    model: str
    dictionaries: tuple[str, ...] = ()
    checksum: str = ""  # tells two trainings of one model apart

    @classmethod
    def of(cls, engine: "Engine") -> Self:
        names = tuple(dictionary.name for dictionary in engine.dictionaries)
        return cls(engine.model.name, names, engine.model.manifest.checksum[:8])

    def __str__(self) -> str:
        model = f"{self.model} ({self.checksum})" if self.checksum else self.model
        dictionaries = ", ".join(self.dictionaries) or "none"
        return " ".join(
            f"Segmented by Cijie. Model: {model}. Dictionaries: {dictionaries}.".split()
        )
