"""Entries made in the grid, and what each dictionary entry did to the sentence."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cijie.core.dictionary.entry import Entry, Kind, make_entry
from cijie.core.dictionary.index import Dictionary
from cijie.core.errors import CijieError
from cijie.core.steering.outcomes import Outcome, Verdict, explain, look_up
from cijie.webapp.dictionaries import KIND_LABELS, add_entry, describe_outcome, remove_entry, undo
from cijie.webapp.i18n import error_text, t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.views.compare.rows import SteeredRows

_MOST_SHOWN = 6
_MOST_LISTED = 60
_LAST_ADDED, _FAILURE = "compare_last_added", "compare_entry_failure"


def add_from_grid(text: str, kind: str, criteria: Sequence[str]) -> None:
    with _keeping_failure():
        _add(make_entry(text, Kind(kind), criteria))


def show_effects(
    dictionaries: Sequence[Dictionary], cuts: SteeredRows, notice: DeltaGenerator, model: str
) -> None:
    """The entry that was just added goes in `notice`, which stays in sight beside a tall grid."""
    outcomes = _merged(explain(dictionaries, cuts.rows, cuts.plain))
    last, _ = st.session_state.get(_LAST_ADDED, (None, None))
    with notice:
        if failure := st.session_state.pop(_FAILURE, None):
            st.error(escape(failure))
        elif last in outcomes:
            _show_entry(last, outcomes.pop(last), "effect")
    ranked = sorted(outcomes, key=lambda entry: _is_idle(outcomes[entry]))
    if not ranked:
        return
    st.subheader(t("What your dictionary did with {model}", model=escape(model)), anchor=False)
    for entry in ranked[:_MOST_SHOWN]:
        _show_entry(entry, outcomes[entry], "effect")
    if rest := ranked[_MOST_SHOWN:]:
        title = tn("{count} more entry occurs", "{count} more entries occur", len(rest))
        more = st.expander(title, key="compare_more_entries", on_change="rerun")
        with more:
            for entry in rest[:_MOST_LISTED] if more.open else []:
                _show_entry(entry, outcomes[entry], "effect")
            if len(rest) > _MOST_LISTED:
                st.caption(t("Only the first {count} are listed.", count=_MOST_LISTED))


def show_look_up(dictionaries: Sequence[Dictionary], cuts: SteeredRows) -> None:
    word = st.text_input(t("A word from your dictionary"), key="compare_look_up", width=360)
    if not word.strip():
        return
    outcomes = _merged(look_up(dictionaries, word, cuts.rows, cuts.plain))
    for entry, found in outcomes.items():
        _show_entry(entry, found, "look_up")
    if not outcomes:
        st.write(t("No dictionary that is switched on has {word}.", word=escape(word)))


def _merged(outcomes: Sequence[Outcome]) -> dict[Entry, list[Outcome]]:
    by_entry: dict[Entry, list[Outcome]] = {}
    for outcome in outcomes:
        by_entry.setdefault(outcome.entry, []).append(outcome)
    return by_entry


def _is_idle(outcomes: Sequence[Outcome]) -> bool:
    return all(outcome.verdict is Verdict.AGREED for outcome in outcomes)


def _show_entry(entry: Entry, outcomes: Sequence[Outcome], place: str) -> None:
    key = f"{place}_{entry.kind}_{sorted(entry.criteria)}_{entry.text}"
    last, change = st.session_state.get(_LAST_ADDED, (None, None))
    sentences = " ".join(dict.fromkeys(map(describe_outcome, outcomes)))
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = t(KIND_LABELS[entry.kind])
        st.markdown(f":gray-badge[{kind}] {escape(sentences)}")
        if any(outcome.verdict is Verdict.DECLINED for outcome in outcomes):
            forced = replace(entry, kind=Kind.FORCE)
            st.button(t("Force it"), f"force_{key}", on_click=_add, args=[forced], size="small")
        if entry == last and change:
            st.button(t("Undo"), f"undo_{key}", on_click=_undo, args=[change], size="small")
        else:
            st.button(t("Remove"), f"remove_{key}", on_click=_remove, args=[entry], size="small")


@contextmanager
def _keeping_failure() -> Iterator[None]:
    """A callback runs before the page is drawn, so its error waits to be shown by the grid."""
    try:
        yield
    except CijieError as error:
        st.session_state[_FAILURE] = error_text(error)


@_keeping_failure()
def _add(entry: Entry) -> None:
    change = add_entry(entry)
    st.session_state[_LAST_ADDED] = (entry, change.id if change else None)


@_keeping_failure()
def _remove(entry: Entry) -> None:
    remove_entry(entry)


@_keeping_failure()
def _undo(change: int) -> None:
    st.session_state.pop(_LAST_ADDED, None)
    undo(change)
