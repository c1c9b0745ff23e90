"""Stored texts. Their lines never change."""

from collections.abc import Sequence

from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.names import clean_name, is_renaming
from cijie.db import texts
from cijie.db.database import Transaction
from cijie.db.texts import StoredText as StoredText
from cijie.workbench.person import Ownership, Person
from cijie.workbench.workspace import Workspace

MOST_CHARACTERS = 20_000_000


def listed(workspace: Workspace) -> list[StoredText]:
    """The newest first."""
    with workspace.reading() as transaction:
        stored = texts.list_texts(transaction)
    return [text for text in stored if workspace.person.sees(text.ownership)]


def add(workspace: Workspace, name: str, records: Sequence[Record]) -> StoredText:
    if not any(record.text.strip() for record in records):
        raise CijieError("There is no text to store. Paste some, or choose a file.")
    if (characters := sum(len(record.text) for record in records)) > MOST_CHARACTERS:
        raise CijieError(
            "This text has {count:,} characters, and a stored text may have {limit:,}. "
            "Store it in parts.",
            count=characters,
            limit=MOST_CHARACTERS,
        )
    encoded = list(map(texts.encode_line, records))  # first, so that other writers wait less
    ownership = workspace.person.ownership
    with workspace.writing() as transaction:
        name = _free_name(transaction, name, ownership)
        return texts.insert_text(transaction, name, encoded, ownership)


def records(workspace: Workspace, text: StoredText) -> list[Record]:
    with workspace.reading() as transaction:
        return texts.read_records(transaction, current(transaction, workspace.person, text).id)


def lines(workspace: Workspace, text: StoredText) -> list[str]:
    with workspace.reading() as transaction:
        return texts.read_lines(transaction, current(transaction, workspace.person, text).id)


def rename(workspace: Workspace, seen: StoredText, name: str) -> None:
    with workspace.writing() as transaction:
        text = current(transaction, workspace.person, seen)
        workspace.person.require_managing(text.ownership)
        if is_renaming(seen.name, text.name, clean_name(name)):
            texts.rename_text(transaction, text.id, _free_name(transaction, name, text.ownership))


def share(workspace: Workspace, seen: StoredText, is_shared: bool) -> None:
    with workspace.writing() as transaction:
        text = current(transaction, workspace.person, seen)
        workspace.person.require_sharing(text.ownership)
        if is_shared and text.ownership.is_private:
            _free_name(transaction, text.name, Ownership())
        texts.share_text(transaction, text.id, is_shared)


def delete(workspace: Workspace, text: StoredText) -> None:
    """Its analyses and exports go with it."""
    with workspace.writing() as transaction:
        workspace.person.require_managing(current(transaction, workspace.person, text).ownership)
        texts.delete_text(transaction, text.id)
    workspace.storage.jobs.forget(lambda key: isinstance(key, tuple) and text.identity in key)


def current(transaction: Transaction, person: Person, seen: StoredText) -> StoredText:
    for text in texts.list_texts(transaction):
        if text.identity == seen.identity:
            person.require_seeing(text.ownership)
            return text
    raise CijieError("{name} has already been deleted. Choose another.", name=seen.name)


def _free_name(transaction: Transaction, wanted: str, ownership: Ownership) -> str:
    name, known = clean_name(wanted), texts.list_texts(transaction)
    if any(text.name == name and text.ownership.shares_names_with(ownership) for text in known):
        raise CijieError("A text called {name} exists already. Choose another name.", name=name)
    return name
