"""Entries made in the grid, and what each dictionary entry did to the sentence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cijie.core.dictionary.entry import Entry, Identity, Kind, make_entry
from cijie.core.dictionary.index import Dictionary
from cijie.core.grid.view import SteeredRows
from cijie.core.steering.outcomes import Outcome, Verdict, explain, look_up
from cijie.webapp.dictionaries import KIND_LABELS, announce, describe_outcome, entry_adder
from cijie.webapp.i18n import t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors, retract_notice, show_notice
from cijie.webapp.state import workspace
from cijie.workbench import entries
from cijie.workbench.dictionaries import Change, StoredDictionary, undo

Adder = Callable[[Entry], Change | None]
_Holders = Mapping[Identity, Mapping[StoredDictionary, Entry]]

_MOST_SHOWN = 6
_MOST_LISTED = 60
_LAST_ADDED = "compare_last_added"


@noticing_errors()
def add_from_grid(add: Adder | None, text: str, kind: str, criteria: Sequence[str]) -> None:
    _add(add or entry_adder(), make_entry(text, Kind(kind), criteria))


def show_effects(
    dictionaries: Sequence[Dictionary], cuts: SteeredRows, notice: DeltaGenerator, model: str
) -> None:
    """The entry that was just added goes in `notice`, which stays in sight beside a tall grid."""
    outcomes = _merged(explain(dictionaries, cuts.rows, cuts.plain))
    last, _ = st.session_state.get(_LAST_ADDED, (None, None))
    ranked = sorted(outcomes, key=lambda entry: (entry != last, _is_idle(outcomes[entry])))
    held = entries.holders(workspace(), ranked[: _MOST_SHOWN + _MOST_LISTED + 1]) if ranked else {}
    with notice:
        show_notice()
        if last in outcomes:
            _show_entry(ranked.pop(0), outcomes[last], held, "effect")
    if not ranked:
        return
    st.subheader(t("What your dictionary did with {model}", model=escape(model)), anchor=False)
    for entry in ranked[:_MOST_SHOWN]:
        _show_entry(entry, outcomes[entry], held, "effect")
    if rest := ranked[_MOST_SHOWN:]:
        title = tn("{count} more entry occurs", "{count} more entries occur", len(rest))
        more = st.expander(title, key="compare_more_entries", on_change="rerun")
        with more:
            for entry in rest[:_MOST_LISTED] if more.open else []:
                _show_entry(entry, outcomes[entry], held, "effect")
            if len(rest) > _MOST_LISTED:
                st.caption(t("Only the first {count} are listed.", count=_MOST_LISTED))


def show_look_up(dictionaries: Sequence[Dictionary], cuts: SteeredRows) -> None:
    word = st.text_input(t("A word from your dictionary"), key="compare_look_up", width=360)
    if not word.strip():
        return
    outcomes = _merged(look_up(dictionaries, word, cuts.rows, cuts.plain))
    for entry, found in outcomes.items():
        _show_entry(entry, found, entries.holders(workspace(), [entry]), "look_up")
    if not outcomes:
        st.write(t("No dictionary that is switched on has {word}.", word=escape(word)))


def _merged(outcomes: Sequence[Outcome]) -> dict[Entry, list[Outcome]]:
    by_entry: dict[Entry, list[Outcome]] = {}
    for outcome in outcomes:
        by_entry.setdefault(outcome.entry, []).append(outcome)
    return by_entry


def _is_idle(outcomes: Sequence[Outcome]) -> bool:
    return all(outcome.verdict is Verdict.AGREED for outcome in outcomes)


def _show_entry(entry: Entry, outcomes: Sequence[Outcome], held: _Holders, place: str) -> None:
    key = f"{place}_{entry.kind}_{sorted(entry.criteria)}_{entry.text}"
    last, change = st.session_state.get(_LAST_ADDED, (None, None))
    sentences = " ".join(dict.fromkeys(map(describe_outcome, outcomes)))
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = t(KIND_LABELS[entry.kind])
        st.markdown(f":gray-badge[{kind}] {escape(sentences)}")
        if any(outcome.verdict is Verdict.DECLINED for outcome in outcomes):
            forced = replace(entry, kind=Kind.FORCE)
            force = partial(_add, entry_adder(), forced)
            st.button(t("Force it"), f"force_{key}", on_click=force, size="small")
        if entry == last and change:
            st.caption(t("Added to {name}", name=escape(change.dictionary)), width="content")
            st.button(t("Undo"), f"undo_{key}", on_click=_undo, args=[change], size="small")
            return
        holders = held.get(entry.identity, {})
        for stored, whole in holders.items():
            label = t("Remove from {name}", name=escape(stored.name))
            remove = partial(_remove, stored, whole)
            st.button(label, f"remove_{stored.id}_{key}", on_click=remove, size="small")


@noticing_errors()
def _add(add: Adder, entry: Entry) -> None:
    st.session_state[_LAST_ADDED] = (entry, add(entry))
    retract_notice()


@noticing_errors()
def _remove(stored: StoredDictionary, entry: Entry) -> None:
    announce(entries.remove(workspace(), stored.id, [entry]))


@noticing_errors()
def _undo(change: Change) -> None:
    st.session_state.pop(_LAST_ADDED, None)
    undo(workspace(), change.id)
