import threading

import pytest

from cijie.core.errors import CijieError
from cijie.workbench.jobs import MOST_KEPT, MOST_RUNNING, MOST_UNFINISHED, Board, JobState
from cijie.workbench.workspace import guest_workspace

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
    assert (job.state, job.fraction) == (JobState.RUNNING, 0.25)
    assert job.seconds_left is not None
    job.cancel()
    assert (finished(job).state, job.result) == (JobState.CANCELLED, None)
    assert finished(board.start("a", lambda report: "again")).result == "again"


def test_few_jobs_run_at_once_and_the_queue_is_bounded(board):
    running = threading.Semaphore(0)
    started = [board.start(number, endless(running)) for number in range(MOST_UNFINISHED)]
    assert all(running.acquire(timeout=PATIENCE) for _ in range(MOST_RUNNING))
    waiting = [job for job in started if job.state is JobState.WAITING]
    assert len(waiting) == MOST_UNFINISHED - MOST_RUNNING
    with pytest.raises(CijieError, match="already running"):
        board.start("one more", lambda report: None)
    waiting[0].cancel()
    assert finished(waiting[0]).state is JobState.CANCELLED
    next(job for job in started if job.state is JobState.RUNNING).cancel()
    assert running.acquire(timeout=PATIENCE)


def test_an_account_runs_one_job_at_a_time(board):
    running = threading.Semaphore(0)
    hers = [board.start(number, endless(running), owner=1) for number in range(MOST_RUNNING)]
    assert running.acquire(timeout=PATIENCE)
    assert finished(board.start(0, lambda report: "his", owner=2)).result == "his"
    (first,) = (job for job in hers if job.state is JobState.RUNNING)
    first.cancel()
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


def test_a_demo_visitor_cannot_start_a_job():
    guest = guest_workspace()
    with pytest.raises(CijieError, match="demo"):
        guest.start_job("demo", lambda granted, report: None)
    assert guest.find_job("demo") is None
