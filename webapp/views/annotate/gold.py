"""The choice between one's own gold and the adjudicated one."""

from functools import partial

import streamlit as st

from cijie.webapp.address import choose
from cijie.webapp.i18n import t, tn
from cijie.webapp.state import workspace
from cijie.workbench import gold
from cijie.workbench.projects import Annotator, Project

ADJUDICATED = "adjudicated"


def choose_gold(
    project: Project, annotator: Annotator | None, parameter: str = "gold"
) -> gold.Gold:
    if annotator and len(project.annotators) > 1:
        choices = {"own": t("My own cuts"), ADJUDICATED: t("The adjudicated gold")}
        radio = partial(st.radio, horizontal=True, label_visibility="collapsed")
        if choose(radio, t("Gold"), choices, parameter) == "own":
            return gold.own(workspace(), annotator)
    found = gold.adjudicated(workspace(), project, annotator)
    if found.withheld:
        st.caption(
            tn(
                "{count:,} more gold sentence is hidden until you have finished it yourself.",
                "{count:,} more gold sentences are hidden until you have finished them yourself.",
                found.withheld,
            )
        )
    return found
