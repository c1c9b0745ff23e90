"""A nesting as a file."""

from collections.abc import Sequence
from enum import StrEnum

from cijie.core.formats.destinations import unwritable_suffix
from cijie.core.formats.provenance import Provenance
from cijie.core.nesting.brackets import brackets
from cijie.core.nesting.forest import forest_nesting
from cijie.core.nesting.labels import key_to_tree
from cijie.core.nesting.svg import svg_nesting
from cijie.core.nesting.tree import Nesting
from cijie.core.translation import ENGLISH, Translator

# Brackets under such a name would not open.
_FOREIGN_SUFFIXES = (".png", ".jpg", ".jpeg", ".pdf", ".eps", ".html", ".docx", ".xlsx", ".json")


class TreeOutput(StrEnum):
    BRACKETS = "brackets"
    LABELLED = "labelled"
    SVG = "svg"
    LATEX = "tex"

    @classmethod
    def for_suffix(cls, suffix: str) -> "TreeOutput":
        if suffix.lower() in _FOREIGN_SUFFIXES:
            raise unwritable_suffix(suffix, (output.suffix for output in cls))
        return next((output for output in cls if output.suffix == suffix.lower()), cls.BRACKETS)

    @property
    def is_figure(self) -> bool:
        return self in (TreeOutput.SVG, TreeOutput.LATEX)

    @property
    def suffix(self) -> str:
        return f".{self}" if self.is_figure else ".txt"


def export_nesting(
    output: TreeOutput, nesting: Nesting, made_by: Sequence[Provenance], t: Translator = ENGLISH
) -> bytes:
    if not output.is_figure:
        return f"{brackets(nesting, labelled=output is TreeOutput.LABELLED)}\n".encode()
    notes = [
        key_to_tree(t),
        t("Rows: {names}.", names=", ".join(nesting.rows)),
        *(provenance.describe(t) for provenance in made_by),
        t("A standard's row is the model's imitation of a corpus, not that standard's own ruling."),
    ]
    return (svg_nesting if output is TreeOutput.SVG else forest_nesting)(nesting, notes, t)
