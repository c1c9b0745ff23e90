"""What another tool changed in the text, and which standard its words are closest to."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from cijie.core.outside.changes import TextChange, spell_change, spell_lines
from cijie.core.scoring.closest import Closest
from cijie.webapp.i18n import t, tn, translator
from cijie.webapp.markdown import escape

_MOST_LISTED = 500


def show_closest(closest: Mapping[str, Closest]) -> None:
    if closest:
        sentences = (found.describe(name, translator()) for name, found in closest.items())
        st.markdown(escape(" ".join(sentences)))


def show_changes(name: str, changes: Sequence[TextChange]) -> None:
    if not changes:
        return
    title = tn(
        "{name} differs from the text in {count:,} place",
        "{name} differs from the text in {count:,} places",
        sum(len(change.lines) for change in changes),
        name=escape(name),
    )
    table = pd.DataFrame(
        {
            t("The text has"): spell_change(change.text),
            t("The row has"): spell_change(change.given),
            t("Occurrences"): len(change.lines),
            t("At lines"): spell_lines(change.lines),
        }
        for change in changes[:_MOST_LISTED]
    )
    with st.expander(title):
        st.dataframe(table, hide_index=True, alt=t("What differs from the text"))
        st.caption(t("⏎ is a line's end, and ∅ is nothing. Your own text is never changed."))
        if len(changes) > _MOST_LISTED:
            st.caption(t("These are the {count} commonest kinds.", count=_MOST_LISTED))
