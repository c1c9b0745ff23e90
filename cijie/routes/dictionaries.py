"""The routes to stored dictionaries. Each change can be undone in the app's history."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query
from pydantic import Field
from starlette.exceptions import HTTPException

from cijie.core.dictionary.columns import parse_criteria
from cijie.core.dictionary.entry import Entry, Kind, kind_of, make_entry
from cijie.core.errors import CijieError
from cijie.routes.admission import Requester
from cijie.routes.fields import Body, Reply, Several, Text, example, require_within
from cijie.workbench import criteria, dictionaries, entries
from cijie.workbench.dictionaries import StoredDictionary

router = APIRouter(prefix="/dictionaries", tags=["Dictionaries"])


class DictionaryRequest(Body):
    model_config = example(name="terms")

    name: Text


class SwitchRequest(Body):
    model_config = example(active=False)

    active: bool
    """Whether the app's pages use it for you."""


class EntryFields(Body):
    text: Text
    """The word. A bar makes a split: `好|吃`."""
    kind: Kind | None = None
    """By default `suggest`, or `split` if the text has a bar."""
    criteria: Several[Text] = Field([])
    """Those to which it applies; none for all."""
    note: Text = ""


class EntriesRequest(Body):
    model_config = example(entries=[{"text": "青霜釉", "kind": "force"}])

    entries: Several[EntryFields]


class DictionaryReply(Reply):
    id: int
    name: str
    size: int
    active: bool
    """Whether the app's pages use it for you."""
    revision: int
    """It grows with each change."""
    owner: str | None
    is_private: bool


class DictionariesReply(Reply):
    dictionaries: list[DictionaryReply]


class EntriesReply(Reply):
    entries: list[EntryFields]
    total: int
    """On all pages."""


class AdditionReply(Reply):
    added: int
    already_present: list[int]
    """The places, from 0, of those that it had already or that were sent twice."""


def _stored(
    requester: Requester, dictionary_id: Annotated[int, Path(alias="id")]
) -> StoredDictionary:
    for stored in dictionaries.listed(requester.workspace):
        if stored.id == dictionary_id:
            return stored
    raise HTTPException(404, f"You have no dictionary with the id {dictionary_id}.")


Stored = Annotated[StoredDictionary, Depends(_stored)]


@router.get("", summary="List dictionaries")
def list_dictionaries(requester: Requester) -> DictionariesReply:
    """Your own, and those that are shared."""
    known = dictionaries.listed(requester.workspace)
    return DictionariesReply(dictionaries=list(map(_described, known)))


@router.post("", status_code=201, summary="Make an empty dictionary")
def create_dictionary(asked: DictionaryRequest, requester: Requester) -> DictionaryReply:
    """It starts switched on. With an account, it is private until you share it in the app."""
    change = dictionaries.create(requester.workspace, asked.name)
    return _described(_stored(requester, change.dictionary_id))


@router.patch("/{id}", summary="Switch a dictionary on or off")
def switch_dictionary(
    asked: SwitchRequest, stored: Stored, requester: Requester
) -> DictionaryReply:
    dictionaries.switch(requester.workspace, stored.id, asked.active)
    return _described(_stored(requester, stored.id))


@router.delete("/{id}", status_code=204, summary="Delete a dictionary")
def delete_dictionary(
    stored: Stored,
    requester: Requester,
    revision: Annotated[int, Query(description="The one that you saw. A later one is kept.")],
) -> None:
    if revision != stored.revision:
        raise HTTPException(409, f"{stored.name} is now at revision {stored.revision}.")
    dictionaries.delete(requester.workspace, stored)


@router.get("/{id}/entries", summary="List entries")
def list_entries(
    stored: Stored,
    requester: Requester,
    search: Annotated[str, Query(max_length=1000, description="A part of a word or a note.")] = "",
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
) -> EntriesReply:
    """The newest first, a page at a time."""
    page = entries.search(requester.workspace, stored.id, search, offset=offset, limit=limit)
    found = [
        EntryFields(text=e.text, kind=e.kind, criteria=sorted(e.criteria), note=e.note)
        for _, e in page.entries
    ]
    return EntriesReply(entries=found, total=page.total)


@router.post("/{id}/entries", summary="Add entries")
def add_entries(asked: EntriesRequest, stored: Stored, requester: Requester) -> AdditionReply:
    """As an import does: all or none, as one change. Sent twice, it acts once."""
    require_within(len(asked.entries), requester.limits.entries, "entries")
    known = criteria.scopes(requester.workspace)
    new = [_entry(fields, place, known) for place, fields in enumerate(asked.entries)]
    present = entries.import_entries(requester.workspace, stored, new).already_present
    return AdditionReply(added=len(new) - len(present), already_present=sorted(present))


@router.delete("/{id}/entries", status_code=204, summary="Remove a word's entries")
def remove_entries(
    stored: Stored,
    requester: Requester,
    text: Annotated[str, Query(max_length=1000, examples=["青霜釉"])],
) -> None:
    if not (found := entries.for_word(requester.workspace, stored.id, text)):
        raise HTTPException(404, f"{stored.name} has no entry {text!r}.")
    entries.remove(requester.workspace, stored.id, found)


def _entry(fields: EntryFields, place: int, known: Sequence[str]) -> Entry:
    try:
        kind = fields.kind or kind_of(fields.text, Kind.SUGGEST)
        scope = parse_criteria(",".join(fields.criteria), known)
        return make_entry(fields.text, kind, scope, fields.note)
    except CijieError as error:
        raise HTTPException(422, f"entries[{place}]: {error}") from None


def _described(stored: StoredDictionary) -> DictionaryReply:
    return DictionaryReply(
        id=stored.id,
        name=stored.name,
        size=stored.size,
        active=stored.active,
        revision=stored.revision,
        owner=stored.ownership.owner_name,
        is_private=stored.ownership.is_private,
    )
