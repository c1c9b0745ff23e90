"""What made a result, so that an export can say it."""

from dataclasses import dataclass

from cijie.core.translation import ENGLISH, Translator


@dataclass(frozen=True)
class Provenance:
    model: str
    dictionaries: tuple[str, ...] = ()
    checksum: str = ""  # tells two trainings of one model apart

    def describe(self, t: Translator) -> str:
        sentence = t(
            "Segmented by Cijie. Model: {model}. Dictionaries: {dictionaries}.",
            model=f"{self.model} ({self.checksum})" if self.checksum else self.model,
            dictionaries=", ".join(self.dictionaries) or t("none"),
        )
        return " ".join(sentence.split())

    def __str__(self) -> str:
        return self.describe(ENGLISH)
