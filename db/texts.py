"""Whole texts, with all that came with each line: its file, its number, columns and words."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, delete, insert, select, update

from cijie.core.formats.records import Record
from cijie.core.text.segmentation import Segmentation
from cijie.db.accounts.ownership import Ownership, ownership_of, select_owned, set_private
from cijie.db.bulk import insert_rows
from cijie.db.schema.base import now
from cijie.db.schema.texts import text_lines, texts

EncodedLine = tuple[str, str, int, str | None, str | None]


@dataclass(frozen=True)
class StoredText:
    id: int
    name: str
    lines: int
    characters: int
    is_segmented: bool  # whether every line came with its words
    created_at: datetime
    ownership: Ownership

    @property
    def identity(self) -> tuple[int, datetime]:
        """Stands for its lines, which never change. A restored backup may reuse the id."""
        return self.id, self.created_at


def list_texts(connection: Connection) -> list[StoredText]:
    rows = connection.execute(select_owned(texts).order_by(texts.c.id.desc()))
    return [_stored(row) for row in rows]


def insert_text(
    connection: Connection, name: str, lines: Sequence[EncodedLine], ownership: Ownership
) -> StoredText:
    new_text = insert(texts).values(
        name=name,
        lines=len(lines),
        characters=sum(len(text) for text, *_ in lines),
        is_segmented=all(spans is not None for *_, spans in lines),
        created_at=now(),
        **ownership.columns,
    )
    number = connection.execute(new_text.returning(texts.c.id)).scalar_one()
    rows = ((number, position, *line) for position, line in enumerate(lines))
    insert_rows(connection, text_lines, text_lines.c.keys(), rows)
    return _stored(connection.execute(select_owned(texts).filter_by(id=number)).one())


def read_records(connection: Connection, text_id: int) -> list[Record]:
    query = select(text_lines).filter_by(text_id=text_id).order_by(text_lines.c.position)
    return list(map(_decode_line, connection.execute(query).all()))


def read_lines(connection: Connection, text_id: int) -> list[str]:
    query = select(text_lines.c.text).filter_by(text_id=text_id).order_by(text_lines.c.position)
    return list(connection.scalars(query))


def rename_text(connection: Connection, text_id: int, name: str) -> None:
    connection.execute(update(texts).filter_by(id=text_id).values(name=name))


def share_text(connection: Connection, text_id: int, is_shared: bool) -> None:
    set_private(connection, texts, text_id, not is_shared)


def delete_text(connection: Connection, text_id: int) -> None:
    connection.execute(delete(text_lines).filter_by(text_id=text_id))
    connection.execute(delete(texts).filter_by(id=text_id))


def encode_line(record: Record) -> EncodedLine:
    columns = json.dumps(dict(record.columns), ensure_ascii=False) if record.columns else None
    spans = None
    if record.segmentation is not None:
        spans = json.dumps(record.segmentation.bounds.ravel().tolist(), separators=(",", ":"))
    return record.text, record.source, record.line, columns, spans


def _stored(row: Row[*tuple[Any, ...]]) -> StoredText:
    size = row.lines, row.characters
    return StoredText(row.id, row.name, *size, row.is_segmented, row.created_at, ownership_of(row))


def _decode_line(row: Sequence[Any]) -> Record:
    _, _, text, source, line, columns, spans = row
    segmentation = None
    if spans is not None:
        bounds = np.array(json.loads(spans), dtype=np.int32).reshape(-1, 2)
        bounds.flags.writeable = False
        segmentation = Segmentation.from_arrays(text, bounds)
    return Record(text, source, line, json.loads(columns) if columns else {}, segmentation)
