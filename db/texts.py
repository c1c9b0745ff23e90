"""Whole texts, with all that came with each line: its file, its number, columns and words."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, Select, delete, insert, select, update

from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.text.segmentation import Segmentation
from cijie.db.bulk import insert_rows
from cijie.db.database import Database
from cijie.db.schema.base import now
from cijie.db.schema.texts import text_lines, texts

LONGEST_NAME = 100
MOST_CHARACTERS = 20_000_000

_Row = Row[*tuple[Any, ...]]


@dataclass(frozen=True)
class StoredText:
    id: int
    name: str
    lines: int
    characters: int
    is_segmented: bool  # whether every line came with its words
    created_at: datetime

    @property
    def identity(self) -> tuple[int, datetime]:
        """Stands for its lines, which never change. The id alone may be given out again."""
        return self.id, self.created_at


class TextStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, records: Sequence[Record]) -> StoredText:
        characters = sum(len(record.text) for record in records)
        if not any(record.text.strip() for record in records):
            raise CijieError("There is no text to store. Paste some, or choose a file.")
        if characters > MOST_CHARACTERS:
            raise CijieError(
                "This text has {count:,} characters, and a stored text may have {limit:,}. "
                "Store it in parts.",
                count=characters,
                limit=MOST_CHARACTERS,
            )
        # Encoded first, so that other writers wait only for the insert.
        lines = list(map(_encode, records))
        with self._database.writing() as connection:
            new_text = insert(texts).values(
                name=_free_name(connection, name),
                lines=len(records),
                characters=characters,
                is_segmented=all(record.segmentation is not None for record in records),
                created_at=now(),
            )
            text_id = connection.execute(new_text.returning(texts.c.id)).scalar_one()
            rows = ((text_id, position, *line) for position, line in enumerate(lines))
            insert_rows(connection, text_lines, text_lines.c.keys(), rows)
            return _get(connection, text_id)

    def all(self) -> list[StoredText]:
        """The newest first."""
        with self._database.reading() as connection:
            rows = connection.execute(select(texts).order_by(texts.c.id.desc()))
            return [StoredText(*row) for row in rows]

    def get(self, text_id: int) -> StoredText:
        with self._database.reading() as connection:
            return _get(connection, text_id)

    def records(self, text_id: int, limit: int | None = None) -> list[Record]:
        rows = self._read(select(text_lines), text_id, limit)
        return list(map(_decode, rows))

    def lines(self, text_id: int, limit: int | None = None) -> list[str]:
        return [row.text for row in self._read(select(text_lines.c.text), text_id, limit)]

    def rename(self, text_id: int, name: str) -> None:
        with self._database.writing() as connection:
            if _get(connection, text_id).name != name.strip():
                renaming = update(texts).values(name=_free_name(connection, name))
                connection.execute(renaming.where(texts.c.id == text_id))

    def delete(self, text_id: int) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(text_lines).where(text_lines.c.text_id == text_id))
            connection.execute(delete(texts).where(texts.c.id == text_id))

    def unused_name(self, wanted: str) -> str:
        """A name to propose: the wanted one, numbered if it is taken."""
        taken = {text.name for text in self.all()}
        stem = name = wanted.strip()[: LONGEST_NAME - 10]
        number = 1
        while name in taken:
            number += 1
            name = f"{stem} {number}"
        return name

    def _read(
        self, query: Select[*tuple[Any, ...]], text_id: int, limit: int | None
    ) -> Sequence[_Row]:
        query = query.where(text_lines.c.text_id == text_id).order_by(text_lines.c.position)
        with self._database.reading() as connection:
            _get(connection, text_id)
            return connection.execute(query.limit(limit)).all()


def _get(connection: Connection, text_id: int) -> StoredText:
    row = connection.execute(select(texts).where(texts.c.id == text_id)).first()
    if row is None:
        raise CijieError("That text has been deleted. Choose another.")
    return StoredText(*row)


def _free_name(connection: Connection, wanted: str) -> str:
    name = wanted.strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise CijieError("Give the text a name of 1 to {limit} characters.", limit=LONGEST_NAME)
    if connection.scalar(select(texts.c.id).where(texts.c.name == name)):
        raise CijieError("A text called {name} exists already. Choose another name.", name=name)
    return name


def _encode(record: Record) -> tuple[str, str, int, str | None, str | None]:
    columns = json.dumps(dict(record.columns), ensure_ascii=False) if record.columns else None
    spans = None
    if record.segmentation is not None:
        spans = json.dumps(record.segmentation.bounds.ravel().tolist(), separators=(",", ":"))
    return record.text, record.source, record.line, columns, spans


def _decode(row: _Row) -> Record:
    _, _, text, source, line, columns, spans = row
    segmentation = None
    if spans is not None:
        bounds = np.array(json.loads(spans), dtype=np.int32).reshape(-1, 2)
        bounds.flags.writeable = False
        segmentation = Segmentation.from_arrays(text, bounds)
    return Record(text, source, line, json.loads(columns) if columns else {}, segmentation)
