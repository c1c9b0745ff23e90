"""One sentence and one chart for everyone, and the detail in sections below."""

import streamlit as st

from cijie.trainer.evaluation.findings import shipped_findings
from cijie.webapp.address import place, show_sections
from cijie.webapp.i18n import mark, t
from cijie.webapp.state import workspace
from cijie.webapp.views.results import (
    ablations,
    accuracy,
    calibration,
    dictionaries,
    grades,
    headline,
    methods,
    open_model,
    own_data,
    robustness,
    standards,
)

_OWN_DATA = "own-data"
_SECTIONS = {
    "accuracy": (mark("Accuracy"), accuracy.render),
    "grades": (mark("Grades"), grades.render),
    "standards": (mark("Standards"), standards.render),
    "dictionaries": (mark("Dictionaries"), dictionaries.render),
    "ablations": (mark("Ablations"), ablations.render),
    "calibration": (mark("Calibration"), calibration.render),
    "robustness": (mark("Other text"), robustness.render),
    "open": (mark("Open model"), open_model.render),
    "methods": (mark("Methods"), methods.render),
    _OWN_DATA: (mark("Score my own data"), lambda _: own_data.render()),
}


def render() -> None:
    st.title(t("Results"), anchor=False)
    findings = shipped_findings()
    headline.render(findings)

    if "gold" in place():  # a link from Annotate
        place().setdefault("section", _OWN_DATA)
    offered = {n: s for n, s in _SECTIONS.items() if n != _OWN_DATA or workspace().may()}
    show_sections(offered, findings)
