"""Whose a stored thing is, and the switch by which its owner shares it."""

from collections.abc import Callable

import streamlit as st

from cijie.webapp.address import holding
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors
from cijie.webapp.state import workspace
from cijie.workbench.person import Ownership


def sharing_switch(key: str, ownership: Ownership, share: Callable[[bool], object]) -> None:
    """Where there are no accounts it shows nothing."""

    @noticing_errors()
    def switch() -> None:
        share(ownership.is_private)

    if ownership.owner_name is None:
        return
    with st.container(height=40, width="content", border=False, vertical_alignment="center"):
        if workspace().person.can_share(ownership):
            about = t("What is shared can be used by everyone who is signed in to this server.")
            key = holding(f"shared-{key}", not ownership.is_private)
            st.toggle(t("Shared"), key=key, help=about, on_change=switch)
        else:
            st.caption(t("Shared by {name}", name=escape(ownership.owner_name)), width="content")
