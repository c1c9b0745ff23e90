"""Wording in a reader's language, for what is put into words away from her page."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Translator:
    """Called with an English template and its values. By default it speaks English."""

    language: str = "en"
    catalogue: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __call__(self, template: str, /, **values: object) -> str:
        translated = self.catalogue.get(template, template)
        return translated.format(**values) if values else translated


ENGLISH = Translator()
