"""What made a result, so that an export can say it."""

from dataclasses import dataclass

from cijie.core.models.terms import Terms
from cijie.core.translation import ENGLISH, Translator


@dataclass(frozen=True)
class Provenance:
    model: str  # empty where the words came with the text
    dictionaries: tuple[str, ...] = ()
    checksum: str = ""  # tells two trainings of one model apart
    terms: Terms | None = None  # the model's

    def describe(self, t: Translator) -> str:
        if not self.model:
            return t("Written by Cijie, with the words as they were given.")
        sentence = t(
            "Segmented by Cijie. Model: {model}. Dictionaries: {dictionaries}.",
            model=f"{self.model} ({self.checksum})" if self.checksum else self.model,
            dictionaries=", ".join(self.dictionaries) or t("none"),
        )
        terms = self.terms.describe(t) if self.terms else ""
        return " ".join(f"{sentence} {terms}".split())

    @property
    def terms_field(self) -> dict[str, str]:
        return {"model_terms": self.terms.value} if self.terms else {}

    def __str__(self) -> str:
        return self.describe(ENGLISH)
