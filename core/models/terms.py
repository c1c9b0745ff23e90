"""What a model may be used for. It inherits this from the corpora that it learned from."""

from collections.abc import Iterable
from enum import StrEnum

from cijie.core.criteria import BUILT_IN, OPEN
from cijie.core.translation import Translator


class Terms(StrEnum):
    """From the freest to the strictest."""

    OPEN = "CC BY-SA 4.0"
    OWN_TEXT = "those of its training text"
    RESEARCH = "non-commercial research only"

    def describe(self, t: Translator) -> str:
        if self is Terms.OPEN:
            return t("The model may be used commercially, with credit, under CC BY-SA 4.0.")
        if self is Terms.RESEARCH:
            return t("The model is for non-commercial research only.")
        return t("The model's terms are those of its training text.")


def terms_of(corpora: Iterable[str]) -> Terms:
    """Corpora are known by their names."""
    names = {name.upper() for name in corpora}
    if not names.isdisjoint(BUILT_IN):
        return Terms.RESEARCH
    return Terms.OPEN if names.issubset(OPEN) else Terms.OWN_TEXT


def strictest(terms: Iterable[Terms]) -> Terms:
    return max(terms, key=list(Terms).index)
