"""Dictionaries as wholes, and their history. A use that finds nothing to change returns None."""

from collections.abc import Collection

from cijie.core.dictionary.index import Dictionary
from cijie.core.errors import CijieError
from cijie.core.names import clean_name, is_renaming
from cijie.db.database import Transaction
from cijie.db.dictionaries import catalogue
from cijie.db.dictionaries.catalogue import StoredDictionary as StoredDictionary
from cijie.db.dictionaries.history import Action as Action
from cijie.db.dictionaries.history import Change as Change
from cijie.db.dictionaries.history import (
    Draft,
    find_change,
    latest_in_force,
    list_changes,
    overwritten_by,
    revert,
)
from cijie.workbench.person import NotPermittedError, Person
from cijie.workbench.workspace import Permission, Workspace

LONGEST_NAME = 80


def listed(workspace: Workspace) -> list[StoredDictionary]:
    if _is_untouched(workspace):
        return []
    with workspace.reading(Permission.ENTRIES) as transaction:
        return seen_by(transaction, workspace.person)


def named(workspace: Workspace, name: str) -> StoredDictionary:
    known = listed(workspace)
    if found := find_named(known, workspace.person, name):
        return found
    if not known:
        raise CijieError(
            "There is no stored dictionary {name!r}. Make one with cijie dict import.", name=name
        )
    choices = ", ".join(dictionary.name for dictionary in known)
    raise CijieError(
        "There is no stored dictionary {name!r}. Choose from {choices}.", name=name, choices=choices
    )


def in_memory(workspace: Workspace, ids: Collection[int] | None = None) -> list[Dictionary]:
    """Those that are on, or these whether they are on or not. Later edits do not reach them."""
    if _is_untouched(workspace):
        return []
    person = workspace.person

    def is_wanted(stored: StoredDictionary) -> bool:
        return person.sees(stored.ownership) and (
            stored.active if ids is None else stored.id in ids
        )

    return workspace.require(Permission.ENTRIES).dictionaries.select(person.account_id, is_wanted)


def create(workspace: Workspace, name: str) -> Change:
    with workspace.writing() as transaction:
        return begin(transaction, workspace.person, name).finish()


def copy(workspace: Workspace, dictionary_id: int, name: str) -> Change:
    """The copy starts switched off, since it would only repeat its source."""
    person = workspace.person
    with workspace.writing() as transaction:
        draft = begin(transaction, person, name, current(transaction, person, dictionary_id))
        draft.copy_from(dictionary_id)
        return draft.finish()


def rename(workspace: Workspace, seen: StoredDictionary, name: str) -> Change | None:
    name, person = clean_name(name, LONGEST_NAME), workspace.person
    with workspace.writing() as transaction:
        stored = current(transaction, person, seen.id)
        person.require_managing(stored.ownership)
        if not is_renaming(seen.name, stored.name, name):
            return None
        draft = Draft(
            transaction, person.account_id, seen.id, Action.RENAME, f"{seen.name} → {name}"
        )
        draft.set(name=name)
        return draft.finish()


def delete(workspace: Workspace, seen: StoredDictionary) -> Change:
    person = workspace.person
    with workspace.writing() as transaction:
        stored = current(transaction, person, seen.id)
        person.require_managing(stored.ownership)
        if stored.revision != seen.revision:
            raise CijieError("{name} has changed meanwhile, so it was kept.", name=seen.name)
        draft = Draft(transaction, person.account_id, seen.id, Action.DELETE, seen.name)
        draft.set(deleted=True)
        return draft.finish()


def share(workspace: Workspace, dictionary_id: int, is_shared: bool) -> Change | None:
    """Everyone can then edit its entries, and switch it on for herself."""
    person, action = workspace.person, Action.SHARE if is_shared else Action.MAKE_PRIVATE
    with workspace.writing() as transaction:
        ownership = current(transaction, person, dictionary_id).ownership
        person.require_sharing(ownership)
        if ownership.is_private != is_shared:
            return None
        draft = Draft(transaction, person.account_id, dictionary_id, action)
        draft.set(is_private=not is_shared)
        return draft.finish()


def switch(workspace: Workspace, dictionary_id: int, on: bool) -> Change | None:
    """An account's switch is hers alone, so it is no change to the dictionary."""
    person, action = workspace.person, Action.SWITCH_ON if on else Action.SWITCH_OFF
    with workspace.writing() as transaction:
        if current(transaction, person, dictionary_id).active == on:
            return None
        if person.account:
            catalogue.set_switch(transaction, person.account.id, dictionary_id, on)
            return None
        draft = Draft(transaction, None, dictionary_id, action)
        draft.set(active=on)
        return draft.finish()


def history(
    workspace: Workspace, dictionary_id: int | None = None, limit: int | None = 50
) -> list[Change]:
    """Newest first. Without a dictionary, the changes to all that she sees, deleted or not."""
    with workspace.reading(Permission.ENTRIES) as transaction:
        known = seen_by(transaction, workspace.person, with_deleted=True)
        ids = [stored.id for stored in known if dictionary_id in (None, stored.id)]
        return list_changes(transaction, ids, limit=limit)


def is_undone(workspace: Workspace, change: Change) -> bool:
    with workspace.reading() as transaction:
        found = find_change(transaction, change.id)
    return found is None or found.undone


def undo(workspace: Workspace, change_id: int | None = None) -> Change:
    """Undo a change, by default the latest in force. Undoing an undo redoes."""
    person = workspace.person
    with workspace.writing(Permission.ENTRIES) as transaction:
        if change_id is None:
            known = seen_by(transaction, person, with_deleted=True)
            change = latest_in_force(transaction, [stored.id for stored in known])
        else:
            change = find_change(transaction, change_id)
        if change is None:
            raise CijieError("There is no such change to undo. See the history.")
        may_be_gone = change.action in (Action.DELETE, Action.UNDO)
        stored = current(transaction, person, change.dictionary_id, with_deleted=may_be_gone)
        for column in overwritten_by(transaction, change):
            _require_setting(person, stored, column)
        return revert(transaction, person.account_id, change)


def seen_by(
    transaction: Transaction, person: Person, *, with_deleted: bool = False
) -> list[StoredDictionary]:
    known = catalogue.list_dictionaries(transaction, person.account_id, with_deleted=with_deleted)
    return [stored for stored in known if person.sees(stored.ownership)]


def current(
    transaction: Transaction, person: Person, dictionary_id: int, *, with_deleted: bool = False
) -> StoredDictionary:
    known = catalogue.list_dictionaries(transaction, person.account_id, with_deleted=with_deleted)
    for stored in known:
        if stored.id == dictionary_id:
            person.require_seeing(stored.ownership)
            return stored
    raise CijieError("That dictionary has been deleted. Undo its deletion in the history first.")


def find_named(
    known: Collection[StoredDictionary], person: Person, name: str
) -> StoredDictionary | None:
    """Her own before another's."""
    wanted = clean_name(name, LONGEST_NAME).casefold()
    alike = [d for d in known if clean_name(d.name).casefold() == wanted]
    return min(alike, key=lambda d: (not person.owns(d.ownership), d.name != name), default=None)


def begin(
    transaction: Transaction, person: Person, name: str, source: StoredDictionary | None = None
) -> Draft:
    """The change that makes a dictionary: a new one, or a copy."""
    name = clean_name(name, LONGEST_NAME)
    # It begins as deleted, so that undoing its creation is like undoing any other change.
    made = catalogue.insert_deleted(transaction, name, person.ownership, active=source is None)
    action, subject = (Action.COPY, source.name) if source else (Action.CREATE, name)
    draft = Draft(transaction, person.account_id, made, action, subject)
    draft.set(deleted=False)
    return draft


def _require_setting(person: Person, stored: StoredDictionary, column: str) -> None:
    """An undo sets nothing that she could not set directly."""
    if column == "is_private":
        person.require_sharing(stored.ownership)
    elif column != "active":
        person.require_managing(stored.ownership)
    elif person.account:
        raise NotPermittedError("That switch belongs to those without an account.")


def _is_untouched(workspace: Workspace) -> bool:
    """A guest who only looks is spared a scratch database."""
    return workspace.person.is_guest and not workspace.storage.is_open
