"""The widgets that change the settings."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from cijie.core.criteria import label
from cijie.webapp import state
from cijie.webapp.address import choose, holding
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.views.compare.gallery import EXAMPLES, Example
from cijie.webapp.views.compare.settings import Settings, change

_SCRIPTS = {"simplified": "简体", "traditional": "繁體"}


def sentence_box(settings: Settings) -> None:
    st.text_input(
        t("Chinese text"),
        key=holding("compare_text", settings.text),
        on_change=lambda: change(text=st.session_state["compare_text"]),
        placeholder=t("Type or paste Chinese text, then press Enter"),
        label_visibility="collapsed",
        autocomplete="off",
    )


def gallery(settings: Settings) -> None:
    def show(example: Example) -> None:
        change(text=getattr(example, st.session_state["compare_script"]))

    shown = next((example for example in EXAMPLES if settings.text in example[1:]), None)
    with st.container(horizontal=True, vertical_alignment="center", key="gallery"):
        st.caption(t("Examples"), width="content")
        for example in EXAMPLES:
            title = f"**{t(example.topic)}**" if example == shown else t(example.topic)
            key = f"example_{example.topic}"
            st.button(title, key=key, type="tertiary", on_click=show, args=[example])
        script = st.session_state.get("compare_script", "simplified")
        if shown:
            script = "traditional" if settings.text == shown.traditional else "simplified"
        st.segmented_control(
            t("Script of the examples"),
            _SCRIPTS,
            required=True,
            format_func=_SCRIPTS.__getitem__,
            key=holding("compare_script", script),
            on_change=(lambda: show(shown)) if shown else None,
            label_visibility="collapsed",
            size="small",
        )


def model_picker() -> None:
    control = partial(st.segmented_control, required=True, label_visibility="collapsed")
    models = {name: escape(name) for name in state.model_choices()}
    choose(control, t("Model"), models, "model", state.active_model_name(), size="small")


def fold_switch(settings: Settings) -> None:
    st.toggle(
        t("Fold identical rows"),
        key=holding("compare_fold", settings.fold),
        on_change=lambda: change(fold=st.session_state["compare_fold"]),
    )


def against_switch(settings: Settings, other: str) -> None:
    st.toggle(
        t("Against {model}", model=escape(other)),
        key=holding("compare_against", settings.against in state.model_choices()),
        on_change=lambda: change(against=other if st.session_state["compare_against"] else ""),
    )


def criteria_picker(available: Sequence[str], shown: Sequence[str]) -> None:
    def keep() -> None:
        chosen = [name for name in available if name in st.session_state["compare_criteria"]]
        change(criteria=tuple(chosen) if len(chosen) < len(available) else ())

    st.pills(
        t("Criteria to show (all, if none is chosen)"),
        available,
        selection_mode="multi",
        format_func=lambda name: escape(label(name)),
        key=holding("compare_criteria", list(shown) if len(shown) < len(available) else []),
        on_change=keep,
    )


def reference_picker(shown: Sequence[str], reference: str) -> None:
    st.pills(
        t("Reference row"),
        shown,
        format_func=lambda name: escape(label(name)),
        key=holding("compare_reference", reference or None),
        on_change=lambda: change(reference=st.session_state["compare_reference"] or ""),
    )
