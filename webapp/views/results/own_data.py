"""Takes a user's gold, scores it in the background, and saves the run."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import uuid4

import streamlit as st

from cijie.core.engine import Engine
from cijie.core.formats.records import Record
from cijie.core.progress import Progress
from cijie.core.rows import GivenRow
from cijie.core.scoring.inputs import read_known_words, require_same_text, sentences_of
from cijie.core.scoring.scorecard import require_scorable, score_gold
from cijie.db.annotations import AnnotationStore
from cijie.db.runs import Run, RunStore, Setup
from cijie.db.texts import TextStore
from cijie.webapp import jobs, state
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.components.text_picker import text_picker
from cijie.webapp.components.upload import upload_documents
from cijie.webapp.i18n import mark, t
from cijie.webapp.views.results import saved_runs
from cijie.webapp.views.results.wording import note, say

_JOB = "results_job"
_ORIGINS = {"file": mark("A file"), "text": mark("A stored text"), "project": mark("Annotate")}


class _Gold(NamedTuple):
    name: str
    records: Sequence[Record]


def render() -> None:
    store = RunStore(state.database())
    say(
        t(
            "Give a gold segmentation to see how every criterion scores on it, with and without "
            "your dictionaries, and how another tool does."
        )
    )
    # The form is finished first, so that a mistake in it hides no saved run.
    with st.container(), state.show_errors():
        if gold := _choose_gold():
            _form(store, gold)
    with st.container():
        job = jobs.find(st.session_state.get(_JOB))
        if job and (run := jobs.watch(job, t("Scoring"))):
            saved_runs.select(run)
            del st.session_state[_JOB]
    saved_runs.render(store)


def _choose_gold() -> _Gold | None:
    origin = st.segmented_control(
        t("Take the gold from"),
        list(_ORIGINS),
        default="project" if "gold" in st.query_params else "file",
        required=True,
        format_func=lambda key: t(_ORIGINS[key]),
        key="results-gold-origin",
    )
    if origin == "project":
        return _project_gold()
    if origin == "text":
        text = text_picker("results-gold-text", segmented_only=True)
        return _Gold(text.name, TextStore(state.database()).records(text.id)) if text else None
    found = upload_documents("results-gold", label=t("Gold file"), segmented=True, multiple=False)
    return _Gold(found[0].name, found[0].records) if found else None


def _project_gold() -> _Gold | None:
    store = AnnotationStore(state.database())
    sets = store.gold_sets()
    if not sets:
        st.info(t("There is no gold yet. Start a project on the Annotate page."))
        return None
    asked = st.query_params.get("gold"), st.query_params.get("annotator")
    linked = (n for n, one in enumerate(sets) if (str(one.project_id), one.annotator) == asked)
    chosen = st.selectbox(
        t("Gold set"), sets, next(linked, 0), lambda one: one.name, key="results-gold-set"
    )
    sentences = enumerate(store.gold(chosen.project_id, chosen.annotator), start=1)
    records = [Record(s.text, chosen.name, line, segmentation=s) for line, s in sentences]
    if not records:
        st.info(t("This project has no gold sentence yet. Finish some on the Annotate page."))
        return None
    return _Gold(chosen.name, records)


def _form(store: RunStore, gold: _Gold) -> None:
    sentences = sentences_of(gold.records)
    require_scorable(sentences)
    with st.expander(t("Add other tools' output, or a word list")):
        label = t("Other tools' output for the same text")
        outputs = upload_documents("results-tools", label=label, segmented=True)
        word_list = st.file_uploader(t("Training word list"), key="results-words")
        note(t("Without a list, a word is OOV when none of the model's corpora has it."))
    for output in outputs:
        require_same_text(gold.records, output.records)

    row = st.container(horizontal=True, vertical_alignment="bottom")
    model = pick_model(row, "results-own-model")
    live = state.engine(model=model)
    # Snapshots, so that an edit made meanwhile cannot reach half of the sentences.
    engine = Engine(live.model, [one.snapshot() for one in live.dictionaries if len(one)])
    names = tuple(dictionary.name for dictionary in engine.dictionaries)
    note(
        t("Dictionaries in use: {names}.", names=", ".join(names))
        if names
        else t("No dictionary is in use, so each criterion is scored once.")
    )
    running = (job := jobs.find(st.session_state.get(_JOB))) is not None and job.is_active
    if not running:
        lines = tuple(sentence.text for sentence in sentences)
        size, passes = sum(map(len, lines)), 2 if names else 1
        show_estimate(engine, hash(lines), lambda: lines, size, passes=passes)
    if not row.button(t("Score and save"), type="primary", disabled=running):
        return
    known = read_known_words(word_list.name, word_list.getvalue()) if word_list else None
    tools = [GivenRow(output.name, sentences_of(output.records)) for output in outputs]
    checksum = engine.model.manifest.checksum
    setup = Setup(gold.name, model, checksum, names, word_list.name if word_list else None)

    def work(report: Progress) -> Run:
        return store.add(setup, score_gold(sentences, engine, tools, known, report))

    st.session_state[_JOB] = jobs.start(("score", uuid4()), work).key
    st.rerun()  # which disables the button
