"""A note of each job that is under way, by which the next process knows what was interrupted."""

from datetime import timedelta

from sqlalchemy import Connection, delete, insert, select

from cijie.db.schema.base import now
from cijie.db.schema.jobs import unfinished_jobs as jobs

_REMEMBERED_FOR = timedelta(days=30)


def unfinished_keys(connection: Connection) -> set[str]:
    return set(connection.scalars(select(jobs.c.key)))


def note_start(connection: Connection, key: str) -> int:
    is_old = jobs.c.started_at < now() - _REMEMBERED_FOR
    connection.execute(delete(jobs).where(is_old | (jobs.c.key == key)))
    note = insert(jobs).values(key=key, started_at=now()).returning(jobs.c.id)
    return int(connection.execute(note).scalar_one())


def note_end(connection: Connection, note_id: int) -> None:
    connection.execute(delete(jobs).filter_by(id=note_id))
