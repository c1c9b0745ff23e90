import pytest

from cijie.core.annotation.consistency import find_inconsistencies
from cijie.core.annotation.work import Edit, Sentence, SentenceStatus
from cijie.core.errors import CijieError
from cijie.core.text.alignment import align, from_words
from cijie.core.text.cuts import cuts_of
from cijie.workbench import annotations, exchanges, gold, projects
from cijie.workbench.projects import Origin

QUEUE = [Sentence(5, from_words(["研究", "生命"])), Sentence(2, from_words(["你好", "\0"]))]


@pytest.fixture
def project(workspace):
    return projects.create(workspace, "'; 项目", Origin("text", "PKU"), QUEUE, ["A", "B"])


def edit(cuts, revision, *follows, position=0, status=SentenceStatus.ACCEPTED, note=""):
    return Edit(position, cuts, status, note, revision, follows or ("",))


def previewed(workspace, *arguments):
    found = exchanges.preview(workspace, *arguments)
    return len(found.added), found.same, len(found.different), found.foreign


def receive(workspace, project, sent, name, overwrite=False):
    seen = exchanges.preview(workspace, project, sent, name)
    return exchanges.receive(
        workspace, project, sent, "work.jsonl", seen, merge=True, overwrite=overwrite
    )


def words(workspace, annotator):
    return str(annotations.at(workspace, annotator, [0])[0].segmentation)


def test_annotators_see_only_their_own_work(workspace, project):
    a, b = project.annotators
    annotations.save(workspace, a, [edit((3,), "1", note="?"), edit((2,), "2", position=1)])
    assert annotations.statuses(workspace, a) == [SentenceStatus.CHANGED, SentenceStatus.ACCEPTED]
    assert annotations.statuses(workspace, b) == [SentenceStatus.UNSEEN] * 2
    assert (words(workspace, a), words(workspace, b)) == ("研究生 命", "研究 生命")
    assert [str(sentence) for sentence in gold.own(workspace, a).sentences] == [
        "你好 \0",
        "研究生 命",
    ]
    assert gold.adjudicated(workspace, project, None).sentences == []


def test_an_edit_replaces_only_what_its_author_had_seen(workspace, project):
    a, _ = project.annotators
    first, other_tab = edit((1,), "1"), edit((3,), "x")
    assert annotations.save(workspace, a, [first, first, other_tab]) == [other_tab]
    assert annotations.save(workspace, a, [edit((1, 2), "2", "", "1")]) == []
    assert annotations.save(workspace, a, [first]) == [first]
    assert words(workspace, a) == "研 究 生命"


@pytest.fixture
def wavering(workspace):
    """An annotator who has cut 研究生 and 你好 in two ways each."""
    cut = ["研究生 说 你好", "研究 生 来 了", "研究 生 说 你 好"]
    queue = [Sentence(line, from_words(words.split())) for line, words in enumerate(cut, 1)]
    (annotator,) = projects.create(workspace, "two", Origin("text", "PKU"), queue, "A").annotators
    edits = [edit(cuts_of(s.start), "1", position=n) for n, s in enumerate(queue)]
    annotations.save(workspace, annotator, edits)
    return annotator


def inconsistency(workspace, annotator, string):
    found = find_inconsistencies(annotations.saved(workspace, annotator).values())
    return next(item for item in found if item.string == string)


def her_gold(workspace, annotator):
    return list(map(str, gold.own(workspace, annotator).sentences))


def test_a_recut_of_many_sentences_is_all_or_nothing(workspace, wavering):
    seen = inconsistency(workspace, wavering, "研究生")
    annotations.save(workspace, wavering, [edit((2, 3), "2", "1", position=1)])
    before = her_gold(workspace, wavering)
    with pytest.raises(CijieError, match="edited meanwhile"):
        annotations.recut(workspace, wavering, seen, ())
    assert her_gold(workspace, wavering) == before
    annotations.recut(workspace, wavering, inconsistency(workspace, wavering, "研究生"), ())
    assert her_gold(workspace, wavering)[1:] == ["研究生 来了", "研究生 说 你 好"]


def test_recuts_are_undone_from_their_history_and_keep_later_edits(workspace, wavering):
    for string in ("研究生", "你好"):
        annotations.recut(workspace, wavering, inconsistency(workspace, wavering, string), ())
    follows = annotations.at(workspace, wavering, [1])[1].revision
    annotations.save(workspace, wavering, [edit((3,), "2", follows, position=1)])
    second, first = annotations.recuts(workspace, wavering)
    with pytest.raises(CijieError, match="changed since"):
        annotations.undo(workspace, first)
    assert (annotations.undo(workspace, second), annotations.undo(workspace, first)) == (1, 1)
    assert her_gold(workspace, wavering)[1:] == ["研究生 来了", "研究 生 说 你 好"]
    with pytest.raises(CijieError, match="undone already"):
        annotations.undo(workspace, second)


def test_a_lapsed_ruling_does_not_revive_for_a_third_annotator(workspace, project):
    a, b = project.annotators
    annotations.save(workspace, a, [edit((2,), "1")])
    annotations.save(workspace, b, [edit((3,), "1")])
    (ruled,) = gold.disputes(workspace, project, None).open
    gold.rule(workspace, project, ruled, [2, 3])
    annotations.save(workspace, a, [edit((3,), "2", "1")])
    annotations.save(workspace, projects.add_annotator(workspace, project, "C"), [edit((2,), "1")])
    (again,) = gold.disputes(workspace, project, None).open
    assert (again.key, gold.adjudicated(workspace, project, None).sentences) == (ruled.key, [])
    with pytest.raises(CijieError, match="readings have changed"):
        gold.rule(workspace, project, ruled, [2])
    gold.rule(workspace, project, again, [2])
    assert list(map(str, gold.adjudicated(workspace, project, None).sentences)) == ["研究 生命"]


def test_an_import_does_what_its_preview_showed_and_can_be_undone(workspace, project):
    a, b = project.annotators
    annotations.save(workspace, b, [edit((3,), "1"), edit((1,), "1", position=1)])
    sent = exchanges.export(workspace, project, b)
    stale = exchanges.preview(workspace, project, sent, "A")
    annotations.save(workspace, a, [edit((1,), "1", note="\0")])
    with pytest.raises(CijieError, match="changed since the preview"):
        exchanges.receive(workspace, project, sent, "b.jsonl", stale, merge=True, overwrite=True)
    with pytest.raises(CijieError, match="Two annotators are called A"):
        exchanges.receive(workspace, project, sent, "b.jsonl", stale)

    before = annotations.saved(workspace, a), projects.listed(workspace)
    for name in "AC":
        receive(workspace, project, sent, name, overwrite=True)
    for change in exchanges.imports(workspace, project):
        assert annotations.undo(workspace, change) == 2
    assert (annotations.saved(workspace, a), projects.listed(workspace)) == before


def test_a_ruling_keeps_the_originals_and_is_not_overruled_unseen(workspace, project):
    a, b = project.annotators
    annotations.save(workspace, a, [edit((2,), "1")])
    annotations.save(workspace, b, [edit((3,), "2")])
    (dispute,) = gold.disputes(workspace, project, None).open
    gold.rule(workspace, project, dispute, [2, 3])
    with pytest.raises(CijieError, match=r"just ruled 研究 \| 生 \| 命"):
        gold.rule(workspace, project, dispute, [3])
    assert [str(sentence) for sentence in gold.adjudicated(workspace, project, None).sentences] == [
        "研究 生 命"
    ]
    assert (words(workspace, a), words(workspace, b)) == ("研究 生命", "研究生 命")
    gold.reopen(workspace, project, dispute, (2, 3))
    assert gold.adjudicated(workspace, project, None).sentences == []


def test_work_travels_by_file_and_replaces_nothing_unasked(workspace, project):
    annotations.save(workspace, project.annotators[0], [edit((1,), "1", note="mine")])
    task = exchanges.export(workspace, project, None)
    assert [(x.segmentation, x.note) for x in task.annotations] == [(s.start, "") for s in QUEUE]

    blank = [Sentence(s.line, align(s.text, s.text.split())) for s in task.sentences]
    away = projects.create(workspace, "away", Origin("task", "(no cuts)"), blank, ["C"])
    annotations.save(workspace, away.annotators[0], [edit((3,), "2")])
    sent = exchanges.export(workspace, away, away.annotators[0])

    assert previewed(workspace, project, sent, "C") == (1, 0, 0, 0)
    assert projects.listed(workspace)[1].annotator("C") is None
    receive(workspace, project, sent, "C")
    assert projects.listed(workspace)[1].annotator("C").started_from == "(no cuts)"
    assert previewed(workspace, project, sent, "C") == (0, 1, 0, 0)
    assert receive(workspace, project, sent, "C") is None
    assert previewed(workspace, project, sent, "A") == (0, 0, 1, 0)
    assert receive(workspace, project, sent, "A") is None
    assert words(workspace, project.annotators[0]) == "研 究生命"
    receive(workspace, project, sent, "A", overwrite=True)
    assert words(workspace, project.annotators[0]) == "研究生 命"


@pytest.mark.parametrize(
    ("name", "people", "cause"),
    [
        ("'; 项目", ["A"], "exists already"),
        (" ", ["A"], "1 to 100"),
        ("new", [], "1 to 100 annotators"),
        ("new", ["A", " A"], "Two annotators are called A"),
    ],
)
def test_bad_names_are_refused(workspace, project, name, people, cause):
    with pytest.raises(CijieError, match=cause):
        projects.create(workspace, name, project.origin, QUEUE, people)
    assert projects.listed(workspace) == [project]


def test_deleting_takes_the_work_along(workspace, project):
    a, b = project.annotators
    for person in (a, b):
        annotations.save(workspace, person, [edit((1,), "1")])
    projects.remove_annotator(workspace, b, projects.workload(workspace, project, b))
    with pytest.raises(CijieError, match="no longer an annotator"):
        annotations.save(workspace, b, [edit((2,), "2", "1")])
    with pytest.raises(CijieError, match="at least one"):
        projects.remove_annotator(workspace, a, projects.workload(workspace, project, a))
    assert not annotations.saved(workspace, projects.add_annotator(workspace, project, "B"))
    projects.delete(workspace, project, projects.workload(workspace, project))
    assert projects.listed(workspace) == []
    with pytest.raises(CijieError, match="deleted"):
        annotations.save(workspace, a, [edit((2,), "2", "1")])
