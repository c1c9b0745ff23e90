"""A project for the places in doubt, and its finished sentences back into the file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import streamlit as st

from cijie.core.annotation.planning import IMPORTED_CUTS, check_length
from cijie.core.errors import CijieError
from cijie.core.gold.files import recut_file, suffix_of
from cijie.core.gold.places import Place
from cijie.core.gold.review import ANNOTATOR, review_task
from cijie.core.names import unused_name
from cijie.core.text.segmentation import Segmentation
from cijie.webapp.address import choose, go, place
from cijie.webapp.components.downloads import download_button
from cijie.webapp.components.editor.numbering import sentence_numbers
from cijie.webapp.i18n import t
from cijie.webapp.state import roles_in, workspace
from cijie.webapp.views.gold.running import GoldRun
from cijie.workbench import exchanges, projects
from cijie.workbench.gold import adjudicated
from cijie.workbench.projects import Project


@dataclass(frozen=True)
class Review:
    section: str
    run: GoldRun[Any]
    purpose: str  # ends the names of the project and of the file
    gold: Mapping[int, Segmentation]
    places: Sequence[Place]

    def open_in_editor(self, line: int | None = None) -> None:
        """The project is made when it is first needed."""
        if line:
            check_length(line, self.gold[line].text)
        project = self._projects().get(place().get(self._parameter, "")) or self._new_project()
        go(**{self._parameter: project.id})
        annotator = roles_in(project).annotator or project.annotators[0]
        number = sentence_numbers(annotator).get(line) if line else None
        if line and not number:
            raise CijieError(
                "{name} lacks line {line}. Choose no project, and a new one is made.",
                name=project.name,
                line=line,
            )
        query = {"project": project.id, "annotator": annotator.name, "sentence": number}
        st.switch_page(
            st.Page(lambda: None, url_path="annotate"),
            query_params={name: str(value) for name, value in query.items() if value},
        )

    def corrections(self) -> tuple[dict[int, Segmentation], str]:
        """The finished sentences of the chosen project of this file, and its name."""
        if not (known := self._projects()):
            return {}, ""
        names = {"": t("No project")} | {key: project.name for key, project in known.items()}
        chosen = choose(st.selectbox, t("Take corrections from"), names, self._parameter, width=320)
        if not (project := known.get(chosen)):
            return {}, ""
        settled = adjudicated(workspace(), project, None).by_line
        st.caption(t("Finished sentences: {count:,}.", count=len(settled)))
        return settled, project.name

    def download(self, label: str, gold: Mapping[int, Segmentation]) -> None:
        file, sentences = self.run.file, list(gold.values())
        download_button(
            label,
            lambda: recut_file(file, sentences, self.run.made_by)[0],
            stem=f"{PurePath(self._source).stem}-{self.purpose}",
            suffix=suffix_of(file),
            key=f"gold-{self.section}-download",
        )

    @property
    def _source(self) -> str:
        return self.run.file.document.name

    @property
    def _parameter(self) -> str:
        return f"{self.section}_project"

    def _projects(self) -> dict[str, Project]:
        """Those that were made of this file for this purpose."""
        return {
            str(project.id): project
            for project in projects.listed(workspace())
            if (project.origin.source, project.origin.started_from) == (self._origin, IMPORTED_CUTS)
        }

    @property
    def _origin(self) -> str:
        return f"{self._source} · {self.purpose}"

    def _new_project(self) -> Project:
        visitor = workspace()
        name = unused_name(self._origin, (project.name for project in projects.listed(visitor)))
        person = visitor.person.account.name if visitor.person.account else ANNOTATOR
        task, _ = review_task(name, self.gold, self.places, person)
        return exchanges.import_project(visitor, task, self._origin, name, person)
