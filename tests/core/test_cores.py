import threading

import pytest

from cijie.core import cores
from cijie.core.cores import give_way, is_modest, modestly, urgently


@pytest.fixture
def start(monkeypatch):
    """Starts work that gives way once. Its event is set when it has got past that."""
    monkeypatch.setattr(cores, "_UNHINDERED_SECONDS", -1)
    monkeypatch.setattr(cores, "_LONGEST_PAUSE_SECONDS", 600)

    def started():
        def work():
            with modestly():
                give_way()
            passed.set()

        passed = threading.Event()
        threading.Thread(target=work, daemon=True).start()
        return passed

    return started


def test_modest_work_pauses_until_the_last_urgent_work_has_ended(start):
    with urgently():
        with urgently():
            passed = start()
        assert not passed.wait(0.05)
    assert passed.wait(60)


def test_it_goes_on_when_nobody_waits(start):
    assert start().wait(60)


@pytest.mark.parametrize(
    ("limit", "seconds"), [("_UNHINDERED_SECONDS", 600), ("_LONGEST_PAUSE_SECONDS", 0.01)]
)
def test_urgent_work_holds_up_no_short_job_and_no_job_for_ever(start, monkeypatch, limit, seconds):
    monkeypatch.setattr(cores, limit, seconds)
    with urgently():
        assert start().wait(60)


def test_other_work_never_pauses(start):
    with urgently():
        give_way()
        assert not is_modest()
