from dataclasses import replace

import pytest

from cijie.core.annotation.adjudication import adjudicate
from cijie.core.annotation.work import Edit, Sentence, SentenceStatus
from cijie.core.errors import CijieError
from cijie.core.text.alignment import align, from_words
from cijie.db.annotations import AnnotationStore, WorkImport
from cijie.db.projects import Origin, ProjectStore

QUEUE = [Sentence(5, from_words(["研究", "生命"])), Sentence(2, from_words(["你好", "\0"]))]


@pytest.fixture
def projects(database):
    return ProjectStore(database)


@pytest.fixture
def store(database):
    return AnnotationStore(database)


@pytest.fixture
def project(projects):
    return projects.create("'; 项目", Origin("text", "PKU"), QUEUE, ["A", "B"])


def edit(cuts, revision, *follows, position=0, status=SentenceStatus.ACCEPTED, note=""):
    return Edit(position, cuts, status, note, revision, follows or ("",))


def words(store, annotator):
    return str(store.at(annotator, [0])[0].segmentation)


def test_annotators_see_only_their_own_work(store, project):
    a, b = project.annotators
    store.save(a, [edit((3,), "1", note="?"), edit((2,), "2", position=1)])
    assert store.statuses(project, a) == [SentenceStatus.CHANGED, SentenceStatus.ACCEPTED]
    assert store.statuses(project, b) == [SentenceStatus.UNSEEN] * 2
    assert (words(store, a), words(store, b)) == ("研究生 命", "研究 生命")
    assert [str(sentence) for sentence in store.gold(project.id, "A")] == ["你好 \0", "研究生 命"]
    assert store.gold(project.id) == []
    assert [gold.annotator for gold in store.gold_sets()] == [None, "A", "B"]


def test_an_edit_replaces_only_what_its_author_had_seen(store, project):
    a, _ = project.annotators
    first, other_tab = edit((1,), "1"), edit((3,), "x")
    assert store.save(a, [first, first, other_tab]) == [other_tab]
    assert store.save(a, [edit((1, 2), "2", "", "1")]) == []
    assert store.save(a, [first]) == [first]
    assert words(store, a) == "研 究 生命"


def test_a_revision_of_many_sentences_is_all_or_nothing(store, project):
    a, _ = project.annotators
    store.save(a, [edit((2,), "1"), edit((2,), "2", position=1)])
    changed = [
        replace(x, segmentation=align(x.start.text, x.start.text.split()))
        for x in store.saved(a).values()
    ]
    store.save(a, [edit((1,), "3", "2", position=1)])
    with pytest.raises(CijieError, match="edited meanwhile"):
        store.revise(a, changed)
    assert words(store, a) == "研究 生命"
    store.revise(a, changed[1:])
    assert words(store, a) == "研究生命"


def test_a_ruling_keeps_the_originals_and_is_not_overruled_unseen(store, project):
    a, b = project.annotators
    store.save(a, [edit((2,), "1")])
    store.save(b, [edit((3,), "2")])
    (dispute,) = adjudicate(store.work(project.id), {}).disputes
    store.rule(project.id, dispute, [2, 3])
    with pytest.raises(CijieError, match=r"just ruled 研究 \| 生 \| 命"):
        store.rule(project.id, dispute, [3])
    assert [str(sentence) for sentence in store.gold(project.id)] == ["研究 生 命"]
    assert (words(store, a), words(store, b)) == ("研究 生命", "研究生 命")
    store.reopen(project.id, dispute)
    assert store.gold(project.id) == []


def test_work_travels_by_file_and_replaces_nothing_unasked(projects, store, project):
    store.save(project.annotators[0], [edit((1,), "1", note="mine")])
    task = store.export(project, None)
    assert [(x.segmentation, x.note) for x in task.annotations] == [(s.start, "") for s in QUEUE]

    blank = [Sentence(s.line, align(s.text, s.text.split())) for s in task.sentences]
    away = projects.create("away", Origin("task", "(no cuts)"), blank, ["C"])
    store.save(away.annotators[0], [edit((3,), "2")])
    sent = store.export(away, away.annotators[0])

    assert store.receive(project.id, sent, "C", dry_run=True) == WorkImport(1, 0, 0, 0)
    assert "C" not in store.work(project.id)
    store.receive(project.id, sent, "C")
    assert projects.all()[1].annotator("C").started_from == "(no cuts)"
    assert store.receive(project.id, sent, "C") == WorkImport(0, 1, 0, 0)
    assert store.receive(project.id, sent, "A") == WorkImport(0, 0, 1, 0)
    assert words(store, project.annotators[0]) == "研 究生命"
    store.receive(project.id, sent, "A", overwrite=True)
    assert words(store, project.annotators[0]) == "研究生 命"


@pytest.mark.parametrize(
    ("name", "people", "cause"),
    [
        ("'; 项目", ["A"], "exists already"),
        (" ", ["A"], "1 to 100"),
        ("new", [], "1 to 20"),
        ("new", ["A", " A"], "Two annotators are called A"),
    ],
)
def test_bad_names_are_refused(projects, project, name, people, cause):
    with pytest.raises(CijieError, match=cause):
        projects.create(name, project.origin, QUEUE, people)
    assert projects.all() == [project]


def test_deleting_takes_the_work_along(projects, store, project):
    a, b = project.annotators
    for person in (a, b):
        store.save(person, [edit((1,), "1")])
    projects.remove_annotator(b)
    with pytest.raises(CijieError, match="no longer an annotator"):
        store.save(b, [edit((2,), "2", "1")])
    with pytest.raises(CijieError, match="at least one"):
        projects.remove_annotator(a)
    assert not store.saved(projects.add_annotator(project.id, "B"))
    projects.delete(project.id)
    assert projects.all() == []
    with pytest.raises(CijieError, match="deleted"):
        store.save(a, [edit((2,), "2", "1")])
