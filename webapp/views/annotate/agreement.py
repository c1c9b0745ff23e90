"""How far the project's annotators agree."""

import pandas as pd
import streamlit as st

from cijie.core.annotation.planning import shared_starts
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.i18n import t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.state import roles_in, workspace
from cijie.webapp.views.annotate.labels import start_label
from cijie.webapp.views.annotate.team import show_progress
from cijie.workbench import gold, teams
from cijie.workbench.projects import Annotator, Project
from cijie.workbench.roles import Role


def render(project: Project, _annotator: Annotator | None) -> None:
    result = gold.agreement_in(workspace(), project)
    if len(project.annotators) < 2:
        st.info(
            t("Agreement needs a second annotator. Add one under Settings, or import her file.")
        )
    elif not result.sentences:
        st.info(t("No sentence has been finished by two annotators yet."))
    else:
        titles = [t("Word F1"), t("Cohen's kappa"), t("Krippendorff's alpha")]
        values = [result.word_f1, result.kappa, result.alpha]
        for column, title, value in zip(st.columns(3), titles, values, strict=True):
            column.metric(title, t("n/a") if value is None else f"{value:.3f}")
        st.caption(
            tn(
                "On {count:,} sentence that two or more have finished, with {gaps:,} gaps.",
                "On {count:,} sentences that two or more have finished, with {gaps:,} gaps.",
                result.sentences,
                gaps=result.gaps,
            )
            + " "
            + t(
                "F1 is on exact words; kappa and alpha are on the gaps between characters. "
                "F1 and kappa are means over the pairs."
            )
        )
        _warn_of_shared_starts(project)
        _warn_of_amendments(project)
        pairs = pd.DataFrame(
            [(p.first, p.second, p.sentences, p.gaps, p.word_f1, p.kappa) for p in result.pairs],
            columns=[t("Annotator"), t("Against"), t("Sentences"), t("Gaps"), *titles[:2]],
        )
        figures = dict.fromkeys(titles[:2], st.column_config.NumberColumn(format="%.3f"))
        st.dataframe(
            pairs,
            hide_index=True,
            placeholder="",
            column_config=figures,
            alt=t("Agreement by pair"),
        )
        table_downloads(pairs, stem="agreement", key="annotate-agreement")
    if roles_in(project).has(Role.ADJUDICATOR):
        show_progress(project)


def _warn_of_shared_starts(project: Project) -> None:
    starts = {person.name: person.started_from for person in project.annotators}
    for start, names in shared_starts(starts).items():
        st.warning(
            t(
                "{names} corrected the same cuts ({start}), so they agree more than they would "
                "from no cuts. Report the starting point with these figures.",
                names=escape(", ".join(names)),
                start=escape(start_label(start)),
            )
        )


def _warn_of_amendments(project: Project) -> None:
    if amended := teams.amended(workspace(), project):
        counts = ", ".join(f"{person.name} ({count:,})" for person, count in amended.items())
        st.warning(
            t(
                "Sentences changed after they were first finished: {counts}. Others' cuts could "
                "be seen by then, so these figures may not be blind.",
                counts=escape(counts),
            )
        )
