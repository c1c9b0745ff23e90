"""The Compare page: one text, every criterion, column by column."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from cijie.core.comparison.beside import put_beside
from cijie.core.criteria import UNC
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine, Rows
from cijie.core.formats.provenance import Provenance
from cijie.core.grid.figure import GridFigure, describe
from cijie.core.grid.view import Comparison
from cijie.core.models.loading import OPEN_MODEL
from cijie.core.nesting.extremes import EXTREMES
from cijie.webapp import state
from cijie.webapp.address import holding
from cijie.webapp.components.grid.component import show_grid
from cijie.webapp.components.text_changes import show_changes, show_closest
from cijie.webapp.dictionaries import dictionary_picker, entry_adder
from cijie.webapp.i18n import t, translator
from cijie.webapp.markdown import escape
from cijie.webapp.notices import show_errors
from cijie.webapp.views.compare import adding, cards, controls, entries, open_rows, settings
from cijie.webapp.views.compare.cutting import cut
from cijie.webapp.views.compare.lineup import Lineup
from cijie.webapp.views.compare.model_status import show_model_status
from cijie.webapp.views.compare.rows import grid_content
from cijie.webapp.views.compare.settings import LONGEST_TEXT, Settings
from cijie.workbench.dictionaries import in_memory


def render() -> None:
    chosen = settings.current()
    st.title(t("Where does a word end?"), anchor=False)
    controls.sentence_box(chosen)
    controls.gallery(chosen)
    with st.container():
        show_model_status(wants_open_rows=bool(chosen.open_rows))
    with st.container():
        if len(chosen.text) > LONGEST_TEXT:
            st.warning(
                t(
                    "This text has {count:,} characters, and the grid shows up to {limit:,}. "
                    "Shorten it, or load it on the Corpus page, which takes whole files.",
                    count=len(chosen.text),
                    limit=LONGEST_TEXT,
                )
            )
        elif not chosen.text.strip():
            st.info(t("Type a Chinese sentence above and press Enter, or pick an example."))
        else:
            _show_comparison(chosen)
    about = st.expander(t("The criteria"), key="compare_cards", on_change="rerun")
    if about.open:
        with about:
            criteria = state.active_model().criteria
            cards.show_cards([*criteria, *open_rows.offered(criteria)])


def _show_comparison(chosen: Settings) -> None:
    lineup = Lineup.of(chosen)
    model, reference = lineup.model, lineup.reference
    bar = st.container(horizontal=True, vertical_alignment="center", key="grid_bar")
    summary = bar.container(width="stretch")
    # The controls come before the cutting, so that a long wait can be escaped through them.
    tools = bar.container(horizontal=True, vertical_alignment="center", width="content")
    with tools:
        _show_controls(chosen, lineup)

    dictionaries: Sequence[Dictionary] = ()
    add: entries.Adder | None = None
    with st.container():
        with show_errors():
            add, dictionaries = entry_adder(), in_memory(state.workspace())
        engines = {name: Engine(one, dictionaries) for name, one in lineup.models.items()}
        by_model = {n: cut(chosen.text, engines[n], lineup.shown) for n in lineup.compared}
        rows = by_model[model]
        if lineup.open_shown:
            rows = rows.followed_by(cut(chosen.text, engines[OPEN_MODEL], lineup.open_shown))
        beside = put_beside(rows.rows, lineup.added)
    drawn = by_model | {model: rows.with_rows(beside.rows)}
    figure = describe(Comparison(drawn, reference, chosen.fold, beside.notes), translator())
    made_by = [engine.provenance for engine in engines.values()]
    summary.markdown(figure.headline)
    with st.container():
        if figure.warning:
            st.warning(escape(figure.warning))
            open_rows.offer_other_varieties(lineup.open_available, lineup.open_shown)
    with tools:
        _show_export(figure, made_by)
    lexicons = [one.lexicon for one in lineup.models.values()]
    show_grid(
        grid_content(figure, lexicons),
        key="grid",
        on_reference=lambda name: settings.change(reference="" if name == reference else name),
        on_entry=partial(entries.add_from_grid, add),
    )
    notice = st.container(key="entry_notice")
    with st.container():
        show_closest(beside.closest)
        for name, changes in beside.changes.items():
            show_changes(name, changes)
        if not lineup.is_paired:
            adding.show_left_out(chosen, lineup.added)
        _say_what_rows_are(lineup)
    _show_nesting(chosen, drawn[model].rows, made_by)
    with st.container():
        entries.show_effects(dictionaries, by_model[model], notice, model)
    if dictionaries:
        with st.expander(t("Why did an entry not fire?")):
            entries.show_look_up(dictionaries, by_model[model])


def _show_controls(chosen: Settings, lineup: Lineup) -> None:
    controls.fold_switch(chosen)
    if lineup.other:
        controls.against_switch(chosen, lineup.other)
    controls.model_picker()
    with st.popover(t("Rows"), type="tertiary"):
        controls.criteria_picker(lineup.available, lineup.shown)
        if not lineup.is_paired:
            open_rows.picker(lineup.open_available, lineup.open_shown)
            controls.reference_picker(lineup.names, lineup.reference)
    if not lineup.is_paired:
        adding.row_adder(chosen, [*lineup.available, *lineup.open_available])
    with st.popover(t("Dictionaries"), type="tertiary"), show_errors():
        dictionary_picker()


def _show_nesting(chosen: Settings, rows: Rows, made_by: Sequence[Provenance]) -> None:
    key = holding("compare_tree", chosen.tree)
    section = st.expander(
        t("How the words nest"),
        key=key,
        on_change=lambda: settings.change(tree=st.session_state[key]),
    )
    if section.open:
        from cijie.webapp.views.compare.tree import show_trees  # it loads the file writers

        with section:
            show_trees({n: row for n, row in rows.items() if n not in EXTREMES}, made_by)


def _say_what_rows_are(lineup: Lineup) -> None:
    about = t(
        "Each row is the output of the {model} model imitating a corpus, not that standard's "
        "own ruling. Point at a word for its grade and why; select characters to suggest, force "
        "or split them.",
        model=" / ".join(f"**{escape(name)}**" for name in lineup.compared),
    )
    manifest = lineup.models[lineup.model].manifest
    about += " " + manifest.terms.describe(translator())
    if lineup.open_shown:
        names = ", ".join(lineup.open_shown)
        about += " " + t("{names}: from the open model, under CC BY-SA 4.0.", names=names)
    trained = (*manifest.criteria, UNC)
    if own := ", ".join(name for name in lineup.shown if name not in trained):
        about += " " + t(
            "Your own criteria ({names}) come from your gold and the model that each was "
            "built on, whichever model is chosen.",
            names=escape(own),
        )
    st.caption(about)


def _show_export(figure: GridFigure, made_by: Sequence[Provenance]) -> None:
    export = st.popover(t("Export"), type="tertiary", key="compare_export", on_change="rerun")
    if not export.open:
        return
    from cijie.webapp.components.downloads import (
        grid_downloads,  # it loads Word's and Excel's writers
    )

    with export:
        grid_downloads(figure, made_by, key="compare_export")
