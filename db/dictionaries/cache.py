"""Stored dictionaries in memory, kept up to date from their history."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

from sqlalchemy import Connection

from cijie.core.dictionary.index import Dictionary
from cijie.db.dictionaries.catalogue import StoredDictionary, list_dictionaries
from cijie.db.dictionaries.history import Change, last_edited, list_changes
from cijie.db.dictionaries.rows import fetch_for_matching, live_in
from cijie.db.schema.dictionaries import entries

# Beyond this many rows, as after a large import, packing everything anew is the leaner way.
_MOST_ROWS_TO_REPLAY = 20_000


class _Held(NamedTuple):
    dictionary: Dictionary
    latest: Change


class DictionaryCache:
    """Each call sees every change committed before it, by any process. Safe to share."""

    def __init__(self, reading: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._reading = reading
        self._held: dict[int, _Held] = {}
        self._locks: dict[int, threading.Lock] = {}

    def select(
        self, account_id: int | None, wanted: Callable[[StoredDictionary], bool]
    ) -> list[Dictionary]:
        """Snapshots, which stay as they are for as long as a page or a job uses them."""
        with self._reading() as connection:
            stored = list_dictionaries(connection, account_id)
        for gone in set(self._held).difference(one.id for one in stored):
            self._held.pop(gone, None)
        return [self._snapshot(one) for one in stored if wanted(one)]

    def _snapshot(self, stored: StoredDictionary) -> Dictionary:
        """A lock for each, since a large one takes seconds to build."""
        with self._locks.setdefault(stored.id, threading.Lock()), self._reading() as connection:
            return self._current(connection, stored).snapshot()

    def _current(self, connection: Connection, stored: StoredDictionary) -> Dictionary:
        dictionary = self._caught_up(connection, stored.id)
        if dictionary is None:
            dictionary = Dictionary(fetch_for_matching(connection, live_in(stored.id)))
        dictionary.name = stored.name
        (latest,) = list_changes(connection, [stored.id], limit=1)
        if self._held.get(stored.id) != (dictionary, latest):
            # One that every process gives it, so that kept results know if they are stale.
            dictionary.version = (stored.id, last_edited(connection, stored.id))
        self._held[stored.id] = _Held(dictionary, latest)
        return dictionary

    def _caught_up(self, connection: Connection, dictionary_id: int) -> Dictionary | None:
        if (held := self._held.get(dictionary_id)) is None:
            return None
        dictionary, seen = held
        since = list_changes(connection, [dictionary_id], since=seen.id)
        # After a restore, the same numbers may belong to another history.
        if not since or since.pop().made_at != seen.made_at:
            return None
        if sum(1 + change.added + change.removed for change in since) > _MOST_ROWS_TO_REPLAY:
            return None
        if numbers := [change.id for change in since]:
            added = (entries.c.added_by.in_(numbers), entries.c.removed_by.is_(None))
            removed = (entries.c.removed_by.in_(numbers), entries.c.added_by <= seen.id)
            dictionary.update(
                add=list(fetch_for_matching(connection, *added)),
                remove=list(fetch_for_matching(connection, *removed)),
            )
        return dictionary
