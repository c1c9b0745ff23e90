"""Asks the models for a text's rows, once for each visitor however often she redraws them."""

from collections.abc import Hashable, Sequence
from contextlib import nullcontext

import streamlit as st

from cijie.core.dictionary.index import Dictionary
from cijie.core.dictionary.matching import occurrences
from cijie.core.engine import Engine, Rows
from cijie.core.evidence.reasons import explain
from cijie.core.grid.view import SteeredRows
from cijie.webapp.i18n import t, translator
from cijie.webapp.markdown import escape
from cijie.webapp.state import active_model, is_slow

_REMEMBERED = 12
_NOTICEABLE = 80  # characters; below this, a notice would only make the grid jump


def cut(
    text: str, model: str, criteria: Sequence[str], dictionaries: Sequence[Dictionary]
) -> SteeredRows:
    loaded = active_model(model)
    waiting = t(
        "Cutting {count:,} characters with {model}. Fewer rows, or lstm, would be quicker.",
        count=len(text),
        model=escape(model),
    )
    is_long_wait = is_slow(loaded) and len(text) >= _NOTICEABLE
    with st.spinner(waiting, show_time=True) if is_long_wait else nullcontext():
        engine = Engine(loaded)
        rows = plain = _rows(engine, text, criteria)
        if len(occurrences(dictionaries, text)):
            engine = Engine(loaded, dictionaries)
            rows = _rows(engine, text, criteria)
    graded, reasons, is_unfamiliar = explain(engine, rows, translator())
    return SteeredRows(graded, plain, reasons, is_unfamiliar)


def _rows(engine: Engine, text: str, criteria: Sequence[str]) -> Rows:
    recent: dict[Hashable, Rows] = st.session_state.setdefault("compare_recent", {})
    key = (text, engine.version, tuple(criteria))
    rows = recent.pop(key, {}) or engine.compare(text, criteria)
    recent[key] = rows
    for oldest in list(recent)[:-_REMEMBERED]:
        recent.pop(oldest, None)
    return rows
