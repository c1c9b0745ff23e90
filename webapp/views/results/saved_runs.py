"""A saved run: its scores, its commonest mistakes, and a paired comparison with any other."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from cijie.core.criteria import BUILT_IN, UNC, label
from cijie.core.scoring.bootstrap import FEWEST_SENTENCES
from cijie.core.scoring.scorecard import MOST_MISTAKES, Score, Setting, compare_scores
from cijie.webapp import state
from cijie.webapp.address import go, pick_stored
from cijie.webapp.charts import interval_plot, show_chart
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.components.prompts import confirm
from cijie.webapp.components.sharing import sharing_switch
from cijie.webapp.components.text_changes import show_changes, show_closest
from cijie.webapp.i18n import mark, t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.state import workspace
from cijie.webapp.views.results.wording import choose_measure, name_of, note, say
from cijie.workbench import runs
from cijie.workbench.runs import Run

_SETTINGS = {
    Setting.PLAIN: mark("No dictionary"),
    Setting.DICTIONARIES: mark("With my dictionaries"),
    Setting.TOOL: mark("Another tool"),
}


def render() -> None:
    saved = {str(run.id): run for run in runs.listed(workspace())}
    st.subheader(t("Saved runs"), anchor=False)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    titles = {
        number: workspace().person.label(_title(run), run.ownership)
        for number, run in saved.items()
    }
    run = saved.get(pick_stored(row, t("Run"), titles, "run") or "")
    if not saved:
        note(t("There is no run yet. Each one that you score is kept here."))
    if run is None:
        return

    def delete() -> None:
        runs.delete(workspace(), run.id)
        go(run=None)

    with row:
        sharing_switch(f"run-{run.id}", run.ownership, partial(runs.share, workspace(), run.id))
    if workspace().person.manages(run.ownership) and row.button(t("Delete")):
        confirm(t("Delete for good?"), escape(_title(run)), t("Delete this run for good"), delete)
    scores = runs.scores(workspace(), run.id)
    _scores(run, scores)
    _mistakes(run, scores)
    _comparison(run, [one for one in saved.values() if one.gold_checksum == run.gold_checksum])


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
    measure = choose_measure()
    title, first = name_of(measure), max((s.counts for s in scores), key=lambda c: c.gold)
    rows = [
        [_row_name(s), t(_SETTINGS[s.setting]), *(100 * n for n in s.estimates[measure])]
        for s in scores
        if measure in s.estimates
    ]
    if rows:
        chart = interval_plot(rows, list(map(t, _SETTINGS.values())), title)
        description = t("{measure} of each row on your gold", measure=title)
        show_chart(chart, _table(scores), name="my-scores", description=description)
    else:
        st.info(t("This gold has no OOV word."))
    show_closest({score.name: score.closest for score in scores if score.closest})
    for score in scores:
        show_changes(score.name, score.changes)
        if lost := first.gold - score.counts.gold:
            note(
                t(
                    "Gold words left out for {name}, whose text differs there: {count:,}.",
                    name=score.name,
                    count=lost,
                )
            )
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


def _comparison(run: Run, comparable: Sequence[Run]) -> None:
    st.subheader(t("Is the difference real?"), anchor=False)
    by_id = {one.id: one for one in comparable}
    chosen = []
    for side, column in zip("AB", st.columns(2, gap="medium"), strict=True):
        with column:
            key = f"results-side-{side}-{run.id}"
            run_id = st.selectbox(
                t("Run {side}", side=side),
                by_id,
                list(by_id).index(run.id),
                lambda number: _title(by_id[number]),
                key=key,
            )
            title = t("Row {side}", side=side)
            index = int(side == "B" and run_id == run.id)
            chosen.append(
                _choose_score(title, runs.scores(workspace(), run_id), f"{key}-{run_id}", index)
            )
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
