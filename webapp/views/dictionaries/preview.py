"""How many words of a sample text a list would change, shown before it is imported."""

from collections.abc import Callable, Hashable, Iterable

import streamlit as st

from cijie.core.criteria import UNC, label
from cijie.core.dictionary.entry import Entry
from cijie.core.steering.preview import SAMPLE_CHARACTERS, ListPreview, preview_list
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.state import active_model, model_choices

_RESULT = "import_changes"


def show_changes(identity: Hashable, entries: Callable[[], Iterable[Entry]]) -> None:
    """`identity` stands for the entries, which are read only when it or a setting changes."""
    model = active_model(model_choices()[0])
    verdict = st.container()
    with st.expander(t("Try it on your own text, or under another criterion")):
        criterion = st.selectbox(
            t("Criterion"),
            model.criteria,
            index=model.criteria.index(UNC),
            format_func=label,
            key="import_criterion",
            width=140,
        )
        text = st.text_area(
            t("Sentences, one a line"),
            key="import_sample",
            help=t("The first {count:,} characters are used.", count=SAMPLE_CHARACTERS),
        )
    key = (identity, model.manifest.checksum, criterion, text)
    with verdict:
        if key not in st.session_state.get(_RESULT, {}):
            with st.spinner(t("Comparing the cuts")):
                sample = [text] if text.strip() else None
                st.session_state[_RESULT] = {key: preview_list(model, entries(), criterion, sample)}
        _show(st.session_state[_RESULT][key], criterion, is_own_text=bool(text.strip()))


def _show(preview: ListPreview, criterion: str, *, is_own_text: bool) -> None:
    summary = t(
        "Under {criterion}, this list changes {changed:,} of the {words:,} words ({share:.1%}) "
        "in {text}.",
        criterion=label(criterion),
        changed=preview.changed,
        words=preview.words,
        share=preview.share,
        text=t("your text") if is_own_text else t("a sample of everyday text"),
    )
    paragraphs = [summary]
    if preview.examples:
        recuts = (f"{'|'.join(old)} → {'|'.join(new)}" for old, new in preview.examples)
        paragraphs.append("；".join(recuts))
    if preview.is_many:
        paragraphs.append(
            t(
                "That is many. A general word list follows a standard of its own and pulls every "
                "row towards it. Unless you want that, import only the words that the model lacks."
            )
        )
    (st.warning if preview.is_many else st.info)("\n\n".join(map(escape, paragraphs)))
