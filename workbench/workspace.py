"""The door to stored work. Each use goes through it once, and is checked as it does."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from cijie.core.cores import modestly
from cijie.core.progress import Progress
from cijie.db.accounts.credentials import Holder
from cijie.db.criteria.cache import CriterionCache
from cijie.db.database import Database, Transaction, open_database, scratch_database
from cijie.db.dictionaries.cache import DictionaryCache
from cijie.db.failures import StorageError as StorageError
from cijie.workbench.jobs import Board, Job
from cijie.workbench.journal import Journal
from cijie.workbench.person import Account
from cijie.workbench.person import NotPermittedError as NotPermittedError
from cijie.workbench.person import Permission as Permission
from cijie.workbench.person import Person as Person
from cijie.workbench.person import SignedOutError as SignedOutError

T = TypeVar("T")


class Storage:
    """What everyone on one database shares. The database is opened when it is first needed."""

    def __init__(self, opener: Callable[[], Database] = open_database) -> None:
        self.jobs = Board(None if opener is scratch_database else Journal(lambda: self.database))
        self.criteria = CriterionCache(lambda: self.database.reading())
        self.dictionaries = DictionaryCache(lambda: self.database.reading())
        self.recent_holders: dict[Hashable, tuple[Holder, float]] = {}  # kept by the gate
        self._opener, self._opening = opener, threading.Lock()
        self._database: Database | None = None

    @property
    def is_open(self) -> bool:
        return self._database is not None

    @property
    def database(self) -> Database:
        with self._opening:
            self._database = self._database or self._opener()
            return self._database

    @contextmanager
    def revoking(self) -> Iterator[Transaction]:
        """A write that takes something from whoever is signed in, from her very next call."""
        with self.database.writing() as transaction:
            yield transaction
        self.recent_holders = {}

    def close(self) -> None:
        if self._database:
            self._database.close()


@dataclass(frozen=True)
class Workspace:
    """Stored work and the person who acts on it. Cheap to make, and safe to share."""

    storage: Storage
    person: Person

    def may(self, permission: Permission = Permission.STORED_WORK) -> bool:
        """For laying out a page. What it offers is checked again when it is used."""
        return self.person.refusal(permission) is None

    def require(self, permission: Permission = Permission.STORED_WORK) -> Storage:
        if refusal := self.person.refusal(permission):
            raise refusal
        return self.storage

    def require_account(self) -> Account:
        self.require(Permission.ACCOUNT)
        assert self.person.account
        return self.person.account

    def reading(
        self, permission: Permission = Permission.STORED_WORK
    ) -> AbstractContextManager[Transaction]:
        return self.require(permission).database.reading()

    def writing(
        self, permission: Permission = Permission.STORED_WORK
    ) -> AbstractContextManager[Transaction]:
        return self.require(permission).database.writing()

    def revoking(self, permission: Permission) -> AbstractContextManager[Transaction]:
        return self.require(permission).revoking()

    def start_job(
        self,
        key: Hashable,
        work: Callable[["Workspace", Progress], T],
        size: Callable[[T], int] = lambda _: 0,
        permission: Permission = Permission.STORED_WORK,
    ) -> Job[T]:
        """The job acts with her permission of this moment, so signing out does not waste it."""
        jobs = self.require(permission).jobs
        granted = replace(self, person=replace(self.person, is_signed_in=lambda: True))
        has_company = self.person.account is not None or self.person.came_by_passphrase

        def run(report: Progress) -> T:
            with modestly() if has_company else nullcontext():
                return work(granted, report)

        return jobs.start(key, run, size, self.person.account_id)

    def find_job(self, key: Hashable) -> Job[Any] | None:
        return self.require(Permission.ENTRIES).jobs.find(key, self.person.account_id)

    def cancel_job(self, job: Job[Any]) -> None:
        self.require(Permission.ENTRIES)
        if job.owner != self.person.account_id:
            raise NotPermittedError("Only whoever started this work can cancel it.")
        job.cancel()


@contextmanager
def open_workspace(url: str | None = None) -> Iterator[Workspace]:
    """That of whoever runs this process, at `url`, `DATABASE_URL` or in the data folder."""
    with closing(Storage(partial(open_database, url))) as storage:
        yield Workspace(storage, Person())


def guest_workspace() -> Workspace:
    """With a database in memory that nobody else sees."""
    return Workspace(Storage(scratch_database), Person(is_guest=True))
