"""Which standard is mine? The criteria, ranked against a gold set."""

from collections import Counter
from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from cijie.core.annotation.planning import IMPORTED_CUTS, NO_CUTS
from cijie.core.criteria import label
from cijie.core.scoring.ranking import FEWEST_SENTENCES, Standing, rank_criteria
from cijie.db.projects import Annotator, Project
from cijie.webapp import jobs
from cijie.webapp.charts import ACCENT, MUTED, show_chart
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.state import engine, is_slow
from cijie.webapp.views.annotate.gold import Gold, choose_gold

_STOPPED = (jobs.State.CANCELLED, jobs.State.FAILED)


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
    model = pick_model(row, "annotate-standard-model")
    current = engine(with_dictionaries=False, model=model)
    key = ("standard", gold.fingerprint, current.model.manifest.checksum)
    job = jobs.find(key)
    is_wanted = job is None and not is_slow(current.model)
    if not is_wanted and (job is None or job.state in _STOPPED):
        lines = [sentence.text for sentence in sentences]
        show_estimate(current, gold.fingerprint, lambda: lines, sum(map(len, lines)))
        is_wanted = row.button(t("Rank the criteria"), type="primary")
    if is_wanted:
        job = jobs.start(key, lambda report: rank_criteria(sentences, current, report))
        job.wait(1)
        st.rerun()
    if job and (standings := jobs.watch(job, t("Cutting your sentences under each criterion"))):
        _verdict(standings)
        _warn_of_start(gold)
        _chart(standings)
        st.caption(
            t(
                "Word F1 against {count:,} sentences, with 95% intervals from resampling them. "
                "Criteria share a rank when the interval of their difference holds zero. Each is "
                "an imitation of its corpus by {model}, with no dictionary, and not the "
                "standard's own ruling.",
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
    points = pd.DataFrame(
        [
            (f"{rank}  {s.criterion}", s.rank == 1, *(100 * value for value in s.f1))
            for rank, s in zip(ranks, standings, strict=True)
        ],
        columns=["row", "first", "f1", "low", "high"],
    )
    colour = alt.when(alt.datum.first).then(alt.value(ACCENT)).otherwise(alt.value(MUTED))
    base = alt.Chart(points).encode(alt.Y("row:N", title=None, sort=None), color=colour)
    axis = alt.X("low:Q", title=t("Word F1 (%)"), scale=alt.Scale(zero=False))
    chart = alt.LayerChart(
        layer=[
            base.mark_rule(strokeWidth=2).encode(axis, x2="high:Q"),
            base.mark_point(filled=True, size=80, opacity=1).encode(x="f1:Q"),
            base.mark_text(dy=-11, fontSize=12).encode(
                x="f1:Q", text=alt.Text("f1:Q", format=".1f"), color=alt.value(MUTED)
            ),
        ],
        height=36 * len(standings) + 60,
    )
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
