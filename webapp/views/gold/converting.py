"""Converts an uploaded gold to another standard, and shows what changed."""

import pandas as pd
import streamlit as st

from cijie.core.criteria import UNC, label
from cijie.core.gold.changes import ChangeGroup, ChangeOutcome, Conversion
from cijie.core.gold.conversion import convert
from cijie.core.gold.files import losses
from cijie.core.gold.review import with_corrections
from cijie.webapp.address import choose, place
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.components.upload import show_notices
from cijie.webapp.i18n import mark, t, translator
from cijie.webapp.markdown import escape
from cijie.webapp.state import active_model
from cijie.webapp.views.gold.findings import choose_row
from cijie.webapp.views.gold.reviewing import Review
from cijie.webapp.views.gold.running import GoldJob, GoldRun

_JOB = GoldJob[Conversion]("convert")
_OUTCOMES = {
    ChangeOutcome.SURE: mark("Changed"),
    ChangeOutcome.UNSURE: mark("Changed, in doubt"),
    ChangeOutcome.KEPT: mark("Kept, in doubt"),
}


def render() -> None:
    if run := _JOB.finished(t("Converting")):
        _result(run)
    elif not _JOB.is_running:
        _form()


def _form() -> None:
    st.write(
        t(
            "Move a segmented corpus to another standard. Only what the two do differently is "
            "changed. The format, ids and the tags of unchanged words stay."
        )
    )
    if document := _JOB.upload():
        row = st.container(horizontal=True, vertical_alignment="bottom")
        names = {"": t("Choose")} | {name: label(name) for name in active_model().criteria}
        source = choose(row.selectbox, t("Its standard"), names, "from", width=190)
        target = choose(row.selectbox, t("Convert to"), names, "to", width=190)
        _JOB.offer(
            row,
            t("Convert the gold"),
            document,
            (lambda gold, engine, report: convert(gold, source, target, engine, report))
            if source and target
            else None,
            target or UNC,
        )


def _result(run: GoldRun[Conversion]) -> None:
    conversion = run.result
    review = Review("convert", run, conversion.target, conversion.by_line, conversion.doubts)
    st.write(escape(conversion.describe(translator())))
    settled, project = review.corrections()
    if settled:
        conversion = with_corrections(conversion, settled, project)
    show_notices(conversion.notices + losses(run.file, conversion.sentences))
    with (row := st.container(horizontal=True)):
        review.download(t("Converted gold"), conversion.by_line)
    if not conversion.changes:
        return
    if (doubts := conversion.doubts) and row.button(
        t("Check the places in doubt ({count:,})", count=len(doubts)),
        help=t("They open in the editor, as an annotation project."),
    ):
        review.open_in_editor()
    st.subheader(t("Changes by construction"), anchor=False)
    st.caption(t("They follow a model's imitation of the two corpora, not the standards' rules."))
    _log(conversion.groups, f"convert-{place()['convert']}-{len(conversion.changes)}")
    table_downloads(conversion.to_frame, stem="changes", key="gold-changes")


def _log(groups: list[ChangeGroup], key: str) -> None:
    summary = [
        {
            t("Construction"): group.title(translator()),
            **{t(title): group.outcomes[outcome] for outcome, title in _OUTCOMES.items()},
            t("Commonest changes"): "；".join(group.examples),
        }
        for group in groups
    ]
    group = groups[choose_row(pd.DataFrame(summary), t("Changes by construction"), key)]
    rows = [
        {
            t("Line"): change.line,
            t("Before it"): change.left,
            t("Change"): f"{change.cut} → {change.other_cut}",
            t("After it"): change.right,
            t("Outcome"): t(_OUTCOMES[change.outcome]),
        }
        for change in group.changes
    ]
    st.dataframe(
        pd.DataFrame(rows),
        hide_index=True,
        column_config={t("Before it"): st.column_config.TextColumn(alignment="right")},
        alt=t("Each occurrence in its context"),
    )
