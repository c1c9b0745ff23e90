"""Starts a project from a stored text, or from a colleague's file."""

import re
from functools import partial
from uuid import uuid4

import streamlit as st

from cijie.core.annotation.exchange import read_exchange
from cijie.core.annotation.planning import IMPORTED_CUTS, NO_CUTS, Plan
from cijie.core.annotation.work import MOST_SENTENCES, Order
from cijie.core.criteria import UNC
from cijie.core.names import LONGEST_NAME
from cijie.webapp.address import go, place
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.components.text_picker import text_picker
from cijie.webapp.i18n import t, tn
from cijie.webapp.notices import show_errors
from cijie.webapp.state import active_model, engine, workspace
from cijie.webapp.views.annotate.labels import order_label, start_label
from cijie.webapp.views.annotate.members import active_accounts
from cijie.workbench import exchanges, projects, texts
from cijie.workbench.projects import Project, Team
from cijie.workbench.texts import StoredText


def render(*, can_go_back: bool) -> None:
    st.write(
        t(
            "Correct a text's cuts, alone or blind with colleagues. From the gold that results, "
            "find the standard closest to yours or learn a criterion of your own."
        )
    )
    from_text, from_file = st.tabs([t("From a stored text"), t("From a colleague's file")])
    with from_text, show_errors():
        if text := text_picker():
            _from_text(text)
    with from_file, show_errors():
        _from_file()
    if can_go_back:
        st.button(t("Back to the projects"), type="tertiary", on_click=lambda: go(section=None))


def _from_text(text: StoredText) -> None:
    left, right = st.columns(2)
    name = left.text_input(t("Project name"), text.name, max_chars=LONGEST_NAME)
    with right:
        people = _choose_team()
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
    model = pick_model(row)
    orders = {order: order_label(order) for order in Order}
    order = right.selectbox(t("Order"), orders, format_func=orders.__getitem__)
    left, right = st.columns(2)
    most = min(text.lines, MOST_SENTENCES)
    size = left.number_input(
        t("Sentences"), 1, most, most, help=t("The first so many in that order are taken.")
    )
    seed = right.number_input(t("Seed"), 0, 2**31 - 1, 1, disabled=order is not Order.RANDOM)

    plan = Plan(start, order, seed, size)
    job = workspace().find_job(("new project", place().get("job")))
    is_running = bool(job and job.is_active)
    with st.container():
        if not is_running:
            _estimate(text, plan, model)
    if st.button(t("Create project"), type="primary", disabled=is_running):
        _start(name, people, text, plan, model)
        st.rerun()
    if job and (project := watch_job(job, t("Preparing the sentences"))):
        _open(project)


def _estimate(text: StoredText, plan: Plan, model: str) -> None:
    is_sorted = plan.order is Order.LEAST_CERTAIN
    if is_sorted or plan.criterion:
        show_estimate(
            engine(model=model),
            text.identity,
            partial(texts.lines, workspace(), text),
            text.characters,
            criteria=plan.criterion or UNC,
            passes=1 if is_sorted else (plan.size or text.lines) / text.lines,
        )


def _start(name: str, people: Team, text: StoredText, plan: Plan, model: str) -> None:
    current = engine(model=model)
    go(job=uuid4().hex)
    workspace().start_job(
        ("new project", place()["job"]),
        lambda granted, report: projects.create_from_text(
            granted, name, people, text, plan, current, report
        ),
    ).wait(1)  # most projects are ready by then, and need no progress bar


def _from_file() -> None:
    upload = st.file_uploader(t("A task or someone's work, as downloaded under Gold and files"))
    if upload is None:
        return
    exchange = read_exchange(upload.name, upload.getvalue())
    st.caption(tn("{count:,} sentence", "{count:,} sentences", len(exchange.annotations)))
    left, right = st.columns(2)
    name = left.text_input(t("Name of the new project"), exchange.project, max_chars=LONGEST_NAME)
    own = workspace().person.account
    proposal = exchange.annotator or (own.name if own else "")
    person = right.text_input(t("Your name"), proposal, max_chars=LONGEST_NAME)
    if st.button(t("Create project"), type="primary", key="annotate-create-from-file"):
        project = exchanges.import_project(workspace(), exchange, upload.name, name, person)
        _open(project, project.annotators[0].name)


def _choose_team() -> Team:
    if own := workspace().person.account:
        known = {account.name: account for account in active_accounts()}
        about = t("More can join later. Leave yourself out if you only want to oversee the work.")
        chosen = st.multiselect(
            t("Annotators"), known, [own.name], help=about, placeholder=t("Choose accounts")
        )
        return [known[name] for name in chosen]
    people = st.text_input(
        t("Annotators"), "A", help=t("Names, with commas between them. More can join later.")
    )
    return [name for name in re.split("[,，、;；]", people) if name.strip()]


def _open(project: Project, annotator: str | None = None) -> None:
    place().clear()
    go(project=project.id, annotator=annotator)
    st.rerun()
