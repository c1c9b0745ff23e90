"""Chooses the project and the annotator, and opens one section of the work."""

from collections.abc import Callable

import streamlit as st

from cijie.db.projects import Annotator, Project, ProjectStore
from cijie.webapp.components.editor.component import show_editor
from cijie.webapp.i18n import language, mark, t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.state import database, show_errors
from cijie.webapp.views.annotate import (
    adjudication,
    agreement,
    consistency,
    criterion,
    files,
    new_project,
    settings,
    standard,
)
from cijie.webapp.views.annotate.labels import order_label, start_label
from cijie.webapp.views.annotate.place import go, place, restore_place, show_notice

Section = Callable[[Project, Annotator | None], None]


def _personal(render: Callable[[Project, Annotator], None]) -> Section:
    def section(project: Project, annotator: Annotator | None) -> None:
        if annotator is None:
            st.info(t("Choose your name above. You will see your own cuts and nobody else's."))
        else:
            render(project, annotator)

    return section


SECTIONS: dict[str, tuple[str, Section]] = {
    "edit": (mark("Edit"), _personal(show_editor)),
    "consistency": (mark("Consistency"), _personal(consistency.render)),
    "agreement": (mark("Agreement"), agreement.render),
    "adjudication": (mark("Adjudication"), adjudication.render),
    "standard": (mark("My standard"), standard.render),
    "criterion": (mark("My criterion"), criterion.render),
    "files": (mark("Gold and files"), files.render),
    "settings": (mark("Settings"), settings.render),
}


def render() -> None:
    st.title(t("Annotate"), anchor=False)
    restore_place()
    projects = {str(project.id): project for project in ProjectStore(database()).all()}
    if not projects or place("section") == "new":
        new_project.render(can_go_back=bool(projects))
        return
    project, annotator = _choose(projects)
    st.caption(_summary(project))
    show_notice()

    sections = {t(title): name for name, (title, _) in SECTIONS.items()}
    key = f"annotate-section-{language()}"
    st.session_state[key] = t(SECTIONS.get(place("section"), SECTIONS["edit"])[0])
    tabs = st.tabs(
        list(sections), key=key, on_change=lambda: go(section=sections[st.session_state[key]])
    )
    for tab, (_, section) in zip(tabs, SECTIONS.values(), strict=True):
        if tab.open:
            with tab, show_errors():
                section(project, annotator)


def _choose(projects: dict[str, Project]) -> tuple[Project, Annotator | None]:
    if place("project") not in projects:
        go(project=next(iter(projects)), annotator="", sentence="")
    project = projects[place("project")]
    names = [person.name for person in project.annotators]
    annotator = project.annotator(names[0] if len(names) == 1 else place("annotator"))
    state = st.session_state
    state["annotate-project"] = str(project.id)
    state["annotate-annotator"] = annotator and annotator.name
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            t("Project"),
            projects,
            format_func=lambda project_id: projects[project_id].name,
            key="annotate-project",
            on_change=lambda: go(project=state["annotate-project"], annotator="", sentence=""),
        )
        st.selectbox(
            t("Working as"),
            names,
            index=None,
            placeholder=t("Choose your name"),
            key="annotate-annotator",
            on_change=lambda: go(annotator=state["annotate-annotator"] or "", sentence=""),
        )
        st.button(t("New project"), on_click=lambda: go(section="new"))
    return project, annotator


def _summary(project: Project) -> str:
    origin = project.origin
    start = start_label(origin.started_from)
    parts = [
        tn(
            "{count:,} sentence of {text}",
            "{count:,} sentences of {text}",
            project.size,
            text=origin.source,
        ),
        t("Start: {start}", start=f"{start} ({origin.made_with})" if origin.made_with else start),
    ]
    if origin.order:
        parts.append(order_label(origin.order))
    if origin.seed is not None:
        parts.append(t("seed {seed}", seed=origin.seed))
    return escape(" · ".join(parts))
