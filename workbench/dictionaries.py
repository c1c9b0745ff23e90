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
from cijie.db.dictionaries.history import Draft, find_change, list_changes, revert
from cijie.workbench.workspace import Permission, Workspace

LONGEST_NAME = 80


def listed(workspace: Workspace) -> list[StoredDictionary]:
    if _is_untouched(workspace):
        return []
    with workspace.reading(Permission.ENTRIES) as transaction:
        return catalogue.list_dictionaries(transaction)


def named(workspace: Workspace, name: str) -> StoredDictionary:
    known = listed(workspace)
    if found := find_named(known, name):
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
    cache = workspace.require(Permission.ENTRIES).dictionaries
    return cache.select(lambda stored: stored.active if ids is None else stored.id in ids)


def create(workspace: Workspace, name: str) -> Change:
    with workspace.writing() as transaction:
        return begin(transaction, name).finish()


def copy(workspace: Workspace, dictionary_id: int, name: str) -> Change:
    """The copy starts switched off, since it would only repeat its source."""
    with workspace.writing() as transaction:
        draft = begin(transaction, name, catalogue.existing(transaction, dictionary_id))
        draft.copy_from(dictionary_id)
        return draft.finish()


def rename(workspace: Workspace, seen: StoredDictionary, name: str) -> Change | None:
    name = clean_name(name, LONGEST_NAME)
    with workspace.writing() as transaction:
        if not is_renaming(seen.name, catalogue.existing(transaction, seen.id).name, name):
            return None
        draft = Draft(transaction, seen.id, Action.RENAME, f"{seen.name} → {name}")
        draft.set(name=name)
        return draft.finish()


def delete(workspace: Workspace, seen: StoredDictionary) -> Change:
    with workspace.writing() as transaction:
        if catalogue.existing(transaction, seen.id).revision != seen.revision:
            raise CijieError("{name} has changed meanwhile, so it was kept.", name=seen.name)
        draft = Draft(transaction, seen.id, Action.DELETE, seen.name)
        draft.set(deleted=True)
        return draft.finish()


def switch(workspace: Workspace, dictionary_id: int, on: bool) -> Change | None:
    with workspace.writing() as transaction:
        if catalogue.existing(transaction, dictionary_id).active == on:
            return None
        draft = Draft(transaction, dictionary_id, Action.SWITCH_ON if on else Action.SWITCH_OFF)
        draft.set(active=on)
        return draft.finish()


def history(
    workspace: Workspace, dictionary_id: int | None = None, limit: int | None = 50
) -> list[Change]:
    """Newest first. Without a dictionary, the changes to all, deleted ones included."""
    with workspace.reading(Permission.ENTRIES) as transaction:
        return list_changes(transaction, dictionary_id, limit=limit)


def is_undone(workspace: Workspace, change: Change) -> bool:
    with workspace.reading() as transaction:
        found = find_change(transaction, change.id)
    return found is None or found.undone


def undo(workspace: Workspace, change_id: int | None = None) -> Change:
    """Undo a change, by default the latest in force. Undoing an undo redoes."""
    with workspace.writing(Permission.ENTRIES) as transaction:
        change = find_change(transaction, change_id)
        if change is None:
            raise CijieError("There is no such change to undo. See the history.")
        if change.action not in (Action.DELETE, Action.UNDO):
            catalogue.existing(transaction, change.dictionary_id)
        return revert(transaction, change)


def find_named(known: Collection[StoredDictionary], name: str) -> StoredDictionary | None:
    wanted = clean_name(name, LONGEST_NAME).casefold()
    alike = [d for d in known if clean_name(d.name).casefold() == wanted]
    return min(alike, key=lambda dictionary: dictionary.name != name, default=None)


def begin(transaction: Transaction, name: str, source: StoredDictionary | None = None) -> Draft:
    """The change that makes a dictionary: a new one, or a copy."""
    name = clean_name(name, LONGEST_NAME)
    # It begins as deleted, so that undoing its creation is like undoing any other change.
    made = catalogue.insert_deleted(transaction, name, active=source is None)
    action, subject = (Action.COPY, source.name) if source else (Action.CREATE, name)
    draft = Draft(transaction, made, action, subject)
    draft.set(deleted=False)
    return draft


def _is_untouched(workspace: Workspace) -> bool:
    """A guest who only looks is spared a scratch database."""
    return workspace.person.is_guest and not workspace.storage.is_open
