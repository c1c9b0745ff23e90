"""Every change to a dictionary is written through here, which is why every one can be undone."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, exists, insert, literal, select, update

from cijie.core.batching import batches
from cijie.core.dictionary.entry import Entry
from cijie.core.errors import CijieError
from cijie.db.accounts.register import name_of
from cijie.db.dictionaries import rows as rows
from cijie.db.dictionaries.catalogue import check_name_is_free
from cijie.db.schema.base import now
from cijie.db.schema.dictionaries import changes, dictionaries, entries


class Action(StrEnum):
    CREATE = "create"
    COPY = "copy"
    RENAME = "rename"
    DELETE = "delete"
    SWITCH_ON = "switch on"
    SWITCH_OFF = "switch off"
    SHARE = "share"
    MAKE_PRIVATE = "make private"
    ADD = "add"
    EDIT = "edit"
    REMOVE = "remove"
    IMPORT = "import"
    UNDO = "undo"


@dataclass(frozen=True)
class Change:
    id: int
    dictionary_id: int
    dictionary: str
    made_at: datetime
    action: Action
    subject: str  # the entries, file or name concerned
    added: int
    removed: int
    undone: bool
    undoes: int | None
    takes_back: bool  # an undo does, and the undo of an undo does not
    made_by: str | None  # an account's name

    @property
    def amounts(self) -> str:
        """The entries added and removed, as in `+3 −1`."""
        counts = (("+", self.added), ("−", self.removed))
        return " ".join(f"{sign}{count:,}" for sign, count in counts if count)


def list_changes(
    connection: Connection,
    dictionary_ids: Collection[int],
    since: int = 0,
    limit: int | None = None,
) -> list[Change]:
    theirs = changes.c.dictionary_id.in_(dictionary_ids)
    return _changes(connection, changes.c.id >= since, theirs, limit=limit)


def last_edited(connection: Connection, dictionary_id: int) -> datetime | None:
    """When its entries last changed."""
    is_edit = changes.c.added + changes.c.removed > 0
    query = select(changes.c.made_at).filter_by(dictionary_id=dictionary_id).where(is_edit)
    latest: datetime | None = connection.scalar(query.order_by(changes.c.id.desc()).limit(1))
    return latest


def find_change(connection: Connection, change_id: int) -> Change | None:
    return next(iter(_changes(connection, changes.c.id == change_id)), None)


def latest_in_force(connection: Connection, dictionary_ids: Collection[int]) -> Change | None:
    wanted = (
        changes.c.undoes.is_(None),
        ~changes.c.undone,
        changes.c.dictionary_id.in_(dictionary_ids),
    )
    return next(iter(_changes(connection, *wanted, limit=1)), None)


def overwritten_by(connection: Connection, change: Change) -> dict[str, Any]:
    """The dictionary's columns that the change set, as they were before it."""
    return connection.scalar(select(changes.c.previous).filter_by(id=change.id)) or {}


def _changes(
    connection: Connection, *conditions: ColumnElement[bool], limit: int | None = None
) -> list[Change]:
    """Newest first."""
    names = ("id", "dictionary_id", "made_at", "subject", "added", "removed", "undone", "undoes")
    query = select(changes.c.action, dictionaries.c.name.label("dictionary"), *changes.c[names])
    query = query.add_columns(name_of(changes.c.made_by).label("made_by"))
    query = query.join_from(changes, dictionaries).where(*conditions)
    found = connection.execute(query.order_by(changes.c.id.desc()).limit(limit)).mappings()
    return [
        Change(
            **{**row, "action": Action(row["action"])},
            takes_back=_takes_back(connection, row["undoes"]),
        )
        for row in found.all()
    ]


def _takes_back(connection: Connection, undoes: int | None) -> bool:
    depth = 0
    while undoes is not None:
        undoes, depth = connection.scalar(select(changes.c.undoes).filter_by(id=undoes)), depth + 1
    return depth % 2 == 1


class Draft:
    """A change under way, inside a write transaction. `finish` completes its record."""

    def __init__(
        self,
        connection: Connection,
        account_id: int | None,
        dictionary_id: int,
        action: Action,
        subject: str = "",
        undoes: int | None = None,
    ) -> None:
        self._connection = connection
        self._dictionary_id = dictionary_id
        self._is_dictionary = dictionaries.c.id == dictionary_id
        self._before = connection.execute(select(dictionaries).where(self._is_dictionary)).one()
        self._last_number: int = self._before.last_number
        self._previous: dict[str, Any] = {}
        self.added = self.removed = 0
        record = insert(changes).values(
            dictionary_id=dictionary_id,
            made_at=now(),
            action=action,
            subject=subject,
            added=0,
            removed=0,
            previous={},
            undone=False,
            undoes=undoes,
            made_by=account_id,
        )
        self.id: int = connection.execute(record.returning(changes.c.id)).scalar_one()

    @property
    def size(self) -> int:
        return int(self._before.size) + self.added - self.removed

    @property
    def is_empty(self) -> bool:
        return not (self.added or self.removed or self._previous)

    def set(self, **columns: object) -> None:
        for name, value in columns.items():
            if getattr(self._before, name) != value:
                self._previous[name] = getattr(self._before, name)
                self._update_dictionary(**{name: value})

    def append(self, new: Sequence[Entry]) -> None:
        self._insert(enumerate(new, start=self._last_number + 1), len(new))
        self._last_number += len(new)

    def put(self, versions: Sequence[rows.StoredEntry]) -> None:
        """Add entries under the numbers that they had before."""
        self._insert(versions, len(versions))

    def copy_from(self, source_id: int) -> None:
        kept = ("number", "key", *rows.CONTENT)
        source = select(literal(self._dictionary_id), literal(self.id), *entries.c[kept])
        copying = insert(entries).from_select(
            ("dictionary_id", "added_by", *kept), source.where(rows.live_in(source_id))
        )
        self._connection.execute(copying)
        totals = select(dictionaries.c.size, dictionaries.c.last_number)
        found = self._connection.execute(totals.where(dictionaries.c.id == source_id)).one()
        self.added, self._last_number = found

    def remove(self, numbers: Sequence[int]) -> None:
        for batch in batches(numbers, rows.VALUES_A_QUERY):
            self.remove_where(rows.live_in(self._dictionary_id), entries.c.number.in_(batch))

    def remove_where(self, *conditions: ColumnElement[bool]) -> None:
        marking = update(entries).where(*conditions).values(removed_by=self.id)
        self.removed += self._connection.execute(marking).rowcount

    def finish(self) -> Change:
        if self._previous:
            check_name_is_free(self._connection, self._dictionary_id)
        self._update_dictionary(size=self.size, last_number=self._last_number)
        totals = {"added": self.added, "removed": self.removed, "previous": self._previous}
        self._connection.execute(update(changes).where(changes.c.id == self.id).values(totals))
        return _changes(self._connection, changes.c.id == self.id)[0]

    def _insert(self, numbered: Iterable[tuple[int, Entry]], count: int) -> None:
        rows.insert(self._connection, self._dictionary_id, self.id, numbered)
        self.added += count

    def _update_dictionary(self, **columns: object) -> None:
        self._connection.execute(update(dictionaries).where(self._is_dictionary).values(columns))


def revert(connection: Connection, account_id: int | None, change: Change) -> Change:
    """Undo a change by a new one. Entries that were edited since are left as they are now."""
    if change.undone:
        raise CijieError("Change {number} has been undone already.", number=change.id)
    previous = overwritten_by(connection, change)
    is_overtaken = any(_was_set_since(connection, change, column) for column in previous)
    draft = Draft(
        connection, account_id, change.dictionary_id, Action.UNDO, change.subject, change.id
    )
    draft.set(**previous)
    _take_back(draft, change)
    if change.removed:
        _bring_back(connection, draft, change)
    is_in_use = change.action in (Action.CREATE, Action.COPY) and draft.size > 0
    if draft.is_empty or is_in_use or is_overtaken:
        raise CijieError(
            "Change {number} cannot be undone, since later changes overtook it. Undo those first.",
            number=change.id,
        )
    _mark_undone(connection, change.id)
    return draft.finish()


def _was_set_since(connection: Connection, change: Change, column: str) -> bool:
    """Whether the dictionary's column has another value now than this change gave it."""
    later = select(changes.c.previous).filter_by(dictionary_id=change.dictionary_id)
    overwritten = connection.scalars(later.where(changes.c.id > change.id).order_by(changes.c.id))
    given = [previous[column] for previous in overwritten if column in previous]
    current = connection.scalar(select(dictionaries.c[column]).filter_by(id=change.dictionary_id))
    return bool(given) and given[0] != current


def _take_back(draft: Draft, change: Change) -> None:
    added, live = entries.alias("added"), entries.alias("live")
    unchanged = and_(
        live.c.dictionary_id == added.c.dictionary_id,
        live.c.number == added.c.number,
        live.c.removed_by.is_(None),
        *(live.c[name].is_not_distinct_from(added.c[name]) for name in rows.CONTENT),
    )
    made_by_change = added.c.added_by == change.id
    # Most rows are still the very ones that were added; the rest may have been put back since.
    draft.remove_where(entries.c.added_by == change.id, entries.c.removed_by.is_(None))
    successors = select(live.c.id).join_from(added, live, unchanged)
    was_replaced = added.c.removed_by != draft.id
    draft.remove_where(entries.c.id.in_(successors.where(made_by_change, was_replaced)))


def _bring_back(connection: Connection, draft: Draft, change: Change) -> None:
    def numbers(condition: ColumnElement[bool]) -> set[int]:
        return set(connection.scalars(select(entries.c.number).where(condition)))

    overtaken = numbers(entries.c.added_by == change.id) - numbers(entries.c.removed_by == draft.id)
    live = entries.alias("live")
    is_back = exists().where(
        live.c.dictionary_id == entries.c.dictionary_id,
        live.c.number == entries.c.number,
        live.c.removed_by.is_(None),
    )
    query = rows.select_entries(entries.c.removed_by == change.id, ~is_back)
    removed = [row for row in rows.fetch(connection, query) if row.number not in overtaken]
    held = rows.present(connection, change.dictionary_id, [row.entry for row in removed])
    draft.put([row for index, row in enumerate(removed) if index not in held])


def _mark_undone(connection: Connection, change_id: int | None) -> None:
    """Undoing an undo puts the change before it back in force, and so on down the chain."""
    undone = True
    while change_id is not None:
        marking = update(changes).where(changes.c.id == change_id).values(undone=undone)
        change_id = connection.scalar(marking.returning(changes.c.undoes))
        undone = not undone
