"""What several pages show of dictionaries: which are on, what changed, and what an entry did."""

from collections.abc import Callable, Iterable

import streamlit as st

from cijie.core.criteria import label
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.errors import CijieError
from cijie.core.steering.outcomes import Outcome, Verdict
from cijie.webapp.address import go, pick_stored, place
from cijie.webapp.i18n import mark, t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors, notify
from cijie.webapp.state import active_model, workspace
from cijie.workbench import dictionaries, entries
from cijie.workbench.dictionaries import Action, Change, StoredDictionary

KIND_LABELS = {Kind.SUGGEST: mark("Suggest"), Kind.FORCE: mark("Force"), Kind.SPLIT: mark("Split")}

_TARGET, _SWITCHINGS = "add_to", "dictionary_switchings"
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
_DESCRIPTIONS = {
    Action.CREATE: mark("Created {subject}"),
    Action.COPY: mark("Copied from {subject}"),
    Action.RENAME: mark("Renamed {subject}"),
    Action.DELETE: mark("Deleted {subject}"),
    Action.SWITCH_ON: mark("Switched on"),
    Action.SWITCH_OFF: mark("Switched off"),
    Action.SHARE: mark("Shared"),
    Action.MAKE_PRIVATE: mark("Made private"),
    Action.ADD: mark("Added {subject}"),
    Action.EDIT: mark("Edited {subject}"),
    Action.REMOVE: mark("Removed {subject}"),
    Action.IMPORT: mark("Imported {subject}"),
    Action.UNDO: mark("Undid change {number}"),
}


def title_of(stored: StoredDictionary) -> str:
    return workspace().person.label(stored.name, stored.ownership)


def describe_change(change: Change) -> str:
    return t(_DESCRIPTIONS[change.action], subject=change.subject, number=change.undoes)


def way_back(change: Change) -> tuple[str, Callable[[], None]]:
    @noticing_errors()
    def undo() -> None:
        announce(dictionaries.undo(workspace(), change.id))
        if all(stored.id != change.dictionary_id for stored in dictionaries.listed(workspace())):
            _let_go(change.dictionary_id, "dictionary")

    return t("Redo") if change.takes_back else t("Undo"), undo


def announce(change: Change | None) -> Change | None:
    if change:
        notify(f"{change.dictionary} · {describe_change(change)}", way_back(change))
    return change


def entry_adder() -> Callable[[Entry], Change | None]:
    """Adds to the dictionary that takes her new entries, as this run of the page finds it."""
    in_use = {str(d.id): d for d in dictionaries.listed(workspace()) if d.active}
    asked = place().get(_TARGET) if workspace().may() else None
    name = t("My words") if workspace().may() else t("Scratch")

    def add(entry: Entry) -> Change | None:
        if in_use and asked and asked not in in_use:
            raise CijieError(
                "The dictionary that took your new entries is no longer in use, so nothing was "
                "added. Choose another under Dictionaries."
            )
        target = in_use.get(asked or "") or _her_own(in_use.values())
        return entries.add_in_use(workspace(), target, entry, name)

    return add


def in_use_switch(stored: StoredDictionary, label: str) -> None:
    """Each switching has a widget of its own, since Streamlit may send an old value again."""

    @noticing_errors()
    def switch() -> None:
        announce(dictionaries.switch(workspace(), stored.id, on=not stored.active))
        st.session_state[_SWITCHINGS] = switchings + 1
        _let_go(stored.id, _TARGET)

    switchings = st.session_state.get(_SWITCHINGS, 0)
    about = (
        t("Every dictionary in use applies on all pages, for you alone.")
        if workspace().person.account
        else t("Every dictionary in use applies on all pages, for everyone.")
    )
    key = f"in-use-{stored.id}-{stored.revision}-{stored.active}-{switchings}"
    st.toggle(label, stored.active, key, about, switch)


def dictionary_picker() -> None:
    """Which dictionaries are on, and which one takes this visitor's new entries."""
    if not workspace().may():
        st.caption(t("Your entries go to a scratch dictionary. Only you see it, until you leave."))
        return
    known = dictionaries.listed(workspace())
    if not known:
        st.caption(t("There is no dictionary yet. Your first entry starts one."))
    for stored in known:
        in_use_switch(stored, escape(title_of(stored)))
    in_use = [stored for stored in known if stored.active]
    own = _her_own(in_use)
    names = {str(d.id): title_of(d) for d in sorted(in_use, key=lambda stored: stored != own)}
    if not names:
        go(**{_TARGET: None})
    elif len(names) > 1 or not own or place().get(_TARGET, *names) not in names:
        options = {} if own else {"placeholder": t("A new dictionary of my own")}
        pick_stored(
            st.container(), t("New entries go to"), names, _TARGET, or_nobody=not own, **options
        )


def _her_own(in_use: Iterable[StoredDictionary]) -> StoredDictionary | None:
    """Unasked, no entry goes to another's dictionary, where it would change others' cuts."""
    return next((stored for stored in in_use if workspace().person.owns(stored.ownership)), None)


def _let_go(dictionary_id: int, parameter: str) -> None:
    """After her own change, which needs no warning that the dictionary has gone."""
    if place().get(parameter) == str(dictionary_id):
        go(**{parameter: None})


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
