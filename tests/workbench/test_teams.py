from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.core.annotation.allotment import OverlapPlan, allot
from cijie.core.annotation.exchange import Exchange
from cijie.core.annotation.work import Annotation, Edit, Sentence, SentenceStatus
from cijie.core.dictionary.entry import Entry
from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.text.alignment import from_words
from cijie.workbench import (
    annotations,
    dictionaries,
    entries,
    exchanges,
    gold,
    projects,
    teams,
    texts,
)
from cijie.workbench.accounts import open_account
from cijie.workbench.projects import MOST_ANNOTATORS, Origin
from cijie.workbench.workspace import NotPermittedError, Person, Workspace

QUEUE = [Sentence(10 + n, from_words(["研究", "生命", str(n)])) for n in range(6)]


@pytest.fixture
def member(workspace):
    def make(name):
        with workspace.writing() as transaction:
            account = open_account(transaction, name, "no password", is_administrator=False)
        return Workspace(workspace.storage, Person(account=account))

    return make


def start(owner, *team):
    accounts = [person.person.account for person in team]
    return projects.create(owner, "news", Origin("text", "PKU"), QUEUE, accounts)


def seat(person):
    return projects.listed(person)[0].annotator(person.person.account.name)


def share_of(person):
    return [n for n, status in enumerate(annotations.statuses(person, seat(person))) if status]


def work(person, positions, cut=2, status=SentenceStatus.ACCEPTED):
    edits = [Edit(position, (cut, 4), status, "", "1", ("",)) for position in positions]
    assert not annotations.save(person, seat(person), edits)


def take_in(person, project, name, sentences):
    done = [Annotation(s.line, s.start, s.start, SentenceStatus.ACCEPTED) for s in sentences]
    sent = Exchange("news", "PKU", name, done)
    seen = exchanges.preview(person, project, sent, name)
    return seen, exchanges.receive(person, project, sent, "work.jsonl", seen, merge=True)


@given(st.integers(1, 12), st.integers(1, 12), st.integers(1, 100))
def test_shares_are_even_and_overlap_as_asked(people, each, percent):
    each = min(each, people)
    shares = allot(range(100), dict.fromkeys(range(people), ()), OverlapPlan(each, percent))
    sizes = [len(share) for share in shares.values()]
    holders = Counter(line for share in shares.values() for line in share)
    assert max(sizes) - min(sizes) <= 1
    assert sorted(holders.values()) == [1] * (100 - percent) + [each] * percent


def test_everyone_overlaps_with_everyone():
    shares = allot(range(200), dict.fromkeys(range(6), ()), OverlapPlan(2))
    assert all(one & other for one, other in combinations(shares.values(), 2))


def test_sharing_out_again_keeps_what_was_begun_and_fills_what_was_left(member):
    owner, a, b, c = map(member, "OABC")
    teams.share_out(owner, start(owner, a, b, c), OverlapPlan(2))
    assert [len(share_of(person)) for person in (a, b, c)] == [4, 4, 4]
    work(a, begun := share_of(a)[:3], status=SentenceStatus.DRAFT)
    (stale,) = projects.listed(owner)
    projects.remove_annotator(owner, seat(c), projects.workload(owner, stale, seat(c)))
    assert teams.progress(owner, stale).understaffed == 4
    with pytest.raises(CijieError, match="team has changed"):
        teams.share_out(owner, stale, OverlapPlan(1))
    with pytest.raises(CijieError, match="1 to 2 annotators"):
        teams.share_out(owner, projects.listed(owner)[0], OverlapPlan(3))
    teams.share_out(owner, projects.listed(owner)[0], OverlapPlan(1))
    assert (share_of(a), sorted(share_of(a) + share_of(b))) == (begun, list(range(6)))
    found = teams.progress(owner, stale)
    assert [+counts for counts in found.statuses.values()] == [{"draft": 3}, {"unseen": 3}]
    assert found.understaffed == 0


def test_a_sentence_given_to_one_is_gold_by_her_word_and_hidden_from_the_other(member):
    owner, a, b = map(member, "OAB")
    teams.share_out(owner, project := start(owner, a, b), OverlapPlan(2, 50))
    work(a, share_of(a))
    singles = {10 + position for position in share_of(a) if position not in share_of(b)}
    assert set(gold.adjudicated(owner, project, None).by_line) == singles != set()
    work(b, share_of(b))
    assert len(gold.adjudicated(owner, project, None).by_line) == 6
    assert singles.isdisjoint(gold.adjudicated(b, project, None).by_line)


def test_an_owner_who_annotates_is_blind_in_her_own_share(member):
    owner, a, b = map(member, "OAB")
    project = start(owner, owner, a, b)
    work(a, range(6)), work(b, range(6), cut=3)
    (dispute, *_) = gold.disputes(a, project, None).open
    assert gold.disputes(owner, project, seat(a)).open == []
    marks = teams.scores(owner, project, {sentence.line: sentence.start for sentence in QUEUE})
    assert [mark.finished for mark in marks.values()] == [0, 0, 0]
    for use in (
        lambda: gold.own(owner, seat(a)),
        lambda: exchanges.export(owner, project, seat(a)),
        lambda: gold.rule(owner, project, dispute, [2]),
    ):
        with pytest.raises(NotPermittedError):
            use()
    work(owner, [0])
    assert [found.line for found in gold.disputes(owner, project, None).open] == [10]
    for _ in range(2):
        teams.share_out(owner, project, OverlapPlan(2))
    assert [event.action for event in teams.history(owner, project)].count("share out") == 1
    assert len(gold.disputes(owner, project, None).open) == 6


def test_an_owner_who_annotates_imports_a_second_file_and_learns_no_cuts_by_it(member):
    project = start(owner := member("O"), owner)
    take_in(owner, project, "Bo", QUEUE[:2])
    seen, change = take_in(owner, project, "Bo", QUEUE[:3])
    assert (len(seen.added), len(seen.different), seen.same, change.sentences) == (1, 2, None, 1)


def test_sentences_changed_after_they_were_finished_are_counted_once(member):
    owner, a, b = map(member, "OAB")
    project = start(owner, a, b)

    def edit(position, cut, status):
        assert not annotations.save(a, seat(a), [Edit(position, (cut, 4), status, "", "1", ("1",))])

    work(a, [0, 1, 2]), work(a, [3], status=SentenceStatus.DRAFT)
    edit(2, 2, SentenceStatus.UNSURE), edit(3, 3, SentenceStatus.ACCEPTED)
    assert teams.amended(b, project) == {}
    edit(0, 3, SentenceStatus.ACCEPTED), edit(0, 1, SentenceStatus.ACCEPTED)
    edit(1, 2, SentenceStatus.DRAFT)
    annotations.undo(b, take_in(b, project, "B", QUEUE[:1])[1])
    assert teams.amended(b, project) == {seat(a): 2, seat(b): 1}
    events = [(e.made_by, e.subject) for e in teams.history(owner, project) if e.action == "amend"]
    assert events == [("B", "10"), ("A", "11"), ("A", "10")]


def test_scores_count_unfinished_work_against_a_gold_in_any_order(member):
    owner, a, b, idle = map(member, "OABI")
    project = start(owner, a, b, idle)
    work(a, [0, 1, 5]), work(b, [0]), work(b, [1], cut=3, status=SentenceStatus.DRAFT)
    answers = dict(enumerate([QUEUE[1].start, from_words(["别的"]), QUEUE[0].start], 10))
    found = [
        (mark.finished, mark.begun, mark.on_finished.f1, mark.on_all.f1)
        for mark in teams.scores(owner, project, answers).values()
    ]
    assert found == [(2, 0, 1, 1), (1, 1, 1, pytest.approx(4 / 6)), (0, 0, None, None)]


def test_a_project_holds_a_hundred_annotators(member):
    owner, *team = map(member, map(str, range(MOST_ANNOTATORS + 1)))
    project = start(owner, *team)
    teams.share_out(owner, project, OverlapPlan(50))
    assert {counts.total() for counts in teams.progress(owner, project).statuses.values()} == {3}
    with pytest.raises(CijieError, match="1 to 100 annotators"):
        teams.add_annotators(owner, project, [owner.person.account])


def test_history_says_who_did_what(member):
    owner, a, b, judge = map(member, "OABJ")
    project = start(owner, a, b)
    for _ in range(2):
        teams.set_adjudicator(owner, project, judge.person.account, True)
    work(a, [0]), work(b, [0], cut=3)
    gold.rule(judge, project, *gold.disputes(judge, project, None).open, [2])
    queue = gold.disputes(owner, project, None)
    assert list(queue.judges.values()) == ["J"]
    gold.reopen(judge, project, *queue.ruled[0])
    assert [(e.made_by, e.action, e.subject) for e in teams.history(owner, project)] == [
        ("J", "reopen", "10"),
        ("O", "add adjudicator", "J"),
        ("O", "add annotator", "A, B"),
        ("O", "create", "news"),
    ]
    projects.delete(owner, project, projects.workload(owner, project))


def test_one_persons_dictionaries_change_nobody_elses_cuts(member, workspace):
    a, b = map(member, "AB")
    for person in (a, b):
        entries.add_in_use(person, None, Entry("茶盏"), "My words")
    hers, his = (dictionaries.named(person, "My words") for person in (a, b))
    dictionaries.share(a, hers.id, True)
    with pytest.raises(CijieError, match="already a dictionary called My words"):
        dictionaries.share(b, his.id, True)
    assert [stored.active for stored in dictionaries.listed(b)] == [False, True]
    dictionaries.switch(b, hers.id, True), dictionaries.switch(b, his.id, False)
    dictionaries.switch(a, hers.id, False)
    assert [len(dictionaries.in_memory(person)) for person in (a, b, workspace)] == [0, 1, 0]

    assert entries.add_in_use(b, None, Entry("窑"), "My words").dictionary == "My words 2"
    entries.add(b, dictionaries.listed(b)[0], [Entry("窑")])
    assert [change.made_by for change in dictionaries.history(a)] == ["B", "A", "A", "A"]
    dictionaries.share(a, hers.id, False)
    assert [d.name for d in dictionaries.in_memory(b)] == ["My words 2"]


def test_two_people_can_name_their_texts_alike_but_share_only_one(member):
    a, b = map(member, "AB")
    hers, his = (texts.add(person, "diary", [Record("茶盏")]) for person in (a, b))
    texts.share(a, hers, True)
    with pytest.raises(CijieError, match="exists already"):
        texts.share(b, his, True)
    labels = [b.person.label(text.name, text.ownership) for text in texts.listed(b)]
    assert labels == ["diary", "diary · A"]
