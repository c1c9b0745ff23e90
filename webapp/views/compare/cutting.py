"""Asks the models for a text's rows, once for each visitor however often she redraws them."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import TypeVar

import streamlit as st

from cijie.core.dictionary.matching import occurrences
from cijie.core.engine import Engine, Rows
from cijie.core.evidence.reasons import explain
from cijie.core.grid.view import SteeredRows
from cijie.webapp.i18n import language, t, translator
from cijie.webapp.markdown import escape
from cijie.webapp.state import is_slow

T = TypeVar("T")

_REMEMBERED = 20
_NOTICEABLE = 80  # characters; below this, a notice would only make the grid jump


def cut(text: str, steered: Engine, criteria: Sequence[str]) -> SteeredRows:
    waiting = t(
        "Cutting {count:,} characters with {model}. Fewer rows, or lstm, would be quicker.",
        count=len(text),
        model=escape(steered.model.name),
    )
    is_long_wait = is_slow(steered.model) and len(text) >= _NOTICEABLE
    with st.spinner(waiting, show_time=True) if is_long_wait else nullcontext():
        engine = Engine(steered.model)
        rows = plain = _rows(engine, text, criteria)
        if len(occurrences(steered.dictionaries, text)):
            engine = steered
            rows = _rows(engine, text, criteria)
    key = (text, engine.version, tuple(criteria), language())
    graded, reasons, is_unfamiliar = _remembered(key, partial(explain, engine, rows, translator()))
    return SteeredRows(graded, plain, reasons, is_unfamiliar)


def _rows(engine: Engine, text: str, criteria: Sequence[str]) -> Rows:
    key = (text, engine.version, tuple(criteria))
    return _remembered(key, partial(engine.compare, text, criteria))


def _remembered(key: Hashable, make: Callable[[], T]) -> T:
    recent: dict[Hashable, T] = st.session_state.setdefault("compare_recent", {})
    value = recent[key] = recent.pop(key) if key in recent else make()
    for oldest in list(recent)[:-_REMEMBERED]:
        recent.pop(oldest, None)
    return value
