"""Turns the failures of a database that a user can mend into errors that she can read."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import exc

from cijie.core.errors import CijieError


class StorageError(CijieError):
    """The fault lies with the database, and not with what was asked of it."""


@contextmanager
def explaining_failures(place: str) -> Iterator[None]:
    try:
        yield
    except exc.TimeoutError as error:
        raise _busy(place) from error
    except exc.DBAPIError as error:
        explained = _explain(error, place)
        if explained is None:
            raise
        raise explained from error


def damaged(place: str) -> StorageError:
    return StorageError(
        "The database {place} is damaged, or is no database. It was left as it is. "
        "Move it aside, then run cijie restore with a backup or start afresh.",
        place=place,
    )


def _busy(place: str) -> StorageError:
    return StorageError(
        "The database {place} is busy with other work, and nothing was changed. Try again.",
        place=place,
    )


def _explain(error: exc.DBAPIError, place: str) -> StorageError | None:
    cause = error.orig
    sqlite_code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    postgres_code = getattr(cause, "sqlstate", None)
    if sqlite_code == sqlite3.SQLITE_FULL or postgres_code == "53100":
        return StorageError(
            "The disk that holds {place} is full, and nothing was changed. "
            "Free some space and try again.",
            place=place,
        )
    is_corrupt = sqlite_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    if is_corrupt or postgres_code in ("XX001", "XX002"):
        return damaged(place)
    if sqlite_code == sqlite3.SQLITE_BUSY or postgres_code == "55P03":
        return _busy(place)
    reason = str(cause).partition("\n")[0]
    unusable = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
    if sqlite_code in unusable or postgres_code in ("42501", "25006"):
        return StorageError(
            "Cannot use the database {place} ({reason}), and nothing was changed. "
            "Check that its disk has room and that you may write to it.",
            place=place,
            reason=reason,
        )
    if isinstance(error, exc.OperationalError) and not isinstance(cause, sqlite3.Error):
        return StorageError(
            "Cannot reach the database {place} ({reason}). "
            "Check DATABASE_URL, and that the server is running.",
            place=place,
            reason=reason,
        )
    return None
