"""Which standard is mine? The criteria, ranked against a gold set."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from cijie.core.annotation.planning import IMPORTED_CUTS, NO_CUTS
from cijie.core.criteria import label
from cijie.core.scoring.ranking import FEWEST_SENTENCES, Standing, rank_criteria
from cijie.webapp.charts import interval_plot, show_chart
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.state import engine, is_slow, workspace
from cijie.webapp.views.annotate.gold import choose_gold
from cijie.workbench.gold import Gold
from cijie.workbench.jobs import JobState
from cijie.workbench.projects import Annotator, Project

_STOPPED = (JobState.CANCELLED, JobState.FAILED)


def render(project: Project, annotator: Annotator | None) -> None:
    st.subheader(t("Which standard is mine?"), anchor=False)
    gold = choose_gold(project, annotator)
    sentences = gold.sentences
    if len(sentences) < FEWEST_SENTENCES:
        st.info(
            t(
                "A ranking needs {needed} finished sentences, and there are {count}.",
                needed=FEWEST_SENTENCES,
                count=len(sentences),
            )
        )
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    model = pick_model(row)
    current = engine(with_dictionaries=False, model=model)
    identity = hash(tuple(sentences))
    key = ("standard", identity, current.version)
    job = workspace().find_job(key)
    is_wanted = job is None and not is_slow(current.model)
    if not is_wanted and (job is None or job.state in _STOPPED):
        lines = [sentence.text for sentence in sentences]
        show_estimate(current, identity, lambda: lines, sum(map(len, lines)))
        is_wanted = row.button(t("Rank the criteria"), type="primary")
    if is_wanted:
        job = workspace().start_job(
            key, lambda _, report: rank_criteria(sentences, current, report)
        )
        job.wait(1)
        st.rerun()
    if job and (standings := watch_job(job, t("Cutting your sentences under each criterion"))):
        _verdict(standings)
        _warn_of_start(gold)
        _chart(standings)
        st.caption(
            t(
                "Word F1 against {count:,} sentences, with 95% intervals from resampling them. "
                "Criteria share a rank when the interval of their difference holds zero, and "
                "with all that lie between them. Each is an imitation of its corpus by {model}, "
                "with no dictionary, and not the standard's own ruling.",
                count=len(sentences),
                model=escape(model),
            )
        )


def _verdict(standings: Sequence[Standing]) -> None:
    best = [escape(standing.criterion) for standing in standings if standing.rank == 1]
    if len(best) == 1:
        st.markdown(t("**{name}** is closest to your cuts.", name=best[0]))
    else:
        st.markdown(
            t("A tie: these sentences cannot tell **{names}** apart.", names=", ".join(best))
        )


def _warn_of_start(gold: Gold) -> None:
    starts = {maker.started_from for maker in gold.makers} - {IMPORTED_CUTS, NO_CUTS}
    if starts:
        st.warning(
            t(
                "You started from {start}, so it and the criteria like it are favoured: cuts that "
                "are already there tend to stay. For a fair ranking, start from no cuts.",
                start=escape(", ".join(map(label, sorted(starts)))),
            )
        )


def _chart(standings: Sequence[Standing]) -> None:
    sharing = Counter(standing.rank for standing in standings)
    ranks = [f"{s.rank}{'=' * (sharing[s.rank] > 1)}" for s in standings]
    series = [t("Closest"), t("The others")]
    points = [
        (f"{rank}  {s.criterion}", series[s.rank > 1], *(100 * value for value in s.f1))
        for rank, s in zip(ranks, standings, strict=True)
    ]
    chart = interval_plot(points, series, t("Word F1 (%)"))
    table = pd.DataFrame(
        [
            (rank, s.criterion, *(round(100 * value, 2) for value in (*s.f1, *s.behind_best)))
            for rank, s in zip(ranks, standings, strict=True)
        ],
        columns=[
            t("Rank"),
            t("Criterion"),
            t("Word F1 (%)"),
            t("F1, low"),
            t("F1, high"),
            t("Behind the best"),
            t("Behind, low"),
            t("Behind, high"),
        ],
    )
    description = t("Each criterion's word F1 against your cuts, with its interval")
    show_chart(chart, table, name="closest-standard", description=description)
