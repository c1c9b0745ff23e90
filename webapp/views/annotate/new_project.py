"""Starts a project from a stored text, or from a colleague's file."""

import re
from functools import partial
from uuid import uuid4

import streamlit as st

from cijie.core.annotation.exchange import read_exchange
from cijie.core.annotation.planning import IMPORTED_CUTS, NO_CUTS, Plan, plan_sentences
from cijie.core.annotation.work import LONGEST_NAME, MOST_SENTENCES, Order
from cijie.core.criteria import UNC
from cijie.core.progress import Progress
from cijie.db.annotations import AnnotationStore
from cijie.db.projects import Origin, Project, ProjectStore
from cijie.db.texts import StoredText, TextStore
from cijie.webapp import jobs
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.components.text_picker import text_picker
from cijie.webapp.i18n import t, tn
from cijie.webapp.state import active_model, database, engine, show_errors
from cijie.webapp.views.annotate.labels import order_label, start_label
from cijie.webapp.views.annotate.place import go

_JOB = "annotate-creation"


def render(*, can_go_back: bool) -> None:
    st.write(
        t(
            "Correct a text's cuts, alone or blind with colleagues. From the gold that results, "
            "find the standard closest to yours or learn a criterion of your own."
        )
    )
    from_text, from_file = st.tabs([t("From a stored text"), t("From a colleague's file")])
    with from_text, show_errors():
        if text := text_picker("annotate-text"):
            _from_text(text)
    with from_file, show_errors():
        _from_file()
    if can_go_back:
        st.button(t("Back to the projects"), type="tertiary", on_click=lambda: go(section=""))


def _from_text(text: StoredText) -> None:
    left, right = st.columns(2)
    name = left.text_input(t("Project name"), text.name, max_chars=LONGEST_NAME)
    people = right.text_input(
        t("Annotators"), "A", help=t("Names, with commas between them. More can join later.")
    )
    left, right = st.columns(2)
    row = left.container(horizontal=True, vertical_alignment="bottom")
    starts = {start: start_label(start) for start in (*active_model().criteria, NO_CUTS)}
    if text.is_segmented:
        starts = {IMPORTED_CUTS: start_label(IMPORTED_CUTS)} | starts
    start = row.selectbox(
        t("Starting point"),
        starts,
        index=0 if text.is_segmented else len(starts) - 2,
        format_func=starts.__getitem__,
        help=t("A criterion is cut by the chosen model, with your dictionaries."),
    )
    model = pick_model(row, "annotate-model")
    orders = {order: order_label(order) for order in Order}
    order = right.selectbox(t("Order"), orders, format_func=orders.__getitem__)
    left, right = st.columns(2)
    most = min(text.lines, MOST_SENTENCES)
    size = left.number_input(
        t("Sentences"), 1, most, most, help=t("The first so many in that order are taken.")
    )
    seed = right.number_input(t("Seed"), 0, 2**31 - 1, 1, disabled=order is not Order.RANDOM)

    plan = Plan(start, order, seed, size)
    job = jobs.find(st.session_state.get(_JOB))
    is_running = bool(job and job.is_active)
    with st.container():
        if not is_running:
            _estimate(text, plan, model)
    if st.button(t("Create project"), type="primary", disabled=is_running):
        _start(name, _names(people), text, plan, model)
        st.rerun()
    if job and (project := jobs.watch(job, t("Preparing the sentences"))):
        del st.session_state[_JOB]
        _open(project)


def _estimate(text: StoredText, plan: Plan, model: str) -> None:
    is_sorted, is_cut = (
        plan.order is Order.LEAST_CERTAIN,
        plan.start not in (IMPORTED_CUTS, NO_CUTS),
    )
    if is_sorted or is_cut:
        show_estimate(
            engine(model=model),
            text.identity,
            partial(TextStore(database()).lines, text.id),
            text.characters,
            criteria=plan.start if is_cut else UNC,
            passes=1 if is_sorted else (plan.size or text.lines) / text.lines,
        )


def _start(name: str, people: list[str], text: StoredText, plan: Plan, model: str) -> None:
    store, texts, current = ProjectStore(database()), TextStore(database()), engine(model=model)
    store.check_names(name, people)
    tools = [model, *(dictionary.name for dictionary in current.dictionaries)]
    origin = Origin(
        text.name,
        plan.start,
        "" if plan.start in (IMPORTED_CUTS, NO_CUTS) else ", ".join(filter(None, tools)),
        plan.order,
        plan.seed if plan.order is Order.RANDOM else None,
    )

    def create(report: Progress) -> Project:
        lines = [record.segmentation or record.text for record in texts.records(text.id)]
        return store.create(name, origin, plan_sentences(plan, lines, current, report), people)

    st.session_state[_JOB] = key = (_JOB, uuid4().hex)
    jobs.start(key, create).wait(1)  # most projects are ready by then, and need no progress bar


def _from_file() -> None:
    upload = st.file_uploader(t("A task or someone's work, as downloaded under Gold and files"))
    if upload is None:
        return
    exchange = read_exchange(upload.name, upload.getvalue())
    st.caption(tn("{count:,} sentence", "{count:,} sentences", len(exchange.annotations)))
    left, right = st.columns(2)
    name = left.text_input(t("Name of the new project"), exchange.project, max_chars=LONGEST_NAME)
    person = right.text_input(t("Your name"), exchange.annotator or "", max_chars=LONGEST_NAME)
    if st.button(t("Create project"), type="primary", key="annotate-create-from-file"):
        origin = Origin(upload.name, exchange.started_from)
        project = ProjectStore(database()).create(name, origin, exchange.sentences, [person])
        if exchange.annotator:
            AnnotationStore(database()).receive(project.id, exchange, exchange.annotator)
        _open(project, person)


def _names(people: str) -> list[str]:
    return [name for name in re.split("[,，、;；]", people) if name.strip()]


def _open(project: Project, annotator: str = "") -> None:
    go(project=project.id, annotator=annotator.strip(), section="", sentence="")
    st.rerun()
