"""Candidate terms, each one click from a dictionary."""

from collections.abc import Sequence

import streamlit as st

from cijie.core.comparison.candidates import Candidate, Reason, select_candidates
from cijie.core.comparison.concordance import occurrences
from cijie.core.comparison.tables import candidates_table
from cijie.core.dictionary.entry import Entry, Kind
from cijie.webapp import dictionaries
from cijie.webapp.i18n import mark, t
from cijie.webapp.markdown import escape
from cijie.webapp.state import show_errors
from cijie.webapp.views.corpus import concordance
from cijie.webapp.views.corpus.listing import MOST_SHOWN, choose_line, search_box, spaced
from cijie.webapp.views.corpus.running import AnalysedText

_REASONS = {
    Reason.UNKNOWN: mark("new word"),
    Reason.INCONSISTENT: mark("cut inconsistently"),
    Reason.COMPOUND: mark("compound"),
}
_CLICK, _KIND = "corpus_add_term", "corpus_entry_kind"


def render(run: AnalysedText) -> None:
    if not run.analysis.candidates:
        st.info(t("No candidate terms. A string must occur three times, so try a longer text."))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = search_box("corpus_term_search")
        reason = st.selectbox(
            t("Reason"),
            _REASONS,
            index=None,
            placeholder=t("all"),
            format_func=lambda reason: t(_REASONS[reason]),
            help=t(
                "New word: in no training text, yet kept whole. Cut inconsistently: now one word, "
                "now cut. Compound: nearly always cut, but its parts keep together."
            ),
            key="corpus_reason",
            persist_state="session",
            width=210,
        )
        st.selectbox(
            t("Add as"),
            [Kind.SUGGEST, Kind.FORCE],
            format_func=lambda kind: t(dictionaries.KIND_LABELS[kind]),
            key=_KIND,
            persist_state="session",
            width=140,
        )
    found = select_candidates(run.analysis.candidates, search, reason)
    if not found:
        st.info(t("No candidate fits the search and the reason."))
        return

    shown = found[:MOST_SHOWN]
    active = dictionaries.active_dictionaries()
    is_held = [any(item.term in dictionary for dictionary in active) for item in shown]
    table = candidates_table(shown)
    table["reason"] = [t(_REASONS[item.reason]) for item in shown]
    table["kept_whole"] *= 100
    table["usual_cut"] = table["usual_cut"].map(spaced)
    table.insert(1, "action", [t("✓ Added") if held else t("Add") for held in is_held])
    content = (run.id, search, reason)
    line = choose_line(
        table,
        _columns(shown),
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
            on_click=_add,
            args=[chosen.term],
        )
    spans = occurrences(run.analysis.corpus, chosen.term)
    concordance.render(run, spans, run.analysis.criteria, content=(content, line))
    with st.expander(t("Dictionaries")):
        dictionaries.dictionary_picker()


def _columns(shown: Sequence[Candidate]) -> dict[str, object]:
    number = st.column_config.NumberColumn
    return {
        "term": st.column_config.TextColumn(t("Term")),
        "action": st.column_config.ButtonColumn(
            t("Dictionary"),
            key=_CLICK,
            on_click=lambda: _add(shown[st.session_state[_CLICK].row].term),
        ),
        "frequency": number(t("Frequency"), format="localized"),
        "reason": t("Reason"),
        "kept_whole": number(
            t("Kept whole"), format="%.0f%%", help=t("Over all its places and all the rows.")
        ),
        "usual_cut": t("Otherwise cut as"),
        "training_count": number(t("In the training text"), format="localized"),
    }


def _add(term: str) -> None:
    with show_errors():
        if any(term in dictionary for dictionary in dictionaries.active_dictionaries()):
            st.toast(t("{term} is in a dictionary already.", term=escape(term)))
            return
        dictionaries.add_entry(Entry(term, st.session_state[_KIND]))
        name = dictionaries.target_dictionary().name
        st.toast(t("{term} was added to {name}.", term=escape(term), name=escape(name)))
