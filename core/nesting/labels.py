"""What is written beside a node, in every drawing of it."""

from collections.abc import Sequence

from cijie.core.criteria import label
from cijie.core.translation import Translator


def naming(rows: Sequence[str], all_rows: Sequence[str], t: Translator) -> list[str]:
    """The names of the rows or, where that is shorter, of the others."""
    others = [label(row) for row in all_rows if row not in rows]
    if len(rows) > 1 and not others:
        return [t("all")]
    if len(rows) > 2 * len(others) + 2:
        return [t("all but"), *others]
    return list(map(label, rows))


def key_to_tree(t: Translator) -> str:
    return t(
        "Under each word stand the rows that have it as one word. Dashed branches are readings "
        "that cross: no one tree holds both."
    )
