"""A project's name and annotators, and its deletion."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cijie.core.annotation.work import LONGEST_NAME
from cijie.db.projects import Annotator, Project, ProjectStore
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.state import database, show_errors
from cijie.webapp.views.annotate.place import go, noticing_errors


def render(project: Project, _annotator: Annotator | None) -> None:
    store = ProjectStore(database())
    with show_errors():
        if (name := _ask(t("Project name"), project.name, t("Rename"), "rename")) is not None:
            store.rename(project.id, name)
            st.rerun()
    with show_errors():
        if (name := _ask(t("Another annotator"), "", t("Add"), "enrol")) is not None:
            store.add_annotator(project.id, name)
            if len(project.annotators) == 1:
                go(annotator=project.annotators[0].name)
            st.rerun()

    def delete_project() -> None:
        store.delete(project.id)
        go(project="", annotator="", section="", sentence="")

    st.divider()
    with st.container(horizontal=True):
        for person in project.annotators if len(project.annotators) > 1 else ():
            name = escape(person.name)
            if st.button(t("Remove {name}", name=name), key=f"remove-annotator-{person.id}"):
                warning = t("All the work of {name} here will be deleted for good.", name=name)
                confirm_deletion(warning, partial(store.remove_annotator, person))
        if st.button(t("Delete the project")):
            warning = t(
                "{name} will be deleted for good, with everyone's work and every ruling.",
                name=escape(project.name),
            )
            confirm_deletion(warning, delete_project)


def _ask(label: str, value: str, action: str, key: str) -> str | None:
    with (
        st.form(f"annotate-{key}", border=False, clear_on_submit=not value),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        answer = st.text_input(label, value, max_chars=LONGEST_NAME, width=360)
        return answer if st.form_submit_button(action) else None


def confirm_deletion(warning: str, delete: Callable[[], None]) -> None:
    @st.dialog(t("Delete for good?"))
    def ask() -> None:
        st.write(warning)
        with st.container(horizontal=True):
            if st.button(t("Delete"), type="primary"):
                with noticing_errors():
                    delete()
                st.rerun()
            if st.button(t("Cancel")):
                st.rerun()

    ask()
