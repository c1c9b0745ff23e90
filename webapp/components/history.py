"""A list of changes, newest first, each with the button that takes it back."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import NamedTuple

import streamlit as st

from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape


class HistoryLine(NamedTuple):
    key: str
    when: str
    subject: str
    description: str
    way_back: tuple[str, Callable[[], None]] | None  # None once it is undone


def when_and_who(made_at: datetime, account_name: str | None) -> str:
    return " · ".join(filter(None, [f"{made_at:%Y-%m-%d %H:%M} UTC", account_name]))


def show_history(lines: Iterable[HistoryLine]) -> None:
    with st.container(gap="small", width=900):
        for key, when, subject, description, way_back in lines:
            label, undo = way_back or (t("Undone"), None)
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                what = f"**{escape(subject)}** · {escape(description)}"
                st.markdown(f"{what}  \n:small[:gray[{escape(when)}]]", width="stretch")
                st.button(label, f"undo-{key}", on_click=undo, disabled=not undo, size="small")
