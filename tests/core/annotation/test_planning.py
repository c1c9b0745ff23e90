import pytest

from cijie.core.annotation.planning import (
    IMPORTED_CUTS,
    NO_CUTS,
    Plan,
    plan_sentences,
    shared_starts,
)
from cijie.core.annotation.work import LONGEST_SENTENCE, Order, doubt
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.text.alignment import from_words

LINES = ["好", "", "星环协议今天发布", "乒乓球拍卖完了", "我们 去学校", "研究生命的起源"]


@pytest.fixture
def engine(lstm):
    return Engine(lstm, [Dictionary([Entry("议今", Kind.FORCE)])])


def test_a_criterion_starts_with_her_dictionaries_and_blank_lines_are_left_out(engine):
    queue = plan_sentences(Plan("PKU"), LINES, engine)
    assert [sentence.line for sentence in queue] == [1, 3, 4, 5, 6]
    assert "议今" in queue[1].start.words


def test_the_other_starting_points(engine):
    assert plan_sentences(Plan(NO_CUTS), LINES, engine)[3].start.words == ["我们", "去学校"]
    given = from_words(["研究生", "命"])
    assert plan_sentences(Plan(IMPORTED_CUTS), [given], engine)[0].start == given


def test_the_least_certain_come_first_whatever_the_start(engine):
    queue = plan_sentences(Plan("UNC", Order.LEAST_CERTAIN), LINES, engine)
    doubts = [doubt(sentence.start) for sentence in queue]
    assert doubts == sorted(doubts, reverse=True)
    assert doubts[0] > doubts[-1] == 0
    blank = plan_sentences(Plan(NO_CUTS, Order.LEAST_CERTAIN, size=2), LINES, engine)
    assert [s.line for s in blank] == [s.line for s in queue[:2]]


def test_a_sample_depends_on_its_seed_alone(engine):
    def sample(seed, size):
        plan = Plan(NO_CUTS, Order.RANDOM, seed, size)
        return [sentence.line for sentence in plan_sentences(plan, ["好"] * 100, engine)]

    assert sample(7, 5) == sample(7, 20)[:5] != sample(8, 5)
    assert sorted(sample(7, None)) == list(range(1, 101))


@pytest.mark.parametrize(
    ("start", "lines", "cause"),
    [
        (NO_CUTS, [" "], "no sentences"),
        (NO_CUTS, ["好", "字" * (LONGEST_SENTENCE + 1)], "Line 2 has 2001"),
        ("PKU", ["好"] * 50_001, "Take a sample"),
        (IMPORTED_CUTS, ["好"], "no cuts to import"),
    ],
)
def test_refusals_name_the_cause(engine, start, lines, cause):
    with pytest.raises(CijieError, match=cause):
        plan_sentences(Plan(start), lines, engine)


def test_only_shared_cuts_count_as_a_shared_start():
    starts = {"A": "PKU", "B": "PKU", "C": "AS", "D": NO_CUTS, "E": NO_CUTS, "F": None, "G": None}
    assert shared_starts(starts) == {"PKU": ["A", "B"]}
