"""From an uploaded gold to a job, whose result outlasts a visit to the editor."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cijie.core.annotation.files import by_line
from cijie.core.engine import Engine
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Document
from cijie.core.formats.rewriting import SegmentedFile
from cijie.core.progress import Progress
from cijie.core.text.segmentation import Segmentation
from cijie.webapp.address import go, place
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.components.upload import upload_documents, uploaded_file
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.state import engine, workspace

T = TypeVar("T")
_Work = Callable[[Mapping[int, Segmentation], Engine, Progress], T]

_BYTES_A_CHARACTER = 100


@dataclass(frozen=True)
class GoldRun(Generic[T]):
    file: SegmentedFile
    gold: dict[int, Segmentation]
    made_by: Provenance
    result: T


@dataclass(frozen=True)
class GoldJob(Generic[T]):
    section: str  # also the part of the URL that names its job

    def upload(self) -> Document | None:
        label, key = t("Gold file"), f"gold-{self.section}"
        found = upload_documents(key, label=label, segmented=True, multiple=False, paste=True)
        return found[0] if found else None

    def offer(
        self,
        row: DeltaGenerator,
        label: str,
        document: Document,
        work: _Work[T] | None,
        criterion: str,
    ) -> None:
        """The model and the button, which is off until there is `work`."""
        chosen = engine(with_dictionaries=False, model=pick_model(row))
        lines = tuple(record.text for record in document.records)
        show_estimate(chosen, hash(lines), lambda: lines, document.characters, criteria=criterion)
        if row.button(label, type="primary", disabled=work is None) and work:
            self._start(uploaded_file(f"gold-{self.section}"), work, chosen)
            st.rerun()

    def finished(self, doing: str) -> GoldRun[T] | None:
        """The result, under its file's name. Until then, the progress or why there is none."""
        job = workspace().find_job((self.section, place().get(self.section)))
        run: GoldRun[T] | None = watch_job(job, doing) if job else None
        if run:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.subheader(escape(run.file.document.name), anchor=False, width="content")
                st.button(t("Choose another file"), type="tertiary", on_click=self._leave)
        return run

    @property
    def is_running(self) -> bool:
        job = workspace().find_job((self.section, place().get(self.section)))
        return bool(job and job.is_active)

    def _start(self, file: SegmentedFile, work: _Work[T], chosen: Engine) -> None:
        gold = by_line(file.document.records)
        self._leave()
        go(**{self.section: uuid4().hex})
        workspace().start_job(
            (self.section, place()[self.section]),
            lambda _, report: GoldRun(file, gold, chosen.provenance, work(gold, chosen, report)),
            size=lambda _: file.document.characters * _BYTES_A_CHARACTER,
        ).wait(1)

    def _leave(self) -> None:
        go(**dict.fromkeys([self.section, f"{self.section}_project"]))
