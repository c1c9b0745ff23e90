"""Which jobs a server had not ended when it stopped."""

import hashlib
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress

from cijie.core.errors import CijieError
from cijie.db import jobs
from cijie.db.database import Database


def digest(key: Hashable) -> str:
    """Alike in every process, for a key of plain values."""
    return hashlib.sha256(repr(key).encode()).hexdigest()


class Journal:
    """A database has one server, so what is unfinished before its first job was interrupted."""

    def __init__(self, database: Callable[[], Database]) -> None:
        self._database = database
        self._interrupted: set[str] | None = None
        self._lock = threading.Lock()

    def was_interrupted(self, key: Hashable) -> bool:
        return digest(key) in self._left_over()

    @contextmanager
    def noting(self, key: Hashable) -> Iterator[None]:
        self._left_over().discard(digest(key))
        with self._database().writing() as transaction:
            note = jobs.note_start(transaction, digest(key))
        try:
            yield
        finally:
            # The work is worth more than the note, whose worst is a needless warning.
            with suppress(CijieError), self._database().writing() as transaction:
                jobs.note_end(transaction, note)

    def _left_over(self) -> set[str]:
        with self._lock:
            if self._interrupted is None:
                with self._database().reading() as transaction:
                    self._interrupted = jobs.unfinished_keys(transaction)
            return self._interrupted
