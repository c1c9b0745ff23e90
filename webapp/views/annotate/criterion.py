"""Learns a criterion from a gold set, and lists the ones learned so far."""

from functools import partial

import streamlit as st

from cijie.core.criteria import label
from cijie.core.models.own.criterion import LONGEST_NAME
from cijie.trainer.adaptation.held_out import HeldOutScores, Worth
from cijie.webapp.address import go, holding, place
from cijie.webapp.components.downloads import download_button
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.components.model_choice import pick_model
from cijie.webapp.components.prompts import confirm
from cijie.webapp.components.sharing import sharing_switch
from cijie.webapp.i18n import error_text, mark, t, tn, translator
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors, show_errors
from cijie.webapp.server import hosting
from cijie.webapp.state import compare_link, model_choices, workspace
from cijie.webapp.views.annotate.gold import choose_gold
from cijie.workbench import criteria
from cijie.workbench.criteria import Lesson, StoredCriterion
from cijie.workbench.gold import Gold
from cijie.workbench.projects import Annotator, Project

_VERDICTS = {
    Worth.BETTER: (
        st.success,
        mark("Better than {row}: {gain} points (95% interval {low} to {high})."),
    ),
    Worth.NO_BETTER: (
        st.warning,
        mark(
            "No better than {row}: {gain} points (95% interval {low} to {high}). "
            "Use {row}, or annotate more."
        ),
    ),
    Worth.TOO_FEW: (
        st.info,
        mark(
            "Too few sentences to tell it from {row}: {gain} points (95% interval {low} to "
            "{high}). Annotate more."
        ),
    ),
}


def render(project: Project, annotator: Annotator | None) -> None:
    st.subheader(t("A criterion of my own"), anchor=False)
    st.caption(
        t(
            "It is learned from your gold on top of a model, and becomes a row of its own on "
            "every page. The built-in rows do not change. A few hundred sentences work well."
        )
    )
    gold = choose_gold(project, annotator)
    with show_errors():
        _learning(project, gold)
    in_use = criteria.in_use(workspace())
    for stored in reversed(criteria.listed(workspace())):
        with st.container(border=True):
            _describe(stored)
            _actions(stored, gold, stored in in_use)
    for folder, error in criteria.refused_folders(workspace()).items():
        st.error(escape(error_text(error)))
        remove = noticing_errors()(partial(criteria.delete_refused, workspace(), folder))
        st.button(t("Delete"), key=f"delete-folder-{folder.name}", on_click=remove)


def _learning(project: Project, gold: Gold) -> None:
    learning, sentences = place().get("learning"), gold.sentences
    job = criteria.find_learning(workspace(), learning) if learning else None
    is_running, warned_of = bool(job and job.is_active), None

    @noticing_errors()
    def start() -> None:
        name = st.session_state["criterion-name"].strip()
        lesson = Lesson(name, sentences, project.name, hosting.current().models.source(model))
        criteria.start_learning(workspace(), lesson, warned_of)
        go(learning=name)

    row = st.container(horizontal=True, vertical_alignment="bottom")
    name = row.text_input(t("Its name"), "MINE", LONGEST_NAME, "criterion-name", width=240)
    model, *others = model_choices()
    if others:
        model = pick_model(row)
    row.button(
        tn("Learn from {count:,} sentence", "Learn from {count:,} sentences", len(sentences)),
        type="primary",
        disabled=is_running,
        on_click=start,
    )
    if not is_running and (warned_of := criteria.own_called(workspace(), name.strip())):
        st.caption(t("Learning again under this name replaces {name}.", name=escape(name)))
    if job:
        watch_job(job, t("Learning"))


def _describe(stored: StoredCriterion) -> None:
    report = HeldOutScores.stored_as(stored.held_out)
    st.markdown(f"**{escape(stored.name)}**")
    facts = (
        stored.source and t("Gold: {source}", source=stored.source),
        (maker := stored.ownership.owner_name) and t("By {name}", name=maker),
        t("Built on {model}", model=stored.base_name),
        f"{stored.created_at:%Y-%m-%d}",
    )
    st.caption(escape(" · ".join(filter(None, facts))))
    if report.has_figures:
        _figures(report)
    else:
        st.info(
            t(
                "{count} sentences are too few to tell whether it is better than {row}. "
                "Annotate more.",
                count=report.sentences,
                row=label(report.best_built_in),
            )
        )
    st.caption(stored.terms.describe(translator()))
    if stored.base_kind != "bert" and (error := criteria.fault(workspace(), stored)):
        st.error(escape(error_text(error)))


def _figures(report: HeldOutScores) -> None:
    best = label(report.best_built_in)
    own, built_in = st.columns(2)
    own.metric(t("Held-out word F1"), f"{report.f1.value:.1%}")
    built_in.metric(t("Best built-in row: {row}", row=best), f"{report.built_in_f1.value:.1%}")
    gain, low, high = (f"{100 * value:+.1f}" for value in report.gain)
    show, verdict = _VERDICTS[report.worth]
    show(t(verdict, row=best, gain=gain, low=low, high=high))
    st.caption(
        t(
            "Measured on {count:,} gold sentences in {folds} stretches, each cut by a criterion "
            "that had not seen it.",
            count=report.sentences,
            folds=report.folds,
        )
    )


def _actions(stored: StoredCriterion, gold: Gold, is_in_use: bool) -> None:
    name, person = stored.name, workspace().person
    if not stored.ownership.is_private:  # a command has no account
        st.code(f"cijie segment --criterion {name}", language=None, wrap_lines=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        share = partial(criteria.share, workspace(), stored)
        sharing_switch(f"criterion-{stored.id}", stored.ownership, share)
        if stored.ownership.owner_id not in (None, person.account_id):
            switch = noticing_errors()(partial(criteria.switch, workspace(), stored, not is_in_use))
            key = holding(f"use-criterion-{stored.id}", is_in_use)
            st.toggle(t("Among my rows"), key=key, on_change=switch)
        folder = partial(criteria.export, workspace(), stored)
        download_button(
            t("Model folder"), folder, stem=name, suffix="zip", key=f"export-criterion-{stored.id}"
        )
        if person.manages(stored.ownership) and st.button(
            t("Delete"), key=f"delete-criterion-{stored.id}"
        ):
            warning = t("The criterion {name} will be deleted. Its gold stays.", name=escape(name))
            delete = partial(criteria.delete, workspace(), stored)
            confirm(t("Delete for good?"), warning, t("Delete"), delete)
        if gold.sentences and is_in_use:
            model = stored.base_name if stored.base_name in model_choices()[1:] else None
            link = compare_link(gold.sentences[0].text, reference=name, model=model)
            st.markdown(f"[{t('See it beside the other criteria')}]({link})")
