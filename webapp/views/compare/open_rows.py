"""The open model's rows, which a visitor may add under another model's."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from cijie.core.models.loading import OPEN_MODEL
from cijie.webapp import state
from cijie.webapp.address import holding
from cijie.webapp.i18n import t
from cijie.webapp.views.compare.settings import change

_OTHER_VARIETIES = ("HKCANCOR", "KYOTO")


def offered(taken: Sequence[str]) -> list[str]:
    """None before the model is ready, and none whose name the grid's model has for a row."""
    if OPEN_MODEL not in state.model_choices():
        return []
    return [name for name in state.active_model(OPEN_MODEL).manifest.criteria if name not in taken]


def picker(available: Sequence[str], shown: Sequence[str]) -> None:
    if available:
        st.pills(
            t("Rows of the open model, to add below"),
            available,
            selection_mode="multi",
            key=holding("compare_open", list(shown)),
            on_change=lambda: change(open_rows=tuple(st.session_state["compare_open"])),
        )


def offer_other_varieties(available: Sequence[str], shown: Sequence[str]) -> None:
    """For a text that is unlike the model's own corpora."""
    if not shown and set(_OTHER_VARIETIES) <= set(available):
        st.button(
            t("Add rows for Cantonese and Classical Chinese"),
            type="tertiary",
            icon=":material/add:",
            on_click=partial(change, open_rows=_OTHER_VARIETIES),
        )
