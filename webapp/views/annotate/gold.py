"""The choice between one's own gold and the adjudicated one."""

from dataclasses import dataclass

import streamlit as st

from cijie.core.text.segmentation import Segmentation
from cijie.db.annotations import AnnotationStore
from cijie.db.projects import Annotator, Project
from cijie.webapp.i18n import t
from cijie.webapp.state import database


@dataclass(frozen=True)
class Gold:
    annotator: str | None  # None where it is the project's
    makers: tuple[Annotator, ...]
    by_line: dict[int, Segmentation]

    @property
    def sentences(self) -> list[Segmentation]:
        return list(self.by_line.values())

    @property
    def fingerprint(self) -> int:
        return hash(tuple(self.by_line.values()))


def choose_gold(project: Project, annotator: Annotator | None) -> Gold:
    """Never another annotator's, since they work blind."""
    name, makers = None, project.annotators
    if annotator and len(makers) > 1:
        choices = {"own": t("My own cuts"), "adjudicated": t("The adjudicated gold")}
        chosen = st.radio(
            t("Gold"),
            choices,
            format_func=choices.__getitem__,
            horizontal=True,
            label_visibility="collapsed",
            key="annotate-gold",
            persist_state="session",
        )
        if chosen == "own":
            name, makers = annotator.name, (annotator,)
    return Gold(name, makers, AnnotationStore(database()).gold_by_line(project.id, name))
