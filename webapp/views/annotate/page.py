"""Chooses the project and the annotator, and opens one section of the work."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cijie.webapp.address import go, pick_stored, place, show_sections
from cijie.webapp.components.editor.component import show_editor
from cijie.webapp.i18n import mark, t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.notices import show_notice
from cijie.webapp.state import roles_in, workspace
from cijie.webapp.views.annotate import (
    adjudication,
    agreement,
    consistency,
    criterion,
    files,
    new_project,
    settings,
    standard,
    team,
)
from cijie.webapp.views.annotate.labels import order_label, start_label
from cijie.workbench import projects
from cijie.workbench.projects import Annotator, Project
from cijie.workbench.roles import Role, Roles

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
    "team": (mark("Team"), team.render),
    "agreement": (mark("Agreement"), agreement.render),
    "adjudication": (mark("Adjudication"), adjudication.render),
    "standard": (mark("My standard"), standard.render),
    "criterion": (mark("My criterion"), criterion.render),
    "files": (mark("Gold and files"), files.render),
    "settings": (mark("Settings"), settings.render),
}


def render() -> None:
    st.title(t("Annotate"), anchor=False)
    known = {str(project.id): project for project in projects.listed(workspace())}
    if place().get("section") == "new" or not (known or place().get("project")):
        if not known and workspace().person.account:
            st.info(t("You are in no project yet. Its owner can add you, or start your own here."))
        new_project.render(can_go_back=bool(known))
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    titles = {key: workspace().person.label(p.name, p.ownership) for key, p in known.items()}
    chosen = pick_stored(
        row, t("Project"), titles, "project", resets=("annotator", "annotator_id", "sentence")
    )
    project, annotator = known.get(chosen or ""), None
    with st.container():
        if project:
            annotator = _choose_annotator(row, roles_in(project))
            st.caption(_summary(project))
        show_notice()
    row.button(t("New project"), on_click=lambda: go(section="new"))
    if project:
        show_sections(_sections_for(roles_in(project)), project, annotator)


def _sections_for(roles: Roles) -> dict[str, tuple[str, Section]]:
    annotates = any(map(roles.may_work_as, roles.project.annotators))
    is_offered = {
        "edit": annotates,
        "consistency": annotates,
        "team": roles.has(Role.ADJUDICATOR),
        "settings": roles.has(Role.OWNER),
    }
    return {name: section for name, section in SECTIONS.items() if is_offered.get(name, True)}


def _choose_annotator(row: DeltaGenerator, roles: Roles) -> Annotator | None:
    """A link may give her name alone. Her id joins it, since a name can be given again."""
    project = roles.project
    known = {str(person.id): person for person in filter(roles.may_work_as, project.annotators)}
    if roles.annotator or not known:
        go(annotator=None, annotator_id=None)
        return roles.annotator
    name, number = place().get("annotator"), place().get("annotator_id")
    if name and (number is None or (number in known and known[number].name != name)):
        go(annotator_id=named.id if (named := project.annotator(name)) else 0)
    chosen = pick_stored(
        row,
        t("Working as"),
        {number: person.name for number, person in known.items()},
        "annotator_id",
        or_nobody=len(project.annotators) > 1,
        resets=("annotator", "sentence"),
        placeholder=t("Choose your name"),
    )
    if annotator := known.get(chosen or ""):
        go(annotator=annotator.name)
    return annotator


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
