"""The three rules. `test_roles.py` tries the first on every use."""

import threading

import pytest

from cijie.core.annotation.exchange import Exchange
from cijie.core.annotation.planning import NO_CUTS, Plan
from cijie.core.annotation.work import Annotation, Edit, Sentence, SentenceStatus
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.text.alignment import from_words
from cijie.workbench import (
    analyses,
    annotations,
    criteria,
    dictionaries,
    entries,
    exchanges,
    gold,
    projects,
    texts,
)
from cijie.workbench.projects import Origin
from cijie.workbench.workspace import Person, SignedOutError, Workspace, guest_workspace

WORDS = from_words(["研究", "生命"])
RECORDS = [Record(WORDS.text, segmentation=WORDS)]
DONE = Annotation(1, WORDS, WORDS, SentenceStatus.ACCEPTED)


def make_project(workspace, name="news", team="AB"):
    return projects.create(workspace, name, Origin("text", "PKU"), [Sentence(1, WORDS)], team)


def finish(workspace, annotator, *cuts):
    follows = annotations.at(workspace, annotator, [0])[0].revision
    edit = Edit(0, cuts, SentenceStatus.ACCEPTED, "", f"{follows}+", (follows,))
    assert not annotations.save(workspace, annotator, [edit])


def test_a_guest_has_a_small_database_of_her_own(workspace, lstm, monkeypatch):
    monkeypatch.setattr(entries, "MOST_GUEST_ENTRIES", 1)
    guest = guest_workspace()
    assert (dictionaries.in_memory(guest), guest.storage.is_open) == ([], False)
    entries.add_in_use(guest, None, Entry("茶盏"), "Scratch")
    with pytest.raises(CijieError, match="up to 1 entries"):
        entries.add_in_use(guest, None, Entry("窑"), "Scratch")
    with pytest.raises(CijieError, match="up to 2,000 characters"):
        analyses.start_effect(guest, "effect", ["茶盏"] * 1001, Engine(lstm), "PKU")
    assert dictionaries.listed(workspace) == dictionaries.listed(guest_workspace()) == []


def test_a_job_ends_its_work_although_she_signs_out(workspace, lstm):
    text, has_left = texts.add(workspace, "diary", RECORDS), threading.Event()
    visitor = Workspace(workspace.storage, Person(is_signed_in=lambda: not has_left.is_set()))

    def work(granted, report):
        has_left.wait(30)
        return projects.create_from_text(granted, "new", ["A"], text, Plan(NO_CUTS), Engine(lstm))

    job = visitor.start_job("create", work)
    has_left.set()
    assert job.wait(30)
    assert projects.listed(workspace) == [job.result]
    with pytest.raises(SignedOutError):
        visitor.find_job("create")


def test_what_has_gone_is_never_taken_for_its_successor(workspace):
    project, text = make_project(workspace), texts.add(workspace, "diary", RECORDS)
    projects.delete(workspace, project, projects.workload(workspace, project))
    texts.delete(workspace, text)
    new_project, new_text = make_project(workspace), texts.add(workspace, "diary", RECORDS)
    assert new_project.id > project.id
    assert new_text.id > text.id
    for use in (
        lambda: projects.delete(workspace, project, projects.workload(workspace, project)),
        lambda: projects.rename(workspace, project, "mine"),
        lambda: projects.remove_annotator(
            workspace,
            project.annotators[0],
            projects.workload(workspace, project, project.annotators[0]),
        ),
        lambda: finish(workspace, project.annotators[0], 1),
        lambda: gold.adjudicated(workspace, project, None),
        lambda: texts.delete(workspace, text),
    ):
        with pytest.raises(CijieError, match="been deleted"):
            use()
    assert (projects.listed(workspace), texts.listed(workspace)) == ([new_project], [new_text])


def test_a_rename_never_replaces_one_that_she_has_not_seen(workspace):
    dictionaries.create(workspace, "terms")
    make_project(workspace), texts.add(workspace, "diary", RECORDS)
    for subject in (dictionaries, projects, texts):
        (seen,) = subject.listed(workspace)
        for _ in range(2):
            subject.rename(workspace, seen, "hers")
        with pytest.raises(CijieError, match="renamed hers meanwhile"):
            subject.rename(workspace, seen, "mine")
        assert [stored.name for stored in subject.listed(workspace)] == ["hers"]


def test_an_entry_that_she_has_not_seen_is_neither_replaced_nor_removed(workspace):
    entries.add(workspace, "terms", [Entry("茶盏")])
    stale, theirs = dictionaries.named(workspace, "terms"), Entry("茶盏", Kind.FORCE, note="宋")
    entries.add(workspace, stale, [theirs])
    for use, cause in (
        (lambda: entries.add(workspace, stale, [Entry("茶盞")]), r"just entered 茶盏 \(宋\)"),
        (lambda: entries.add_in_use(workspace, None, Entry("茶盏"), "new"), "just entered"),
        (lambda: entries.remove(workspace, stale.id, [Entry("茶盏")]), "changed or removed"),
        (lambda: dictionaries.delete(workspace, stale), "has changed meanwhile"),
    ):
        with pytest.raises(CijieError, match=cause):
            use()
    assert entries.add(workspace, stale, [theirs]) == [None]
    assert entries.listed(workspace, stale.id) == [theirs]


def test_an_entry_switches_no_dictionary_on(workspace):
    entries.add(workspace, "My words", [Entry("茶盏")])
    old = dictionaries.named(workspace, "My words")
    dictionaries.switch(workspace, old.id, on=False)
    with pytest.raises(CijieError, match="switched off meanwhile"):
        entries.add_in_use(workspace, old, Entry("窑"), "My words")
    entries.add_in_use(workspace, None, Entry("窑"), "My words")
    found = [(stored.name, stored.active) for stored in dictionaries.listed(workspace)]
    assert found == [("My words", False), ("My words 2", True)]


def test_importing_a_project_is_all_or_nothing(workspace, monkeypatch):
    exchange = Exchange("news", "PKU", "A", [DONE])
    with monkeypatch.context() as patch:
        patch.setattr(projects, "MOST_ANNOTATORS", 1)  # so that the file's own is one too many
        with pytest.raises(CijieError, match="1 to 1 annotators"):
            exchanges.import_project(workspace, exchange, "a.jsonl", "news", "B")
    assert projects.listed(workspace) == []
    project = exchanges.import_project(workspace, exchange, "a.jsonl", "news", "B")
    assert gold.own(workspace, project.annotator("A")).sentences == [WORDS]


def test_an_annotator_gets_no_cuts_of_a_sentence_that_she_has_not_finished(workspace):
    project = make_project(workspace, team="ABC")
    a, b, c = project.annotators
    finish(workspace, a, 2), finish(workspace, b, 3)
    (dispute,) = gold.disputes(workspace, project, a).open
    gold.rule(workspace, project, dispute, [2])
    hidden, queue = gold.adjudicated(workspace, project, c), gold.disputes(workspace, project, c)
    assert (hidden.sentences, hidden.withheld, queue.open, queue.ruled) == ([], 1, [], [])
    finish(workspace, c, 2)
    assert gold.adjudicated(workspace, project, c).sentences == [WORDS]


def test_work_that_she_has_not_seen_is_not_deleted(workspace):
    project = make_project(workspace)
    seen = projects.workload(workspace, project)
    finish(workspace, project.annotators[1], 1)
    for use, target in (
        (projects.delete, project),
        (projects.remove_annotator, project.annotators[1]),
    ):
        with pytest.raises(CijieError, match="saved there meanwhile"):
            use(workspace, target, seen)
    assert projects.listed(workspace) == [project]


def test_a_ruling_does_not_hold_for_the_next_person_of_a_name(workspace):
    project = make_project(workspace)
    a, b = project.annotators
    finish(workspace, a, 2), finish(workspace, b, 3)
    gold.rule(workspace, project, *gold.disputes(workspace, project, None).open, [2])
    projects.remove_annotator(workspace, b, projects.workload(workspace, project, b))
    finish(workspace, projects.add_annotator(workspace, project, "B"), 3)
    assert len(gold.disputes(workspace, project, None).open) == 1


def test_an_import_into_a_new_dictionary_never_reaches_an_old_one(workspace):
    entries.add(workspace, "terms", [Entry("茶盏")])
    with pytest.raises(CijieError, match="already a dictionary called terms"):
        entries.import_entries(workspace, entries.NewDictionary("terms"), [Entry("窑")])
    assert [stored.size for stored in dictionaries.listed(workspace)] == [1]


def test_two_people_cannot_learn_under_one_name(workspace):
    sentences = [from_words([f"第{n}号", "茶盏", "很", "好"]) for n in range(10)]
    job = criteria.start_learning(workspace, criteria.Lesson("MINE", sentences, "news"), None)
    for _ in range(2):  # while it is being learned, and after
        with pytest.raises(CijieError, match="Someone is learning"):
            criteria.start_learning(
                workspace, criteria.Lesson("mine", sentences[::-1], "news"), None
            )
        assert job.wait(60)
    assert [stored.name for stored in criteria.listed(workspace)] == ["MINE"]
