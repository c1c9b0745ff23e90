"""One database, SQLite or PostgreSQL, with the same two kinds of transaction on both."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, QueuePool, create_engine, event, exc, make_url

from cijie.core.storage import default_database
from cijie.db.failures import StorageError, explaining_failures
from cijie.db.revisions import LATEST, REVISIONS, stored_revision, upgrade
from cijie.db.schema import whole_schema

Transaction = Connection  # to the layers above, which hand it back here and write no SQL

_PATIENCE_SECONDS = 120
_WRITER_LOCK = int.from_bytes(b"cijie")
_BEGIN_READING = {
    "sqlite": "BEGIN",
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
}
_BEGIN_WRITING = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": f"SET LOCAL lock_timeout = '{_PATIENCE_SECONDS}s'; "
    f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})",
}


class Database:
    """Safe to share between threads. Never begin one transaction inside another."""

    def __init__(self, url: URL, place: str | None = None) -> None:
        self.url = url
        self._engine = _create_engine(url)
        # What messages call it. A URL prints without its password.
        self.place = place or str(self.path or url.set(drivername=self._engine.name, query={}))

    @property
    def path(self) -> Path | None:
        """The file, if this is SQLite on a disk."""
        is_file = self.url.drivername == "sqlite" and self.url.database not in (None, ":memory:")
        return Path(str(self.url.database)) if is_file else None

    def reading(self) -> AbstractContextManager[Connection]:
        """A consistent snapshot that waits for no writer."""
        return self._transaction(_BEGIN_READING)

    def writing(self) -> AbstractContextManager[Connection]:
        """All or nothing, one writer at a time: what it reads stays true until it commits."""
        return self._transaction(_BEGIN_WRITING)

    def migrate(self) -> str | None:
        """Bring the schema up to date, and return the revision that it had."""
        with self.reading() as connection:
            if self._known_revision(connection) == LATEST:
                return LATEST
        self._use_write_ahead_log()
        with self.writing() as connection:
            # Another process may have migrated while this one waited for its turn.
            found = self._known_revision(connection)
            if found != LATEST:
                upgrade(connection)
        return found

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: dict[str, str]) -> Iterator[Connection]:
        with explaining_failures(self.place), self._engine.begin() as connection:
            connection.exec_driver_sql(begin[self._engine.name])
            yield connection

    def _known_revision(self, connection: Connection) -> str | None:
        found = stored_revision(connection)
        if found is not None and found not in REVISIONS:
            raise StorageError(
                "The database {place} comes from a newer version of Cijie (schema {revision}). "
                "It was left as it is. Upgrade Cijie to open it.",
                place=self.place,
                revision=found,
            )
        return found

    def _use_write_ahead_log(self) -> None:
        # The switch lasts, and lets readers work during a write. SQLite does not queue for it.
        if self.path:
            with (
                explaining_failures(self.place),
                FileLock(f"{self.path}.lock"),
                self._engine.connect() as connection,
            ):
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def open_database(url: str | None = None) -> Database:
    """The database at `url`, else at `DATABASE_URL`, else in the data folder; migrated."""
    database = locate_database(url)
    try:
        database.migrate()
    except BaseException:
        database.close()
        raise
    return database


def locate_database(url: str | None = None) -> Database:
    """As `open_database`, without connecting to it."""
    given = url or os.environ.get("DATABASE_URL", "").strip()
    database = Database(_parse(given) if given else file_url(default_database()))
    if database.path:
        database.path.parent.mkdir(parents=True, exist_ok=True)
    return database


def scratch_database() -> Database:
    """An empty database in memory, which is gone when the last reference to it is."""
    database = Database(URL.create("sqlite"))
    with database.writing() as connection:
        whole_schema().create_all(connection)
    return database


def file_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def _parse(text: str) -> URL:
    with suppress(exc.ArgumentError, ValueError):
        url = make_url(text)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite":
            return url.set(drivername="sqlite")
    # The value is not repeated, since it may hold a password.
    raise StorageError(
        "DATABASE_URL is not understood. "
        "Write postgresql://user:password@host/name or sqlite:///path/to/file.db."
    )


def _create_engine(url: URL) -> Engine:
    if url.drivername != "sqlite":
        return create_engine(
            url,
            pool_pre_ping=True,
            pool_timeout=_PATIENCE_SECONDS,
            connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
        )
    in_memory = url.database in (None, ":memory:")
    engine = create_engine(
        url,
        poolclass=QueuePool,
        # Each connection to memory would be a database of its own.
        pool_size=1 if in_memory else 5,
        max_overflow=0 if in_memory else -1,
        connect_args={
            "timeout": _PATIENCE_SECONDS,
            "check_same_thread": False,
            "isolation_level": None,  # transactions begin where this module says, DDL included
        },
    )
    event.listen(engine, "connect", _enforce_foreign_keys)
    return engine


def _enforce_foreign_keys(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
