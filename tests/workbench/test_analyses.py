import threading
from dataclasses import replace

import pytest

from cijie.core.cores import is_modest
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.engine import Engine
from cijie.core.formats.records import Record
from cijie.db.dictionaries import cache
from cijie.workbench import accounts, dictionaries, entries, texts
from cijie.workbench.analyses import reopen_analysis, start_analysis
from cijie.workbench.workspace import NotPermittedError, Person, Storage

LINES = ["他们在研究生命的起源。", "", " 𠮷家 有两个科学家 "]
RECORDS = [Record(line, "diary.txt", number) for number, line in enumerate(LINES, start=1)]


def restarted(workspace):
    return replace(workspace, storage=Storage(lambda: workspace.storage.database))


def result(job):
    assert job.wait(60)
    assert job.error is None
    return job.result


@pytest.fixture
def stranger(workspace):
    return replace(
        workspace, person=Person(account=accounts.add(workspace, "bo", "a long password"))
    )


def test_a_finished_analysis_is_there_after_a_restart(workspace, stranger, lstm):
    def engine(at):
        return Engine(lstm, dictionaries.in_memory(at))

    entries.add(workspace, "terms", [Entry("研究生", Kind.FORCE)])
    text = texts.add(workspace, "diary", RECORDS)
    assert reopen_analysis(workspace, "key", text, engine(workspace)) is None
    made = result(start_analysis(workspace, "key", text, engine(workspace)))

    later = restarted(workspace)
    assert later.find_job("key") is None
    kept = result(reopen_analysis(later, "key", text, Engine(lstm)))
    assert (kept.id, kept.provenance) == (made.id, made.provenance)
    assert list(kept.analysis.places) == list(made.analysis.places)
    assert kept.analysis.disagreements().strings == made.analysis.disagreements().strings
    for name in lstm.criteria:
        assert list(kept.analysis.corpus.row(name)) == list(made.analysis.corpus.row(name))
    assert (kept.analysis.corpus.grades == made.analysis.corpus.grades).all()
    assert not kept.is_stale(engine(later))
    entries.add(later, "terms", [Entry("科学")])
    assert kept.is_stale(engine(later))

    assert reopen_analysis(stranger, "key", text, Engine(lstm)) is None
    texts.delete(later, text)


def test_a_cancelled_reopening_is_tried_again(stranger, lstm):
    text, engine, may_end = texts.add(stranger, "diary", RECORDS), Engine(lstm), threading.Event()
    made = result(start_analysis(stranger, "key", text, engine))
    running = threading.Event()
    stranger.start_job("in the way", lambda *_: running.set() or may_end.wait(60))
    assert running.wait(60)
    waiting = reopen_analysis(stranger, "key", text, engine)
    stranger.cancel_job(waiting)
    assert waiting.wait(60)
    may_end.set()
    assert reopen_analysis(stranger, "key", text, engine) is waiting
    assert result(reopen_analysis(stranger, "key", text, engine)).id == made.id


def test_a_job_leaves_cores_free_only_where_others_may_be_waiting(workspace, stranger):
    jobs = (one.start_job("modest", lambda *_: is_modest()) for one in (workspace, stranger))
    assert list(map(result, jobs)) == [False, True]


def test_building_one_dictionary_keeps_nobody_from_another(workspace, stranger, monkeypatch):
    entries.add(workspace, "shared", [Entry("茶盏")])
    entries.add(stranger, "large", [Entry("窑")])
    later, building, may_end = restarted(workspace), threading.Event(), threading.Event()
    (large,) = (stored.id for stored in dictionaries.listed(stranger) if stored.name == "large")
    build = cache.fetch_for_matching

    def slowly(*arguments):
        if threading.current_thread().name == "cijie-job":
            building.set()
            assert may_end.wait(60)
        return build(*arguments)

    monkeypatch.setattr(cache, "fetch_for_matching", slowly)
    his = replace(later, person=stranger.person)
    job = his.start_job("build", lambda granted, _: dictionaries.in_memory(granted, [large]))
    assert building.wait(60)
    assert "茶盏" in dictionaries.in_memory(later)[0]
    may_end.set()
    assert "窑" in result(job)[0]


def test_a_job_is_its_owners_and_after_a_restart_says_that_it_was_interrupted(workspace, stranger):
    running, may_end = threading.Event(), threading.Event()
    job = workspace.start_job(("long", 1), lambda *_: running.set() or may_end.wait(60))
    assert running.wait(60)
    assert stranger.find_job(("long", 1)) is None
    with pytest.raises(NotPermittedError):
        stranger.cancel_job(job)

    later = restarted(workspace)
    assert "interrupted" in str(later.find_job(("long", 1)).error)
    assert restarted(stranger).find_job(("long", 1)) is None
    assert result(later.start_job(("long", 1), lambda *_: "again")) == "again"
    assert restarted(workspace).find_job(("long", 1)) is None
    may_end.set()
    result(job)
