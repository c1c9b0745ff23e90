"""A saved run: its scores, its commonest mistakes, and a paired comparison with any other."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from cijie.core.criteria import BUILT_IN, UNC, label
from cijie.core.scoring.bootstrap import FEWEST_SENTENCES
from cijie.core.scoring.scorecard import MOST_MISTAKES, Score, Setting, compare_scores
from cijie.db.runs import Run, RunStore
from cijie.webapp import state
from cijie.webapp.charts import show_chart
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.i18n import mark, t, tn
from cijie.webapp.views.results.plots import layered, series_channels
from cijie.webapp.views.results.wording import choose_measure, name_of, note, say

_CHOSEN = "results-run"
_SETTINGS = {
    Setting.PLAIN: mark("No dictionary"),
    Setting.DICTIONARIES: mark("With my dictionaries"),
    Setting.TOOL: mark("Another tool"),
}


def select(run: Run) -> None:
    st.session_state[_CHOSEN] = run.id


def render(store: RunStore) -> None:
    runs = {run.id: run for run in store.all()}
    st.subheader(t("Saved runs"), anchor=False)
    if not runs:
        note(t("There is no run yet. Each one that you score is kept here."))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = runs[st.selectbox(t("Run"), runs, format_func=lambda n: _title(runs[n]), key=_CHOSEN)]
        with st.popover(t("Delete"), key=f"results-delete-{run.id}"):
            st.button(t("Delete this run for good"), on_click=store.delete, args=(run.id,))
    scores = store.scores(run.id)
    _scores(run, scores)
    _mistakes(run, scores)
    _comparison(store, run, [r for r in runs.values() if r.gold_checksum == run.gold_checksum])


def _title(run: Run) -> str:
    setup = run.setup
    parts = [f"#{run.id}", setup.gold, setup.model, *setup.dictionaries]
    return " · ".join([*parts, f"{run.created_at:%Y-%m-%d %H:%M} UTC"])


def _row_name(score: Score) -> str:
    return score.name if score.setting is Setting.TOOL else label(score.name)


def _choose_score(title: str, scores: Sequence[Score], key: str, index: int = 0) -> Score:
    names = [f"{_row_name(score)} · {t(_SETTINGS[score.setting])}" for score in scores]
    return scores[st.selectbox(title, range(len(scores)), index, names.__getitem__, key=key)]


def _scores(run: Run, scores: Sequence[Score]) -> None:
    measure = choose_measure("own")
    title, first = name_of(measure), scores[0].counts
    rows = [
        [_row_name(s), t(_SETTINGS[s.setting]), *(100 * n for n in s.estimates[measure])]
        for s in scores
        if measure in s.estimates
    ]
    if rows:
        data = pd.DataFrame(rows, columns=["row", "series", "value", "low", "high"])
        description = t("{measure} of each row on your gold", measure=title)
        show_chart(_chart(data, title), _table(scores), name="my-scores", description=description)
    else:
        st.info(t("This gold has no OOV word."))
    is_learned = (s.name not in (*BUILT_IN, UNC) for s in scores if s.setting is not Setting.TOOL)
    note(
        tn(
            "{count:,} sentence and {words:,} words, {oov:,} of them not in {known}.",
            "{count:,} sentences and {words:,} words, {oov:,} of them not in {known}.",
            len(scores[0].by_sentence),
            words=first.gold,
            oov=first.oov,
            known=run.setup.word_list or t("the model's corpora"),
        ),
        t(
            "Model: {model} ({checksum}).",
            model=run.setup.model,
            checksum=run.setup.model_checksum[:8],
        ),
        t("A criterion that was learned from this same gold scores too well on it.")
        if any(is_learned)
        else "",
    )


def _chart(data: pd.DataFrame, title: str) -> alt.LayerChart:
    present = set(data["series"])
    looks = {t(s): (n, False) for n, s in enumerate(_SETTINGS.values()) if t(s) in present}
    fill, stroke, shape = series_channels(looks)
    scale = alt.Scale(zero=False, nice=False, padding=14)
    base = alt.Chart(data).encode(
        alt.Y("row:N", title=None)
        .scale(domain=list(data["row"].unique()), paddingInner=0.4)
        .axis(labelLimit=220, labelOverlap=False),
        alt.YOffset("series:N").scale(domain=list(looks)),
    )
    intervals = base.mark_rule(strokeWidth=1.5).encode(
        alt.X("low:Q", title=title, scale=scale), alt.X2("high:Q"), stroke.legend(None)
    )
    dots = base.mark_point(size=70, opacity=1).encode(
        alt.X("value:Q", title=title, scale=scale).axis(grid=True, tickCount=8),
        fill,
        stroke,
        shape,
        tooltip=[
            alt.Tooltip("row:N", title=t("System")),
            alt.Tooltip("series:N", title=t("Condition")),
            alt.Tooltip("value:Q", title=title, format=".2f"),
            alt.Tooltip("low:Q", title=t("95% from"), format=".2f"),
            alt.Tooltip("high:Q", title=t("95% to"), format=".2f"),
        ],
    )
    height = (18 + 9 * len(looks)) * data["row"].nunique() + 100
    return layered([intervals, dots], height)


def _table(scores: Sequence[Score]) -> pd.DataFrame:
    rows = []
    for score in scores:
        counts = score.counts
        numbers = {t("Precision"): counts.precision, t("Recall"): counts.recall}
        for measure in ("f1", "oov_recall"):
            name = name_of(measure)
            titles = (name, f"{name}: {t('95% from')}", f"{name}: {t('95% to')}")
            numbers |= dict(zip(titles, score.estimates.get(measure, ()), strict=False))
        head = {t("System"): _row_name(score), t("Condition"): t(_SETTINGS[score.setting])}
        rows.append(head | {title: round(100 * (n or 0), 2) for title, n in numbers.items()})
    return pd.DataFrame(rows)


def _mistakes(run: Run, scores: Sequence[Score]) -> None:
    st.subheader(t("Errors by frequency"), anchor=False)
    score = _choose_score(t("Errors of"), scores, f"results-errors-{run.id}")
    if not score.mistakes:
        st.info(t("This row matches the gold everywhere."))
        return
    table = pd.DataFrame(
        {
            t("Occurrences"): mistake.occurrences,
            t("Gold"): " | ".join(mistake.gold),
            t("Output"): " | ".join(mistake.output),
            t("Example"): mistake.example,
        }
        for mistake in score.mistakes
    )
    reference = None if score.setting is Setting.TOOL else score.name
    model = run.setup.model if run.setup.model in state.model_choices() else None
    links = [state.compare_link(m.example, (), reference, model) for m in score.mistakes]
    shown = table.copy()
    shown.insert(3, "link", links)
    link = st.column_config.LinkColumn(t("Grid"), display_text=t("Open in the grid"), width=130)
    st.dataframe(shown, hide_index=True, column_config={"link": link}, alt=t("Errors by frequency"))
    table_downloads(table, stem="my-errors", key="results-errors-download")
    note(t("A run keeps the {count} commonest errors of each row.", count=MOST_MISTAKES))


def _comparison(store: RunStore, run: Run, comparable: Sequence[Run]) -> None:
    st.subheader(t("Is the difference real?"), anchor=False)
    runs = {one.id: one for one in comparable}
    chosen = []
    for side, column in zip("AB", st.columns(2, gap="medium"), strict=True):
        with column:
            key = f"results-side-{side}-{run.id}"
            run_id = st.selectbox(
                t("Run {side}", side=side),
                runs,
                list(runs).index(run.id),
                lambda number: _title(runs[number]),
                key=key,
            )
            title = t("Row {side}", side=side)
            index = int(side == "B" and run_id == run.id)
            chosen.append(_choose_score(title, store.scores(run_id), f"{key}-{run_id}", index))
    if len(chosen[0].by_sentence) < FEWEST_SENTENCES:
        warning = t(
            "With fewer than {count} sentences, the intervals are too narrow to trust.",
            count=FEWEST_SENTENCES,
        )
        st.warning(warning)
    found = compare_scores(*chosen)
    for measure in ("f1", "oov_recall"):
        if difference := found.get(measure):
            value, low, high = (100 * number for number in difference)
            say(
                t(
                    "{measure}, A minus B: {value:+.2f} (95% paired interval {low:+.2f} to "
                    "{high:+.2f}).",
                    measure=name_of(measure),
                    value=value,
                    low=low,
                    high=high,
                ),
                t("{side} is better.", side="A" if value > 0 else "B")
                if difference.excludes_zero
                else t("This gold cannot tell them apart."),
            )
    note(t("Only runs on the same gold can be paired, so only those are offered."))
