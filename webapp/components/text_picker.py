"""A choice among the stored texts."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cijie.webapp.address import pick_stored
from cijie.webapp.i18n import t
from cijie.webapp.state import workspace
from cijie.workbench import texts


def text_picker(
    into: DeltaGenerator | None = None, *, segmented_only: bool = False
) -> texts.StoredText | None:
    """With no texts, it says how to add one."""
    stored = texts.listed(workspace())
    choices = {str(text.id): text for text in stored if text.is_segmented or not segmented_only}
    names = {
        key: workspace().person.label(text.name, text.ownership) for key, text in choices.items()
    }
    chosen = pick_stored(into or st.container(), t("Text"), names, "text_id")
    if not choices and into is None:
        st.info(
            t("No segmented text is stored yet. Add one on the [Corpus](./corpus) page.")
            if segmented_only
            else t("No text is stored yet. Add one on the [Corpus](./corpus) page.")
        )
    return choices.get(chosen or "")
