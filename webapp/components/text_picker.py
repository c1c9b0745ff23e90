"""A choice among the stored texts."""

import streamlit as st

from cijie.db.texts import StoredText, TextStore
from cijie.webapp.i18n import t
from cijie.webapp.state import database


def text_picker(
    key: str, label: str | None = None, *, segmented_only: bool = False
) -> StoredText | None:
    """`st.session_state[key]` holds the chosen text's id. With no texts, it says how to add one."""
    stored = TextStore(database()).all()
    choices = {text.id: text for text in stored if text.is_segmented or not segmented_only}
    if not choices:
        st.info(
            t("No segmented text is stored yet. Add one on the [Corpus](./corpus) page.")
            if segmented_only
            else t("No text is stored yet. Add one on the [Corpus](./corpus) page.")
        )
        return None
    if st.session_state.get(key) not in choices:
        st.session_state[key] = next(iter(choices))
    chosen = st.selectbox(
        label or t("Text"),
        choices,
        format_func=lambda text_id: choices[text_id].name,
        key=key,
        persist_state="session",
    )
    return choices[chosen]
