"""Named dictionaries and their entries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from sqlalchemy import Connection, insert

from cijie.core.dictionary.entry import SPLIT_MARK, Entry, Identity, Kind, make_entry
from cijie.core.errors import CijieError
from cijie.core.text.folding import fold
from cijie.db.database import Database
from cijie.db.dictionaries import rows as rows
from cijie.db.dictionaries.catalogue import (
    StoredDictionary,
    check_names_differ,
    dictionary_named,
    existing,
    list_dictionaries,
    tidy_name,
    unknown_name,
)
from cijie.db.dictionaries.history import Action, Change, Draft, find_changes, revert
from cijie.db.dictionaries.rows import StoredEntry
from cijie.db.dictionaries.search import Page, search
from cijie.db.schema.dictionaries import changes, dictionaries, entries

MOST_ENTRIES = 2_000_000


class Imported(NamedTuple):
    change: Change | None  # None if nothing was new
    already_present: set[int]  # indices into the entries given


@dataclass(frozen=True)
class DictionaryStore:
    """Each method is one transaction. One that finds nothing to change returns None."""

    database: Database
    most_entries: int = MOST_ENTRIES

    def all(self) -> list[StoredDictionary]:
        with self.database.reading() as connection:
            return list_dictionaries(connection)

    def named(self, name: str) -> StoredDictionary:
        with self.database.reading() as connection:
            if found := dictionary_named(connection, name):
                return found
            raise unknown_name(connection, name)

    def create(self, name: str) -> Change:
        with self.database.writing() as connection:
            return _found(connection, name, Action.CREATE, name, active=True).finish()

    def ensure(self, name: str) -> StoredDictionary:
        """The dictionary of this name, made if there is none."""
        with self.database.writing() as connection:
            return _ensure(connection, name)

    def copy(self, dictionary_id: int, name: str) -> Change:
        """The copy starts switched off, since it would only repeat its source."""
        with self.database.writing() as connection:
            source = existing(connection, dictionary_id)
            draft = _found(connection, name, Action.COPY, source.name, active=False)
            draft.copy_from(source.id)
            return draft.finish()

    def rename(self, dictionary_id: int, name: str) -> Change | None:
        name = tidy_name(name)
        with self.database.writing() as connection:
            old = existing(connection, dictionary_id).name
            if old == name:
                return None
            draft = Draft(connection, dictionary_id, Action.RENAME, f"{old} → {name}")
            draft.set(name=name)
            check_names_differ(connection)
            return draft.finish()

    def delete(self, dictionary_id: int) -> Change:
        with self.database.writing() as connection:
            name = existing(connection, dictionary_id).name
            draft = Draft(connection, dictionary_id, Action.DELETE, name)
            draft.set(deleted=True)
            return draft.finish()

    def switch(self, dictionary_id: int, on: bool) -> Change | None:
        with self.database.writing() as connection:
            if existing(connection, dictionary_id).active == on:
                return None
            draft = Draft(connection, dictionary_id, Action.SWITCH_ON if on else Action.SWITCH_OFF)
            draft.set(active=on)
            return draft.finish()

    def add(self, dictionary_id: int, entry: Entry) -> Change | None:
        """Add an entry in place of any for the same string and criteria, keeping their note."""
        with self.database.writing() as connection:
            existing(connection, dictionary_id)
            same_string = rows.with_keys(connection, dictionary_id, [entry.key])
            rivals = sorted(row for row in same_string if row.entry.criteria == entry.criteria)
            for _, old in rivals:
                frequency = old.frequency if entry.frequency is None else entry.frequency
                note, tag = entry.note or old.note, entry.tag or old.tag
                entry = replace(entry, note=note, frequency=frequency, tag=tag)
            if [replace(row.entry, text=fold(row.entry.text)) for row in rivals] == [
                replace(entry, text=fold(entry.text))
            ]:
                return None
            action = Action.EDIT if rivals else Action.ADD
            draft = Draft(connection, dictionary_id, action, entry.text)
            if rivals:
                draft.remove([row.number for row in rivals])
                draft.put([StoredEntry(rivals[0].number, entry)])
            else:
                self._check_size(draft.size + 1)
                draft.append([entry])
            return draft.finish()

    def import_entries(self, name: str, new: Sequence[Entry], source: str = "") -> Imported:
        """Add, all or none, the entries that the dictionary lacks. It is made if need be."""
        if not new:
            return Imported(None, set())
        repeated = _repeats(new)
        with self.database.writing() as connection:
            target = _ensure(connection, name)
            held = repeated | (rows.present(connection, target.id, new) if target.size else set())
            lacking = [entry for index, entry in enumerate(new) if index not in held]
            if not lacking:
                return Imported(None, held)
            self._check_size(target.size + len(lacking))
            action = Action.IMPORT if source else Action.ADD
            draft = Draft(connection, target.id, action, source or _summary(lacking))
            draft.append(lacking)
            return Imported(draft.finish(), held)

    def edit(self, dictionary_id: int, seen: StoredEntry, wanted: Entry) -> Change | None:
        """Apply what differs between `seen` and `wanted`, keeping others' edits to other fields."""
        with self.database.writing() as connection:
            existing(connection, dictionary_id)
            is_entry = entries.c.number == seen.number
            query = rows.select_entries(rows.live_in(dictionary_id), is_entry)
            found = list(rows.fetch(connection, query))
            if not found:
                raise CijieError(
                    "{entry} was removed meanwhile. Add it again, or undo that in the history.",
                    entry=seen.entry.text,
                )
            current = found[0].entry
            merged = _merge(seen.entry, current, wanted)
            if merged == current:
                return None
            if merged.identity != current.identity and rows.present(
                connection, dictionary_id, [merged]
            ):
                raise CijieError("The dictionary has {entry} already.", entry=merged.text)
            subject = " → ".join(dict.fromkeys([current.text, merged.text]))
            draft = Draft(connection, dictionary_id, Action.EDIT, subject)
            draft.remove([seen.number])
            draft.put([StoredEntry(seen.number, merged)])
            return draft.finish()

    def remove(self, dictionary_id: int, doomed: Sequence[Entry]) -> Change | None:
        with self.database.writing() as connection:
            existing(connection, dictionary_id)
            identities = {entry.identity for entry in doomed}
            keys = list({entry.key for entry in doomed})
            same_string = rows.with_keys(connection, dictionary_id, keys)
            found = sorted(row for row in same_string if row.entry.identity in identities)
            if not found:
                return None
            subject = _summary([row.entry for row in found])
            draft = Draft(connection, dictionary_id, Action.REMOVE, subject)
            draft.remove([row.number for row in found])
            return draft.finish()

    def entries(self, dictionary_id: int) -> list[Entry]:
        """In the order in which they were added."""
        query = rows.select_entries(rows.live_in(dictionary_id)).order_by(entries.c.number)
        with self.database.reading() as connection:
            return [row.entry for row in rows.fetch(connection, query)]

    def entries_for(self, dictionary_id: int, word: str) -> list[Entry]:
        """The entries for exactly this string, which may be written with a split's bars."""
        keys = list({fold(word), fold(word).replace(SPLIT_MARK, "")})
        with self.database.reading() as connection:
            return [row.entry for row in rows.with_keys(connection, dictionary_id, keys)]

    def search(
        self,
        dictionary_id: int,
        query: str = "",
        kind: Kind | None = None,
        offset: int = 0,
        limit: int | None = 50,
    ) -> Page:
        """Entries that hold `query` in their word or note: an exact match, then the newest."""
        with self.database.reading() as connection:
            return search(
                connection, existing(connection, dictionary_id), query, kind, offset, limit
            )

    def history(self, dictionary_id: int | None = None, limit: int | None = 50) -> list[Change]:
        """Newest first. Without a dictionary, the changes to all, deleted ones included."""
        conditions = [] if dictionary_id is None else [changes.c.dictionary_id == dictionary_id]
        with self.database.reading() as connection:
            return find_changes(connection, *conditions, limit=limit)

    def undo(self, change_id: int | None = None) -> Change:
        """Undo a change, by default the latest in force. Undoing an undo redoes."""
        in_force = [changes.c.undoes.is_(None), ~changes.c.undone]
        conditions = in_force if change_id is None else [changes.c.id == change_id]
        with self.database.writing() as connection:
            found = find_changes(connection, *conditions, limit=1)
            if not found:
                raise CijieError("There is no such change to undo. See the history.")
            change = found[0]
            if change.action not in (Action.DELETE, Action.UNDO):
                existing(connection, change.dictionary_id)
            undone = revert(connection, change)
            check_names_differ(connection)
            return undone

    def _check_size(self, size: int) -> None:
        if size > self.most_entries:
            raise CijieError(
                "A dictionary here holds up to {limit} entries, and this would make {size}.",
                limit=f"{self.most_entries:,}",
                size=f"{size:,}",
            )


def _found(connection: Connection, name: str, action: Action, subject: str, active: bool) -> Draft:
    # It begins as deleted, so that undoing its creation is like undoing any other change.
    blank = {
        "name": tidy_name(name),
        "active": active,
        "deleted": True,
        "size": 0,
        "last_number": 0,
    }
    created = connection.execute(insert(dictionaries).values(blank).returning(dictionaries.c.id))
    draft = Draft(connection, created.scalar_one(), action, subject)
    draft.set(deleted=False)
    check_names_differ(connection)
    return draft


def _ensure(connection: Connection, name: str) -> StoredDictionary:
    if found := dictionary_named(connection, name):
        return found
    change = _found(connection, name, Action.CREATE, name, active=True).finish()
    return existing(connection, change.dictionary_id)


def _merge(seen: Entry, current: Entry, wanted: Entry) -> Entry:
    merged = {}
    for field in fields(Entry):
        base, theirs, mine = (getattr(entry, field.name) for entry in (seen, current, wanted))
        if mine != base and theirs not in (base, mine):
            raise CijieError(
                "Someone else changed {entry} meanwhile, so your edit was not applied. "
                "Look at it again.",
                entry=seen.text,
            )
        merged[field.name] = theirs if mine == base else mine
    return make_entry(**merged)


def _repeats(new: Sequence[Entry]) -> set[int]:
    # Bare strings rule most entries out at a fraction of the cost of their identities.
    folded = fold("\n".join(entry.text for entry in new)).split("\n")
    uses, firsts = Counter(folded), dict[Identity, int]()
    suspects = (index for index, text in enumerate(folded) if uses[text] > 1)
    return {index for index in suspects if firsts.setdefault(new[index].identity, index) != index}


def _summary(changed: Sequence[Entry]) -> str:
    return "、".join(entry.text for entry in changed[:3]) + ("…" if len(changed) > 3 else "")
