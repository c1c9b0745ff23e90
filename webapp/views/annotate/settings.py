"""A project's name and annotators, and its deletion."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cijie.webapp.address import place
from cijie.webapp.components.prompts import confirm, name_form
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.state import workspace
from cijie.webapp.views.annotate import members
from cijie.workbench import projects
from cijie.workbench.projects import Annotator, Project, Workload
from cijie.workbench.workspace import Permission


def render(project: Project, _annotator: Annotator | None) -> None:
    rename = partial(projects.rename, workspace(), project)
    name_form(f"rename-{project.token}", t("Project name"), project.name, t("Rename"), rename)
    if has_account := workspace().may(Permission.ACCOUNT):
        members.render(project)
    else:
        enrol = partial(projects.add_annotator, workspace(), project)
        name_form(f"enrol-{project.token}", t("Another annotator"), "", t("Add"), enrol)

    def delete_project(seen: Workload) -> None:
        projects.delete(workspace(), project, seen)
        place().clear()

    st.divider()
    with st.container(horizontal=True):
        for person in project.annotators if has_account or len(project.annotators) > 1 else ():
            name = escape(person.label)
            if st.button(t("Remove {name}", name=name), key=f"remove-annotator-{person.id}"):
                warning = t("All the work of {name} here will be deleted for good.", name=name)
                remove = partial(projects.remove_annotator, workspace(), person)
                _confirm(warning, projects.workload(workspace(), project, person), remove)
        if st.button(t("Delete the project")):
            warning = t(
                "{name} will be deleted for good, with everyone's work and every ruling.",
                name=escape(project.name),
            )
            _confirm(warning, projects.workload(workspace(), project), delete_project)


def _confirm(warning: str, seen: Workload, delete: Callable[[Workload], None]) -> None:
    amount = t("Sentences saved: {count:,}.", count=seen.sentences)
    confirm(t("Delete for good?"), f"{warning} {amount}", t("Delete"), partial(delete, seen))
