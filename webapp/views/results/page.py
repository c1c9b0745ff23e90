"""One sentence and one chart for everyone, and the detail in sections below."""

import streamlit as st

from cijie.trainer.evaluation.findings import shipped_findings
from cijie.webapp.access import has_access
from cijie.webapp.i18n import language, mark, t
from cijie.webapp.state import show_errors
from cijie.webapp.views.results import (
    ablations,
    accuracy,
    calibration,
    dictionaries,
    headline,
    methods,
    own_data,
    robustness,
    standards,
)

_OWN_DATA = "own-data"
_SECTIONS = {
    "accuracy": (mark("Accuracy"), accuracy.render),
    "standards": (mark("Standards"), standards.render),
    "dictionaries": (mark("Dictionaries"), dictionaries.render),
    "ablations": (mark("Ablations"), ablations.render),
    "calibration": (mark("Calibration"), calibration.render),
    "robustness": (mark("Other text"), robustness.render),
    "methods": (mark("Methods"), methods.render),
    _OWN_DATA: (mark("Score my own data"), lambda _: own_data.render()),
}


def render() -> None:
    st.title(t("Results"), anchor=False)
    findings = shipped_findings()
    headline.render(findings)

    names = [name for name in _SECTIONS if name != _OWN_DATA or has_access()]
    by_title = {t(_SECTIONS[name][0]): name for name in names}
    asked = st.query_params.get("section", _OWN_DATA if "gold" in st.query_params else "")
    # The URL holds the section's name and not its title, so that links work in both languages.
    key = f"results-section-{language()}"
    st.session_state[key] = t(_SECTIONS[asked if asked in names else names[0]][0])
    tabs = st.tabs(
        list(by_title),
        key=key,
        on_change=lambda: st.query_params.update(section=by_title[st.session_state[key]]),
    )
    for tab, name in zip(tabs, names, strict=True):
        if tab.open:
            with tab, show_errors():
                _SECTIONS[name][1](findings)
