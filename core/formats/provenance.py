"""What made a result, so that an export can say it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provenance:
    model: str
    dictionaries: tuple[str, ...] = ()
    checksum: str = ""  # tells two trainings of one model apart

    def __str__(self) -> str:
        model = f"{self.model} ({self.checksum})" if self.checksum else self.model
        dictionaries = ", ".join(self.dictionaries) or "none"
        return " ".join(
            f"Segmented by Cijie. Model: {model}. Dictionaries: {dictionaries}.".split()
        )
