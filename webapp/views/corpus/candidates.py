"""Candidate terms, each one click from a dictionary."""

from collections.abc import Callable

import streamlit as st

from cijie.core.comparison.candidates import Reason, select_candidates
from cijie.core.comparison.concordance import occurrences
from cijie.core.comparison.tables import candidates_table
from cijie.core.dictionary.entry import Entry, Kind
from cijie.webapp import dictionaries
from cijie.webapp.address import choose
from cijie.webapp.components.headings import REASON_LABELS
from cijie.webapp.i18n import t, titles
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors, notify
from cijie.webapp.state import workspace
from cijie.webapp.views.corpus import concordance
from cijie.webapp.views.corpus.listing import MOST_SHOWN, choose_line, search_box, spaced
from cijie.workbench.analyses import AnalysedText
from cijie.workbench.dictionaries import in_memory

_CLICK = "corpus_add_term"


def render(run: AnalysedText) -> None:
    if not run.analysis.candidates:
        st.info(t("No candidate terms. A string must occur three times, so try a longer text."))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = search_box("corpus_term_search")
        about = t(
            "New word: in no training text, yet kept whole. Cut inconsistently: now one word, "
            "now cut. Compound: nearly always cut, but its parts keep together."
        )
        reasons = {"": t("all"), **titles(REASON_LABELS)}
        reason = choose(st.selectbox, t("Reason"), reasons, "reason", help=about, width=210)
        kinds = {kind: t(dictionaries.KIND_LABELS[kind]) for kind in (Kind.SUGGEST, Kind.FORCE)}
        kind = choose(st.selectbox, t("Add as"), kinds, "add_as", width=140)
    found = select_candidates(run.analysis.candidates, search, Reason(reason) if reason else None)
    if not found:
        st.info(t("No candidate fits the search and the reason."))
        return

    shown = found[:MOST_SHOWN]
    active, add_entry = in_memory(workspace()), dictionaries.entry_adder()
    is_held = [any(item.term in dictionary for dictionary in active) for item in shown]

    @noticing_errors()
    def add(line: int) -> None:
        term = shown[line].term
        if not is_held[line] and (change := add_entry(Entry(term, kind))):
            added = t("{term} was added to {name}.", term=term, name=change.dictionary)
            notify(added, dictionaries.way_back(change))

    table = candidates_table(shown)
    table["reason"] = [t(REASON_LABELS[item.reason]) for item in shown]
    table["kept_whole"] *= 100
    table["usual_cut"] = table["usual_cut"].map(spaced)
    table.insert(1, "action", [t("✓ Added") if held else t("Add") for held in is_held])
    content = (run.id, search, reason)
    line = choose_line(
        table,
        _columns(add),
        total=len(found),
        whole=lambda: candidates_table(found),
        stem="candidates",
        content=content,
        description=t("Candidate terms, the most frequent first"),
    )
    chosen = shown[line]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(escape(chosen.term), anchor=False, width="content")
        st.button(
            t("In a dictionary") if is_held[line] else t("Add to the dictionary"),
            disabled=is_held[line],
            on_click=add,
            args=[line],
        )
    spans = occurrences(run.corpus, chosen.term)
    concordance.render(run, spans, run.analysis.criteria, content=(content, line))
    with st.expander(t("Dictionaries")):
        dictionaries.dictionary_picker()


def _columns(add: Callable[[int], None]) -> dict[str, object]:
    number = st.column_config.NumberColumn
    return {
        "term": st.column_config.TextColumn(t("Term")),
        "action": st.column_config.ButtonColumn(
            t("Dictionary"),
            key=_CLICK,
            on_click=lambda: add(st.session_state[_CLICK].row),
        ),
        "frequency": number(t("Frequency"), format="localized"),
        "reason": t("Reason"),
        "kept_whole": number(
            t("Kept whole"), format="%.0f%%", help=t("Over all its places and all the rows.")
        ),
        "usual_cut": t("Otherwise cut as"),
        "training_count": number(t("In the training text"), format="localized"),
    }
