"""How far each annotator is, how the sentences are shared out, and everyone's score."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd
import streamlit as st

from cijie.core.annotation.allotment import OverlapPlan
from cijie.core.annotation.work import SentenceStatus
from cijie.core.text.segmentation import Segmentation
from cijie.webapp.address import pick_stored
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.components.editor.content import STATUS_LABELS
from cijie.webapp.i18n import mark, t
from cijie.webapp.notices import noticing_errors, notify
from cijie.webapp.state import roles_in, workspace
from cijie.webapp.views.annotate.labels import start_label
from cijie.workbench import gold, teams, texts
from cijie.workbench.projects import Annotator, Project
from cijie.workbench.roles import Role
from cijie.workbench.teams import ProjectAction

GoldByLine = Mapping[int, Segmentation]

_EVENTS = {
    ProjectAction.CREATE: mark("Created {subject}"),
    ProjectAction.RENAME: mark("Renamed {subject}"),
    ProjectAction.HAND_OVER: mark("Made {subject} the owner"),
    ProjectAction.ADD_ANNOTATOR: mark("Added as annotators: {subject}"),
    ProjectAction.REMOVE_ANNOTATOR: mark("Removed the annotator {subject}"),
    ProjectAction.HAND_NAME: mark("Handed on a name: {subject}"),
    ProjectAction.ADD_ADJUDICATOR: mark("Added the adjudicator {subject}"),
    ProjectAction.REMOVE_ADJUDICATOR: mark("Removed the adjudicator {subject}"),
    ProjectAction.SHARE_OUT: mark("Shared out the sentences: {subject}"),
    ProjectAction.REOPEN: mark("Reopened a ruling in line {subject}"),
    ProjectAction.AMEND: mark("Changed line {subject} after finishing it"),
}


def render(project: Project, _annotator: Annotator | None) -> None:
    is_owner = roles_in(project).has(Role.OWNER)
    if not project.annotators:
        st.info(t("There is no annotator yet. Add some under Settings."))
    else:
        show_progress(project)
        if is_owner and (len(project.annotators) > 1 or project.overlap):
            _sharing_out(project)
        if is_owner:
            _scores(project)
    with st.expander(t("History")):
        _history(project)


def show_progress(project: Project) -> None:
    found = teams.progress(workspace(), project)
    rows = [
        (person.label, start_label(person.started_from), *(counts[s] for s in SentenceStatus))
        for person, counts in found.statuses.items()
    ]
    statuses = [t(STATUS_LABELS[status]) for status in SentenceStatus]
    table = pd.DataFrame(rows, columns=[t("Annotator"), t("Starting point"), *statuses])
    st.subheader(t("Progress"), anchor=False)
    st.dataframe(table, hide_index=True, alt=t("Progress"))
    if found.understaffed or any(not counts.total() for counts in found.statuses.values()):
        st.warning(t("Some annotators or sentences are left over. Share the sentences out again."))


def _sharing_out(project: Project) -> None:
    team, key = len(project.annotators), f"overlap-{project.token}-{project.overlap}"
    now = project.overlap or OverlapPlan(team)

    @noticing_errors()
    def share_out() -> None:
        wanted = OverlapPlan(st.session_state[f"{key}-{team}"], st.session_state[key])
        teams.share_out(workspace(), project, None if wanted == OverlapPlan(team) else wanted)
        notify(t("The sentences are shared out."))

    st.subheader(t("Who annotates what"), anchor=False)
    st.caption(
        t(
            "{percent}% of the sentences go to {count} annotators each, and any others to one.",
            percent=now.percent,
            count=now.annotators,
        )
        if project.overlap
        else t("Everyone has every sentence."),
    )
    with (
        st.form(f"{key}-form", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.number_input(t("Overlap (% of sentences)"), 1, 100, now.percent, key=key, width=200)
        each, label = min(now.annotators, team), t("Annotators for each of those")
        st.number_input(label, 1, team, each, key=f"{key}-{team}", width=220)
        about = t("Everyone keeps what she has begun. The rest is dealt in even shares.")
        st.form_submit_button(t("Share out"), help=about, on_click=share_out)


def _scores(project: Project) -> None:
    st.subheader(t("Scores"), anchor=False)
    golds = _golds(project)
    names = {key: name for key, (name, _) in golds.items()}
    chosen = pick_stored(
        st.container(), t("Score against"), names, "against", or_nobody=True, width=420
    )
    if chosen is None:
        return
    marks = teams.scores(workspace(), project, golds[chosen][1]())
    figures = [t("Precision"), t("Recall"), t("Word F1"), t("F1 of finished only")]
    rows = [
        (person.label, finished, begun, on_all.precision, on_all.recall, on_all.f1, on_finished.f1)
        for person, (finished, begun, on_finished, on_all) in marks.items()
    ]
    table = pd.DataFrame(rows, columns=[t("Annotator"), t("Finished"), t("Begun"), *figures])
    table[figures] = (100 * table[figures].astype(float)).round(2)
    if amended := teams.amended(workspace(), project):
        table[t("Changed after finishing")] = [amended.get(person, 0) for person in marks]
    columns = dict.fromkeys(figures, st.column_config.NumberColumn(format="%.2f"))
    st.dataframe(table, hide_index=True, placeholder="", column_config=columns, alt=t("Scores"))
    st.caption(
        t(
            "In percent, on each annotator's finished and begun sentences that this gold has. "
            "A begun sentence counts as it stands."
        )
    )
    if roles_in(project).annotator:
        st.caption(t("Sentences of your own share count once you have finished them."))
    table_downloads(table, stem=f"{project.name}-scores", key="annotate-scores")


def _golds(project: Project) -> dict[str, tuple[str, Callable[[], GoldByLine]]]:
    def work_of(annotator: Annotator | None) -> GoldByLine:
        if annotator:
            return gold.own(workspace(), annotator).by_line
        return gold.adjudicated(workspace(), project, None).by_line

    def words_of(text: texts.StoredText) -> GoldByLine:
        records = enumerate(texts.records(workspace(), text), 1)
        return {line: r.segmentation for line, r in records if r.segmentation is not None}

    golds = {"adjudicated": (t("The adjudicated gold"), partial(work_of, None))}
    for text in texts.listed(workspace()):
        if text.is_segmented:
            name = t("The text {name}", name=workspace().person.label(text.name, text.ownership))
            golds[f"text-{text.id}"] = name, partial(words_of, text)
    for person in filter(roles_in(project).may_read, project.annotators):
        name = t("The work of {name}", name=person.label)
        golds[f"annotator-{person.id}"] = name, partial(work_of, person)
    return dict(golds)


def _history(project: Project) -> None:
    rows = [
        (f"{e.made_at:%Y-%m-%d %H:%M}", e.made_by, t(_EVENTS[e.action], subject=e.subject))
        for e in teams.history(workspace(), project)
    ]
    table = pd.DataFrame(rows, columns=[t("When (UTC)"), t("Who"), t("What")])
    st.dataframe(table, hide_index=True, placeholder="", alt=t("History"))
