"""The Compare page: one text, every criterion, column by column."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import streamlit as st

from cijie.core.comparison.beside import put_beside
from cijie.core.criteria import UNC, resolve
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine, Rows
from cijie.core.errors import CijieError
from cijie.core.grid.figure import GridFigure, describe
from cijie.core.grid.view import Comparison
from cijie.core.nesting.extremes import EXTREMES
from cijie.core.outside.added import AddedRows
from cijie.webapp import state
from cijie.webapp.address import holding
from cijie.webapp.components.grid.component import show_grid
from cijie.webapp.components.text_changes import show_changes, show_closest
from cijie.webapp.dictionaries import dictionary_picker, entry_adder
from cijie.webapp.i18n import t, translator
from cijie.webapp.markdown import escape
from cijie.webapp.notices import show_errors
from cijie.webapp.views.compare import adding, cards, controls, entries, settings
from cijie.webapp.views.compare.cutting import cut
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
        show_model_status()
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
            cards.show_cards(state.active_model().criteria)


def _show_comparison(chosen: Settings) -> None:
    model = state.active_model_name()
    others = [name for name in state.model_choices() if name != model]
    other = chosen.against if chosen.against in others else next(reversed(others), "")
    models = [model, other] if other and chosen.against in (model, other) else [model]
    offered = [state.active_model(name).criteria for name in models]
    available = [name for name in offered[0] if name in offered[-1]]
    shown = _known(chosen.criteria, available) or available
    # Two models are compared row by row, and an added row has no twin.
    added = adding.added_rows(chosen, available) if len(models) == 1 else AddedRows()
    names = [*shown, *added.names]
    reference = next(iter(_known([chosen.reference], names)), "") if len(models) == 1 else ""

    bar = st.container(horizontal=True, vertical_alignment="center", key="grid_bar")
    summary = bar.container(width="stretch")
    # The controls come before the cutting, so that a long wait can be escaped through them.
    tools = bar.container(horizontal=True, vertical_alignment="center", width="content")
    with tools:
        controls.fold_switch(chosen)
        if other:
            controls.against_switch(chosen, other)
        controls.model_picker()
        with st.popover(t("Rows"), type="tertiary"):
            controls.criteria_picker(available, shown)
            if len(models) == 1:
                controls.reference_picker(names, reference)
        if len(models) == 1:
            adding.row_adder(chosen, available)
        with st.popover(t("Dictionaries"), type="tertiary"), show_errors():
            dictionary_picker()

    dictionaries: Sequence[Dictionary] = ()
    add: entries.Adder | None = None
    with st.container():
        with show_errors():
            add, dictionaries = entry_adder(), in_memory(state.workspace())
        by_model = {name: cut(chosen.text, name, shown, dictionaries) for name in models}
        beside = put_beside(by_model[model].rows, added)
    drawn = by_model | {model: by_model[model].with_rows(beside.rows)}
    figure = describe(Comparison(drawn, reference, chosen.fold, beside.notes), translator())
    summary.markdown(figure.headline)
    with st.container():
        if figure.warning:
            st.warning(escape(figure.warning))
    with tools:
        _show_export(figure, models, dictionaries)
    show_grid(
        grid_content(figure, state.active_model().lexicon),
        key="grid",
        on_reference=lambda name: settings.change(reference="" if name == reference else name),
        on_entry=partial(entries.add_from_grid, add),
    )
    notice = st.container(key="entry_notice")
    with st.container():
        show_closest(beside.closest)
        for name, changes in beside.changes.items():
            show_changes(name, changes)
        if len(models) == 1:
            adding.show_left_out(chosen, added)
        _say_what_rows_are(models, shown)
    _show_nesting(chosen, drawn[model].rows, Engine(state.active_model(), dictionaries))
    with st.container():
        entries.show_effects(dictionaries, by_model[model], notice, model)
    if dictionaries:
        with st.expander(t("Why did an entry not fire?")):
            entries.show_look_up(dictionaries, by_model[model])


def _show_nesting(chosen: Settings, rows: Rows, engine: Engine) -> None:
    key = holding("compare_tree", chosen.tree)
    section = st.expander(
        t("How the words nest"),
        key=key,
        on_change=lambda: settings.change(tree=st.session_state[key]),
    )
    if section.open:
        from cijie.webapp.views.compare.tree import show_trees  # it loads the file writers

        with section:
            show_trees(
                {n: row for n, row in rows.items() if n not in EXTREMES}, [engine.provenance]
            )


def _say_what_rows_are(models: Sequence[str], shown: Sequence[str]) -> None:
    about = t(
        "Each row is the output of the {model} model imitating a corpus, not that standard's "
        "own ruling. Point at a word for its grade and why; select characters to suggest, force "
        "or split them. The weights are for non-commercial research only.",
        model=" / ".join(f"**{escape(name)}**" for name in models),
    )
    trained = (*state.active_model().manifest.criteria, UNC)
    if own := ", ".join(name for name in shown if name not in trained):
        about += " " + t(
            "Your own criteria ({names}) come from your gold and the model that each was "
            "built on, whichever model is chosen.",
            names=escape(own),
        )
    st.caption(about)


def _known(names: Sequence[str], available: Sequence[str]) -> list[str]:
    """A link may name a criterion that this server or this visitor does not have."""
    found: set[str] = set()
    for name in names:
        with suppress(CijieError):
            found.update(resolve(name, available))
    return [name for name in available if name in found]


def _show_export(
    figure: GridFigure, models: Sequence[str], dictionaries: Sequence[Dictionary]
) -> None:
    export = st.popover(t("Export"), type="tertiary", key="compare_export", on_change="rerun")
    if not export.open:
        return
    from cijie.webapp.components.downloads import (
        grid_downloads,  # it loads Word's and Excel's writers
    )

    made_by = [Engine(state.active_model(name), dictionaries).provenance for name in models]
    with export:
        grid_downloads(figure, made_by, key="compare_export")
