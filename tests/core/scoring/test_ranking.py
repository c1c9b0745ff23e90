import pytest

from cijie.core.criteria import BUILT_IN
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.scoring.counts import Counts
from cijie.core.scoring.ranking import rank, rank_criteria


def test_a_tie_is_called_a_tie():
    def sentences(*correct):
        return [Counts(10, 10, count) for count in correct * 20]

    near = [*sentences(8, 10)[:-1], Counts(10, 10, 9)]
    standings = rank({"far": sentences(5, 6), "near": near, "best": sentences(10, 8)})
    assert [(s.criterion, s.rank) for s in standings] == [("best", 1), ("near", 1), ("far", 3)]
    assert standings[0].f1.low < 0.9 < standings[0].f1.high
    assert standings[2].behind_best.value == pytest.approx(0.35)


def test_a_higher_f1_never_ranks_below_a_lower_one():
    """The steady one is surely behind the best, and the erratic one, though lower, is not."""
    correct = {
        "best": [90] * 30,
        "steady": [89] * 30,
        "erratic": [100, 100, 100, 40] * 7 + [100] * 2,
    }
    standings = rank({name: [Counts(100, 100, n) for n in row] for name, row in correct.items()})
    assert [(s.criterion, s.rank) for s in standings] == [(name, 1) for name in correct]


def test_a_row_s_own_cuts_rank_it_first(lstm):
    engine = Engine(lstm)
    texts = [f"王小明在{1990 + n}年3月买了两个苹果" for n in range(30)]
    gold = [rows["MSRA"] for rows in engine.batch(texts, "MSRA")]
    standings = {s.criterion: s for s in rank_criteria(gold, engine)}
    assert sorted(standings) == list(BUILT_IN)
    assert (standings["MSRA"].rank, standings["MSRA"].f1.value) == (1, 1)
    assert standings["UD"].rank > 1
    with pytest.raises(CijieError, match="needs 30 finished sentences, and there are 29"):
        rank_criteria(gold[1:], engine)
