"""Stored texts. Their lines never change."""

from collections.abc import Sequence

from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.names import clean_name, is_renaming
from cijie.db import texts
from cijie.db.database import Transaction
from cijie.db.texts import StoredText as StoredText
from cijie.workbench.workspace import Workspace

MOST_CHARACTERS = 20_000_000


def listed(workspace: Workspace) -> list[StoredText]:
    """The newest first."""
    with workspace.reading() as transaction:
        return texts.list_texts(transaction)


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
    with workspace.writing() as transaction:
        return texts.insert_text(transaction, _free_name(transaction, name), encoded)


def records(workspace: Workspace, text: StoredText) -> list[Record]:
    with workspace.reading() as transaction:
        return texts.read_records(transaction, _current(transaction, text).id)


def lines(workspace: Workspace, text: StoredText) -> list[str]:
    with workspace.reading() as transaction:
        return texts.read_lines(transaction, _current(transaction, text).id)


def rename(workspace: Workspace, seen: StoredText, name: str) -> None:
    with workspace.writing() as transaction:
        if is_renaming(seen.name, _current(transaction, seen).name, clean_name(name)):
            texts.rename_text(transaction, seen.id, _free_name(transaction, name))


def delete(workspace: Workspace, text: StoredText) -> None:
    """Its analyses and exports go with it."""
    with workspace.writing() as transaction:
        texts.delete_text(transaction, _current(transaction, text).id)
    workspace.storage.jobs.forget(lambda key: isinstance(key, tuple) and text.identity in key)


def _current(transaction: Transaction, seen: StoredText) -> StoredText:
    for text in texts.list_texts(transaction):
        if text.identity == seen.identity:
            return text
    raise CijieError("{name} has already been deleted. Choose another.", name=seen.name)


def _free_name(transaction: Transaction, wanted: str) -> str:
    name = clean_name(wanted)
    if any(text.name == name for text in texts.list_texts(transaction)):
        raise CijieError("A text called {name} exists already. Choose another name.", name=name)
    return name
