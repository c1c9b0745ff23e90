"""Work that outlives the call that starts it: progress, time left and cancel.

A job runs in a thread of its own and is found again by its key, which must hold all that its result
depends on. Its work reports often, since that is where a cancelled job stops.
"""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from cijie.core.errors import CijieError
from cijie.core.progress import Progress

T = TypeVar("T")

MOST_RUNNING = 3
MOST_UNFINISHED = 8
MOST_KEPT = 100
MOST_KEPT_BYTES = 300_000_000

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
    def __init__(self, key: Hashable) -> None:
        self.key = key
        self.state = JobState.WAITING
        self.fraction = 0.0
        self.result: T | None = None
        self.error: CijieError | None = None
        self.size = 0
        self._started = self._reported = time.monotonic()
        self._cancelling = threading.Event()
        self._finished = threading.Event()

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
        if time.monotonic() - self._reported > _TURN_SECONDS:
            time.sleep(0)  # hands the interpreter to any page that is waiting for it
            self._reported = time.monotonic()
        self.fraction = min(done / total, 1) if total else 0

    def _run(
        self, work: Callable[[Progress], T], size: Callable[[T], int], turn: threading.Semaphore
    ) -> None:
        try:
            while not turn.acquire(timeout=0.1):
                self._report(0, 1)
            try:
                self._report(0, 1)
                self._started, self.state = time.monotonic(), JobState.RUNNING
                result = work(self._report)
            finally:
                turn.release()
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

    def __init__(self, most_bytes: int = MOST_KEPT_BYTES) -> None:
        self._most_bytes = most_bytes
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._turn = threading.Semaphore(MOST_RUNNING)
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> Job[Any] | None:
        with self._lock:
            if key in self._jobs:
                self._jobs[key] = self._jobs.pop(key)
            return self._jobs.get(key)

    def start(
        self, key: Hashable, work: Callable[[Progress], T], size: Callable[[T], int] = lambda _: 0
    ) -> Job[T]:
        """Unless one with this key is unfinished. `size` gives the bytes that a result holds."""
        with self._lock:
            if (known := self._jobs.get(key)) and known.is_active:
                return known
            if sum(job.is_active for job in self._jobs.values()) >= MOST_UNFINISHED:
                raise CijieError(
                    "{count} jobs are already running or waiting. Try again when one has ended.",
                    count=MOST_UNFINISHED,
                )
            self._jobs.pop(key, None)
            job = self._jobs[key] = Job[T](key)

        def run() -> None:
            job._run(work, size, self._turn)
            self._trim(job)
            job._finished.set()

        # A daemon, so that stopping the server never waits for an hour of work.
        threading.Thread(target=run, name="cijie-job", daemon=True).start()
        return job

    def forget(self, matches: Callable[[Hashable], bool]) -> None:
        """Cancel and drop the jobs whose key matches."""
        with self._lock:
            for key in list(filter(matches, self._jobs)):
                self._jobs.pop(key).cancel()

    def _trim(self, newest: Job[Any]) -> None:
        with self._lock:
            older = [job for job in self._jobs.values() if not job.is_active and job is not newest]
            while older and (
                len(older) >= MOST_KEPT
                or newest.size + sum(job.size for job in older) > self._most_bytes
            ):
                del self._jobs[older.pop(0).key]
