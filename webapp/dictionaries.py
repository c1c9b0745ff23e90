"""This visitor's dictionaries: the stored ones, or in the demo a scratch one of her own."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from cijie.core.criteria import label
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.steering.outcomes import Outcome, Verdict
from cijie.db.database import Database, scratch_database
from cijie.db.dictionaries.cache import DictionaryCache
from cijie.db.dictionaries.catalogue import StoredDictionary
from cijie.db.dictionaries.history import Change
from cijie.db.dictionaries.store import DictionaryStore
from cijie.webapp.access import has_access
from cijie.webapp.i18n import mark, t
from cijie.webapp.state import active_model, database, show_errors

SCRATCH_ENTRIES = 500
KIND_LABELS = {Kind.SUGGEST: mark("Suggest"), Kind.FORCE: mark("Force"), Kind.SPLIT: mark("Split")}

_SCRATCH = "scratch_dictionaries"
_TARGET = "target_dictionary"
_OUTCOMES = {
    Verdict.CHANGED: mark("{entry} changed the cut in {rows}."),
    Verdict.AGREED: mark("The model cuts {entry} so anyway in {rows}."),
    Verdict.DECLINED: mark("The suggestion {entry} did not take in {rows}."),
    Verdict.OVERRIDDEN: mark("{entry} is overridden by {rival} in {rows}."),
    Verdict.OTHER_CRITERION: mark("{entry} is for {scope} only, so it did not fire in {rows}."),
    Verdict.INSIDE_UNIT: mark(
        "{entry} did not fire: it would cut a Latin word, a number or an address."
    ),
    Verdict.INVISIBLE_IN_ENTRY: mark(
        "{entry} did not fire: it holds the invisible character {character}."
    ),
    Verdict.INVISIBLE_IN_TEXT: mark(
        "{entry} did not fire: the text has the invisible character {character} inside it."
    ),
    Verdict.ABSENT: mark("{entry} does not occur in this text."),
}


class _Workspace(NamedTuple):
    store: DictionaryStore
    cache: DictionaryCache


def store() -> DictionaryStore:
    return _workspace().store


def active_dictionaries() -> list[Dictionary]:
    return _workspace().cache.active() if _has_any() else []


def in_memory(dictionary_id: int) -> list[Dictionary]:
    """One dictionary, whether it is switched on or not; none if it has just been deleted."""
    return _workspace().cache.select(lambda stored: stored.id == dictionary_id)


def target_dictionary() -> StoredDictionary:
    """Where new entries go: the chosen dictionary, else the first that is on, else a new one."""
    if found := _target_among(store().all()):
        return found
    made = store().ensure(t("My words") if has_access() else t("Scratch"))
    store().switch(made.id, on=True)
    return made


def choose_target(dictionary_id: int) -> None:
    st.session_state[_TARGET] = dictionary_id


def add_entry(entry: Entry) -> Change | None:
    """It replaces an entry for the same string and criteria. None if it was there already."""
    return store().add(target_dictionary().id, entry)


def add_entries(entries: Sequence[Entry]) -> Change | None:
    """Add those that are new, as one change."""
    return store().import_entries(target_dictionary().name, entries).change


def remove_entry(entry: Entry) -> list[Change]:
    """Remove it from every dictionary that is on, so that it stops firing."""
    changes = (store().remove(stored.id, [entry]) for stored in store().all() if stored.active)
    return [change for change in changes if change]


def undo(change_id: int) -> Change:
    return store().undo(change_id)


def dictionary_picker() -> None:
    """Which dictionaries are on, for everyone, and which one takes this visitor's new entries."""
    if not has_access():
        st.caption(t("Your entries go to a scratch dictionary. Only you see it, until you leave."))
        return
    known = store().all()
    if not known:
        st.caption(t("There is no dictionary yet. Your first entry starts one."))
        return
    names = {stored.id: stored.name for stored in known}
    active = [stored.id for stored in known if stored.active]
    # Set on every run, so that the widgets follow what other people switch.
    st.session_state["dictionaries_on"] = active
    st.multiselect(
        t("Dictionaries in use"),
        list(names),
        format_func=names.__getitem__,
        key="dictionaries_on",
        placeholder=t("None"),
        on_change=_switch,
        args=(active,),
    )
    if len(active) > 1 and (target := _target_among(known)):
        st.session_state["dictionary_target_choice"] = target.id
        st.selectbox(
            t("New entries go to"),
            active,
            format_func=names.__getitem__,
            key="dictionary_target_choice",
            on_change=lambda: choose_target(st.session_state["dictionary_target_choice"]),
        )


def describe_outcome(outcome: Outcome) -> str:
    """One sentence of plain text."""
    is_everywhere = set(outcome.criteria) >= set(active_model().criteria)
    return t(
        _OUTCOMES[outcome.verdict],
        entry=outcome.entry.text,
        rows=t("all rows") if is_everywhere else ", ".join(map(label, outcome.criteria)),
        scope=", ".join(map(label, sorted(outcome.entry.criteria))),
        rival=outcome.rival.text if outcome.rival else "",
        character=outcome.character,
    )


def _switch(shown_as_on: list[int]) -> None:
    # Only the difference is written: someone else may have switched another meanwhile.
    wanted = set(st.session_state["dictionaries_on"])
    with show_errors():
        for dictionary_id in wanted.symmetric_difference(shown_as_on):
            store().switch(dictionary_id, on=dictionary_id in wanted)


def _target_among(known: Sequence[StoredDictionary]) -> StoredDictionary | None:
    active = {stored.id: stored for stored in known if stored.active}
    return active.get(st.session_state.get(_TARGET, 0)) or next(iter(active.values()), None)


def _has_any() -> bool:
    """A demo visitor who only looks is spared a scratch database."""
    return has_access() or _SCRATCH in st.session_state


def _workspace() -> _Workspace:
    if has_access():
        return _shared_workspace(database())
    if _SCRATCH not in st.session_state:
        scratch = scratch_database()
        limited = DictionaryStore(scratch, most_entries=SCRATCH_ENTRIES)
        st.session_state[_SCRATCH] = _Workspace(limited, DictionaryCache(scratch))
    workspace: _Workspace = st.session_state[_SCRATCH]
    return workspace


@st.cache_resource(show_spinner=False, hash_funcs={Database: id})
def _shared_workspace(shared: Database) -> _Workspace:
    return _Workspace(DictionaryStore(shared), DictionaryCache(shared))
