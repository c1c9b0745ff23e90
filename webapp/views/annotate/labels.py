"""Words that several sections of the page share."""

from collections.abc import Iterable

from cijie.core.annotation.planning import IMPORTED_CUTS, NO_CUTS
from cijie.core.annotation.work import Order
from cijie.core.criteria import label
from cijie.core.text.segmentation import Span
from cijie.webapp.i18n import mark, t

_STARTS = {IMPORTED_CUTS: mark("The imported cuts"), NO_CUTS: mark("No cuts")}
_ORDERS = {
    Order.TEXT: mark("In the text's order"),
    Order.LEAST_CERTAIN: mark("Least certain first"),
    Order.RANDOM: mark("Random sample"),
}
_CONTEXT = 16


def start_label(start: str) -> str:
    return t(_STARTS[start]) if start in _STARTS else label(start)


def order_label(order: Order) -> str:
    return t(_ORDERS[order])


def parted(words: Iterable[str]) -> str:
    return " | ".join(words)


def context(text: str, span: Span) -> tuple[str, str]:
    """What stands before a span, and after it."""
    start, end = span
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    return "…" * (start > _CONTEXT) + before, after + "…" * (end + _CONTEXT < len(text))
