"""Work that outlives the call that starts it: progress, time left and cancel.

A job runs in a thread of its own. Whoever started it finds it again by its key, which must hold all
that its result depends on, in plain values. Its work reports often, since that is where a cancelled
job stops.
"""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from enum import Enum, auto
from typing import Any, Generic, Self, TypeVar

from cijie.core.cores import give_way
from cijie.core.errors import CijieError
from cijie.core.progress import Progress
from cijie.workbench.journal import Journal

T = TypeVar("T")

MOST_RUNNING = 3  # and one for each account, so that nobody takes them all
MOST_UNFINISHED = 8  # for each account, and for all those without one together
MOST_KEPT = 300
MOST_KEPT_BYTES = 120_000_000

_TURN_SECONDS = 0.001
_log = logging.getLogger(__name__)


class JobState(Enum):
    WAITING = auto()
    RUNNING = auto()
    DONE = auto()
    FAILED = auto()
    CANCELLED = auto()


class _CancelledError(Exception):
    pass


class Job(Generic[T]):
    def __init__(self, key: Hashable, owner: int | None) -> None:
        self.key, self.owner = key, owner
        self.state = JobState.WAITING
        self.fraction = 0.0
        self.result: T | None = None
        self.error: CijieError | None = None
        self.size = 0
        self.was_interrupted = False
        self._started = self._reported = time.monotonic()
        self._cancelling = threading.Event()
        self._finished = threading.Event()

    @classmethod
    def interrupted(cls, key: Hashable, owner: int | None) -> Self:
        job = cls(key, owner)
        job.error = CijieError("A restart of the server interrupted this work. Start it again.")
        job.state, job.was_interrupted = JobState.FAILED, True
        job._finished.set()
        return job

    @property
    def is_active(self) -> bool:
        return self.state in (JobState.WAITING, JobState.RUNNING)

    @property
    def is_cancelling(self) -> bool:
        return self.is_active and self._cancelling.is_set()

    @property
    def seconds_left(self) -> float | None:
        """From the pace so far; None until there is one."""
        if self.state is not JobState.RUNNING or not self.fraction:
            return None
        expected = (self._reported - self._started) / self.fraction
        return max(expected - (time.monotonic() - self._started), 0)

    def cancel(self) -> None:
        """The work stops at its next report."""
        self._cancelling.set()

    def wait(self, seconds: float | None = None) -> bool:
        return self._finished.wait(seconds)

    def _report(self, done: float, total: float) -> None:
        if self._cancelling.is_set():
            raise _CancelledError
        give_way()
        if time.monotonic() - self._reported > _TURN_SECONDS:
            time.sleep(0)  # hands the interpreter to any page that is waiting for it
            self._reported = time.monotonic()
        self.fraction = min(done / total, 1) if total else 0

    def _run(
        self,
        work: Callable[[Progress], T],
        size: Callable[[T], int],
        turns: Sequence[threading.Semaphore],
        noted: AbstractContextManager[None],
    ) -> None:
        try:
            with noted, ExitStack() as taken:
                for turn in turns:
                    while not turn.acquire(timeout=0.1):
                        self._report(0, 1)
                    taken.callback(turn.release)
                self._report(0, 1)
                self._started, self.state = time.monotonic(), JobState.RUNNING
                result = work(self._report)
            self.result, self.size, self.state = result, size(result), JobState.DONE
        except _CancelledError:
            self.state = JobState.CANCELLED
        except CijieError as error:
            # Without its traceback, which would keep the work's memory alive.
            self.error, self.state = error.with_traceback(None), JobState.FAILED
        except Exception:
            _log.exception("A background job failed")
            self.error = CijieError("The work stopped on an error. The server's log has the cause.")
            self.state = JobState.FAILED


class Board:
    """The jobs of one server. Results are dropped, least recently seen first, to stay in bounds."""

    def __init__(self, journal: Journal | None = None, most_bytes: int = MOST_KEPT_BYTES) -> None:
        self._journal, self._most_bytes = journal, most_bytes
        self._jobs: dict[tuple[int | None, Hashable], Job[Any]] = {}
        self._turn = threading.Semaphore(MOST_RUNNING)
        self._own_turns: dict[int, threading.Semaphore] = {}
        self._lock = threading.Lock()

    def find(self, key: Hashable, owner: int | None = None) -> Job[Any] | None:
        with self._lock:
            if job := self._jobs.pop((owner, key), None):
                self._jobs[owner, key] = job
                return job
        if self._journal and self._journal.was_interrupted((owner, key)):
            return Job.interrupted(key, owner)
        return None

    def start(
        self,
        key: Hashable,
        work: Callable[[Progress], T],
        size: Callable[[T], int] = lambda _: 0,
        owner: int | None = None,
    ) -> Job[T]:
        """Unless one with this key is unfinished. `size` gives the bytes that a result holds."""
        with self._lock:
            if (known := self._jobs.get((owner, key))) and known.is_active:
                return known
            if (
                sum(j.is_active and j.owner == owner for j in self._jobs.values())
                >= MOST_UNFINISHED
            ):
                raise CijieError(
                    "{count} jobs are already running or waiting. Try again when one has ended.",
                    count=MOST_UNFINISHED,
                )
            self._jobs.pop((owner, key), None)
            job = self._jobs[owner, key] = Job[T](key, owner)
            own = [self._own_turns.setdefault(owner, threading.Semaphore())] if owner else []

        def run() -> None:
            noted = self._journal.noting((owner, key)) if self._journal else nullcontext()
            job._run(work, size, [*own, self._turn], noted)
            self._trim(job)
            job._finished.set()

        # A daemon, so that stopping the server never waits for an hour of work.
        threading.Thread(target=run, name="cijie-job", daemon=True).start()
        return job

    def forget(self, matches: Callable[[Hashable], bool]) -> None:
        """Cancel and drop the jobs whose key matches."""
        with self._lock:
            for owner, key in list(self._jobs):
                if matches(key):
                    self._jobs.pop((owner, key)).cancel()

    def _trim(self, newest: Job[Any]) -> None:
        with self._lock:
            older = [job for job in self._jobs.values() if not job.is_active and job is not newest]
            while older and (
                len(older) >= MOST_KEPT
                or newest.size + sum(job.size for job in older) > self._most_bytes
            ):
                oldest = older.pop(0)
                del self._jobs[oldest.owner, oldest.key]
