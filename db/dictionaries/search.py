"""One page of a dictionary's entries."""

from typing import NamedTuple

from sqlalchemy import Connection, func, or_

from cijie.core.dictionary.entry import SPLIT_MARK, Kind
from cijie.core.text.folding import key_of
from cijie.db.dictionaries.catalogue import StoredDictionary
from cijie.db.dictionaries.rows import StoredEntry, fetch, from_row, live_in, select_entries
from cijie.db.schema.dictionaries import entries


class Page(NamedTuple):
    entries: list[StoredEntry]
    total: int


def search_entries(
    connection: Connection,
    dictionary: StoredDictionary,
    query: str,
    kind: Kind | None,
    offset: int,
    limit: int | None,
) -> Page:
    found = select_entries(live_in(dictionary.id), *([entries.c.kind == kind] if kind else []))
    counting = found.with_only_columns(func.count())
    newest = entries.c.number.desc()
    if not (query := query.strip()):
        page = list(fetch(connection, found.order_by(newest).offset(offset).limit(limit)))
        return Page(page, connection.execute(counting).scalar_one() if kind else dictionary.size)

    key = key_of(query).replace(SPLIT_MARK, "").strip() or SPLIT_MARK
    in_note = (entries.c.note != "") & entries.c.note.icontains(query, autoescape=True)
    holds_query = or_(entries.c.key.contains(key, autoescape=True), in_note)
    # No index serves a substring, so the count rides along with the one scan.
    counted = found.where(holds_query).add_columns(func.count().over())
    ordered = counted.order_by((entries.c.key == key).desc(), newest)
    rows = connection.execute(ordered.offset(offset).limit(limit)).all()
    if offset and not rows:
        return Page([], connection.execute(counting.where(holds_query)).scalar_one())
    return Page(list(map(from_row, rows)), rows[0][-1] if rows else 0)
