"""Puts the tables of an analysis into the visitor's language when she downloads them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from cijie.core.comparison.candidates import Reason
from cijie.core.comparison.disagreements import Overlap
from cijie.core.comparison.tables import (
    CONFIDENCE_PREFIX,
    COUNT_PREFIX,
    CUT_PREFIX,
    GRADE_PREFIX,
    WHOLE_PREFIX,
)
from cijie.core.text.grades import Grade
from cijie.core.translation import ENGLISH, Translator
from cijie.webapp.i18n import mark

GRADE_LABELS = {
    Grade.RULED: mark("ruled"),
    Grade.ATTESTED: mark("attested"),
    Grade.LIKELY: mark("likely"),
    Grade.UNSURE: mark("unsure"),
    Grade.CONTRADICTED: mark("contradicted"),
}
OVERLAP_LABELS: dict[str, str] = {
    Overlap.NESTED: mark("nested"),
    Overlap.CROSSING: mark("crossing"),
}
REASON_LABELS: dict[str, str] = {
    Reason.UNKNOWN: mark("new word"),
    Reason.INCONSISTENT: mark("cut inconsistently"),
    Reason.COMPOUND: mark("compound"),
}
_HEADINGS = {
    "string": mark("String"),
    "kind": mark("Kind"),
    "frequency": mark("Frequency"),
    "undisputed": mark("Agreed"),
    "variant": mark("Variant"),
    "chosen_by": mark("Chosen by"),
    "criterion": mark("Criterion"),
    "other": mark("Other criterion"),
    "word_f1": mark("Word F1"),
    "tokens": mark("Tokens"),
    "types": mark("Types"),
    "mean_length": mark("Mean word length"),
    "hapax_share": mark("Hapax share"),
    "oov_rate": mark("OOV, own corpus"),
    "oov_rate_all": mark("OOV, all corpora"),
    "word": mark("Word"),
    "term": mark("Term"),
    "reason": mark("Reason"),
    "kept_whole": mark("Kept whole"),
    "usual_cut": mark("Otherwise cut as"),
    "training_count": mark("In the training text"),
    "source": mark("File"),
    "line": mark("Line"),
    "left": mark("Left context"),
    "match": mark("Match"),
    "right": mark("Right context"),
    "variants": mark("Cut here as"),
}
_ROW_HEADINGS = {
    COUNT_PREFIX: mark("Count in {row}"),
    WHOLE_PREFIX: mark("One word in the corpus {row}"),
    CUT_PREFIX: mark("Cut in the corpus {row}"),
    GRADE_PREFIX: mark("Grade in {row}"),
    CONFIDENCE_PREFIX: mark("Confidence in {row}"),
}


def in_language(table: pd.DataFrame, t: Translator) -> pd.DataFrame:
    """In English the names stay those that `cijie compare` writes, and that scripts rely on."""
    if t.language == ENGLISH.language:
        return table

    def heading(name: str) -> str:
        for prefix, template in _ROW_HEADINGS.items():
            if name.startswith(prefix):
                return t(template, row=name.removeprefix(prefix))
        return t(_HEADINGS[name]) if name in _HEADINGS else name

    labelled: dict[str, Mapping[Any, str]] = {"kind": OVERLAP_LABELS, "reason": REASON_LABELS}
    labelled |= {str(name): GRADE_LABELS for name in table if str(name).startswith(GRADE_PREFIX)}
    worded = {
        column: table[column].replace({value: t(label) for value, label in labels.items()})
        for column, labels in labelled.items()
        if column in table
    }
    return table.assign(**worded).rename(columns=lambda name: heading(str(name)))
