"""Takes a user's gold, scores it in the background, and saves the run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from uuid import uuid4

import streamlit as st

from cijie.core.engine import Engine
from cijie.core.formats.records import Document, Record
from cijie.core.outside.added import free_row_name, proposed_row_name
from cijie.core.outside.aligned import AlignedRow
from cijie.core.outside.peers import PEERS
from cijie.core.scoring.inputs import read_known_words
from cijie.webapp import state
from cijie.webapp.address import choose, go, pick_stored, place
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.components.row_choice import LONGEST_ROW_NAME, offered_rows, row_switches
from cijie.webapp.components.text_changes import show_changes
from cijie.webapp.components.text_picker import text_picker
from cijie.webapp.components.upload import show_notices, upload_documents
from cijie.webapp.i18n import mark, t, titles
from cijie.webapp.markdown import escape
from cijie.webapp.notices import show_errors
from cijie.webapp.state import workspace
from cijie.webapp.views.results import saved_runs
from cijie.webapp.views.results.wording import note, say
from cijie.workbench import projects, runs, texts
from cijie.workbench.gold import adjudicated, own
from cijie.workbench.projects import Annotator, Project

_ORIGINS = {"file": mark("A file"), "text": mark("A stored text"), "project": mark("Annotate")}


class _Gold(NamedTuple):
    name: str
    records: Sequence[Record]


def render() -> None:
    say(
        t(
            "Give a gold segmentation to see how every criterion scores on it, with and without "
            "your dictionaries, and how another tool does."
        )
    )
    job = workspace().find_job(("score", place().get("job")))
    # The form is finished first, so that a mistake in it hides no saved run.
    with st.container(), show_errors():
        if gold := _choose_gold():
            _form(gold, is_running=bool(job and job.is_active))
    with st.container():
        if job and (run := watch_job(job, t("Scoring"))):
            go(run=run.id, job=None)
    saved_runs.render()


def _choose_gold() -> _Gold | None:
    control, first = partial(st.segmented_control, required=True), "gold" in place() and "project"
    origin = choose(control, t("Take the gold from"), titles(_ORIGINS), "from", first or "file")
    if origin == "project":
        return _project_gold()
    if origin == "text":
        text = text_picker(segmented_only=True)
        return _Gold(text.name, texts.records(workspace(), text)) if text else None
    found = upload_documents("results-gold", label=t("Gold file"), segmented=True, multiple=False)
    return _Gold(found[0].name, found[0].records) if found else None


def _project_gold() -> _Gold | None:
    golds: dict[str, tuple[Project, Annotator | None]] = {}
    for project in projects.listed(workspace()):
        golds[str(project.id)] = project, None
        people = [viewer] if (viewer := _viewer(project)) else _readable(project)
        golds |= {f"{project.id}/{person.name}": (project, person) for person in people}
    if annotator := place().pop("annotator", None):
        go(gold=f"{place().get('gold')}/{annotator}")
    names = {key: f"{p.name} · {a.name}" if a else p.name for key, (p, a) in golds.items()}
    if not golds:
        st.info(t("There is no gold yet. Start a project on the Annotate page."))
    if (chosen := pick_stored(st.container(), t("Gold set"), names, "gold")) is None:
        return None
    project, person = golds[chosen]
    gold = (
        own(workspace(), person) if person else adjudicated(workspace(), project, _viewer(project))
    )
    if not gold.by_line:
        st.info(t("This project has no gold sentence yet. Finish some on the Annotate page."))
        return None
    return _Gold(names[chosen], gold.records(names[chosen]))


def _viewer(project: Project) -> Annotator | None:
    """An annotator who came by the link on her own page stays blind here."""
    return next((p for p in _readable(project) if str(p.id) == place().get("viewer")), None)


def _readable(project: Project) -> list[Annotator]:
    return list(filter(state.roles_in(project).may_read, project.annotators))


def _named_outputs(peers: Sequence[str]) -> list[Document]:
    label = t("Other tools' output for the same text")
    found = upload_documents("results-tools", label=label, segmented=True, outside=True, paste=True)
    named: list[Document] = []
    with st.container(horizontal=True):
        for output in found:
            taken = [*peers, *(other.name for other in named)]
            proposal = proposed_row_name(output.name, taken)
            typed = st.text_input(
                t("Name for {file}", file=escape(output.name)),
                placeholder=proposal,
                max_chars=LONGEST_ROW_NAME,
                key=f"results-tool-name-{output.name}",
                width=260,
            )
            named.append(replace(output, name=free_row_name(typed.strip() or proposal, taken)))
    return named


def _form(gold: _Gold, *, is_running: bool) -> None:
    with st.expander(t("Add other tools' output, or a word list")):
        peers = [name for name in offered_rows(place().get("rows", "").split(",")) if name in PEERS]
        row_switches(peers, lambda names: go(rows=",".join(names) or None), extremes=False)
        outputs = _named_outputs(peers)
        word_list = st.file_uploader(t("Training word list"), key="results-words")
        note(t("Without a list, a word is OOV when none of the model's corpora has it."))
    known = word_list and (
        word_list.name,
        read_known_words(word_list.name, word_list.getvalue(), say=show_notices),
    )
    scoring = runs.Scoring(gold.name, gold.records, outputs, known or None, peers)
    for tool in scoring.tools:
        if isinstance(tool, AlignedRow):
            show_changes(tool.name, tool.changes)

    row = st.container(horizontal=True, vertical_alignment="bottom")
    live = state.engine(model=pick_model(row))
    engine = Engine(live.model, list(filter(len, live.dictionaries)))
    names = engine.provenance.dictionaries
    note(
        t("Dictionaries in use: {names}.", names=", ".join(names))
        if names
        else t("No dictionary is in use, so each criterion is scored once.")
    )
    if not is_running:
        lines = tuple(record.text for record in gold.records)
        size, passes = sum(map(len, lines)), 2 if names else 1
        show_estimate(engine, hash(lines), lambda: lines, size, passes=passes)
    if row.button(t("Score and save"), type="primary", disabled=is_running):
        go(job=uuid4().hex)
        workspace().start_job(
            ("score", place()["job"]),
            lambda granted, report: runs.score(granted, scoring, engine, report),
        )
        st.rerun()  # which disables the button
