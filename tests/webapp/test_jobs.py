import threading

import pytest

from cijie.core.errors import CijieError
from cijie.webapp import access, jobs
from cijie.webapp.jobs import MOST_KEPT, MOST_RUNNING, MOST_UNFINISHED, Board, State

PATIENCE = 30


@pytest.fixture
def board():
    board = Board(most_bytes=100)
    yield board
    board.forget(lambda key: True)


def endless(running):
    def work(report):
        report(1, 4)
        running.release()
        while not threading.Event().wait(0.005):
            report(1, 4)

    return work


def finished(job):
    assert job.wait(PATIENCE)
    return job


def test_a_job_is_found_by_its_key_shows_its_progress_and_can_be_cancelled(board):
    running = threading.Semaphore(0)
    job = board.start("a", endless(running))
    assert running.acquire(timeout=PATIENCE)
    assert board.find("a") is job is board.start("a", lambda report: "a second press")
    assert (job.state, job.fraction) == (State.RUNNING, 0.25)
    assert job.seconds_left is not None
    job.cancel()
    assert (finished(job).state, job.result) == (State.CANCELLED, None)
    assert finished(board.start("a", lambda report: "again")).result == "again"


def test_few_jobs_run_at_once_and_the_queue_is_bounded(board):
    running = threading.Semaphore(0)
    started = [board.start(number, endless(running)) for number in range(MOST_UNFINISHED)]
    assert all(running.acquire(timeout=PATIENCE) for _ in range(MOST_RUNNING))
    waiting = [job for job in started if job.state is State.WAITING]
    assert len(waiting) == MOST_UNFINISHED - MOST_RUNNING
    with pytest.raises(CijieError, match="already running"):
        board.start("one more", lambda report: None)
    waiting[0].cancel()
    assert finished(waiting[0]).state is State.CANCELLED
    next(job for job in started if job.state is State.RUNNING).cancel()
    assert running.acquire(timeout=PATIENCE)


def test_results_are_dropped_least_recently_seen_first(board):
    for key in "abc":
        finished(board.start(key, lambda report: 40, size=int))
        board.find("a")
    assert [key for key in "abc" if board.find(key)] == ["a", "c"]
    finished(board.start("huge", lambda report: 500, size=int))
    assert [key for key in ("a", "c", "huge") if board.find(key)] == ["huge"]
    for number in range(MOST_KEPT + 3):
        finished(board.start(number, lambda report: None))
    assert sum(bool(board.find(number)) for number in range(MOST_KEPT + 3)) == MOST_KEPT


def test_a_mistake_is_shown_and_a_crash_is_logged(board, caplog):
    def refuse(report):
        raise CijieError("No.")

    assert str(finished(board.start("mistake", refuse)).error) == "No."
    assert "log" in str(finished(board.start("crash", lambda report: 1 / 0)).error)
    assert "ZeroDivisionError" in caplog.text


def test_a_demo_visitor_cannot_start_a_job(monkeypatch):
    monkeypatch.setattr(access, "has_access", lambda: False)
    with pytest.raises(CijieError, match="demo"):
        jobs.start("demo", lambda report: None)
    assert jobs.find("demo") is None


def test_durations_are_rounded():
    shown = [jobs.duration(seconds) for seconds in (0.1, 7, 33, 59, 600, 9000)]
    assert shown == ["1 s", "7 s", "35 s", "1 min", "10 min", "2.5 h"]
