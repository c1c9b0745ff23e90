"""Stored criteria in memory, ready to cut."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager

from sqlalchemy import Connection

from cijie.core.models.loading import load_criterion
from cijie.core.models.own.criterion import OwnCriterion
from cijie.core.storage import criteria_folder, scratch_folder
from cijie.db.criteria.catalogue import StoredCriterion
from cijie.db.criteria.folders import write_linked

_MOST_HELD = 100


class CriterionCache:
    """A criterion's files never change, so it is opened once. Safe to share."""

    def __init__(self, reading: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._reading = reading
        self._held: dict[str, OwnCriterion] = {}
        self._lock = threading.Lock()

    def open(self, stored: StoredCriterion) -> OwnCriterion:
        if held := self._held.get(stored.folder):
            return held
        with scratch_folder(criteria_folder()) as scratch:
            with self._reading() as connection:
                write_linked(connection, stored, scratch / "criterion")
            opened = load_criterion(scratch / "criterion")
        with self._lock:
            if len(self._held) >= _MOST_HELD:
                del self._held[next(iter(self._held))]
            return self._held.setdefault(stored.folder, opened)
