"""The sentence and the settings, kept in the URL so that any view can be shared."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cijie.webapp import state
from cijie.webapp.views.compare.gallery import OPENING_TEXT

LONGEST_TEXT = 1000
_PARAMETERS = ("text", "criteria", "reference", "fold", "model", "against")
TEXT_BOX = "compare_text"
_SETTINGS = "compare_settings"


@dataclass(frozen=True)
class Settings:
    text: str = OPENING_TEXT
    criteria: tuple[str, ...] = ()  # empty stands for all
    reference: str = ""
    fold: bool = False
    against: str = ""  # a second model

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Self:
        return cls(
            text=query.get("text", OPENING_TEXT),
            criteria=tuple(filter(None, query.get("criteria", "").split(","))),
            reference=query.get("reference", ""),
            fold=query.get("fold") == "1",
            against=query.get("against", ""),
        )

    def to_query(self) -> dict[str, str]:
        query = {
            "criteria": ",".join(self.criteria),
            "reference": self.reference,
            "fold": "1" if self.fold else "",
            "against": self.against,
        }
        # Servers refuse very long URLs, and the page could then not be reloaded.
        is_kept = self.text != OPENING_TEXT and len(self.text) <= LONGEST_TEXT
        return ({"text": self.text} if is_kept else {}) | {n: v for n, v in query.items() if v}


def current() -> Settings:
    """The URL is read after a link or the Back button only: between quick actions it lags."""
    query = _query()
    arrives = TEXT_BOX not in st.session_state  # Streamlit forgets the widgets of a page it leaves
    if (arrives and query) or getattr(get_script_run_ctx(), "is_history_navigation", False):
        st.session_state[_SETTINGS] = Settings.from_query(query)
        if "model" in query:
            state.choose_model(query["model"])
    change()
    settings: Settings = st.session_state[_SETTINGS]
    return settings


def change(**changes: Any) -> None:
    settings = replace(st.session_state.get(_SETTINGS, Settings()), **changes)
    model = state.chosen_model()
    query = settings.to_query() | ({"model": model} if model else {})
    st.session_state[_SETTINGS] = settings
    if query != _query():
        others = {name: value for name, value in st.query_params.items() if name not in _PARAMETERS}
        st.query_params.from_dict(query | others)


def _query() -> dict[str, str]:
    return {name: st.query_params[name] for name in _PARAMETERS if name in st.query_params}
