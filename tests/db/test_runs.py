import pytest
from sqlalchemy import func, select

from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.rows import GivenRow
from cijie.core.scoring.scorecard import score_gold
from cijie.core.text.alignment import from_words
from cijie.db.runs import RunStore, Setup
from cijie.db.schema.runs import scores

NAME = "'); DROP TABLE runs; -- \0 金.txt"


@pytest.fixture(scope="module")
def card(lstm):
    gold = [from_words(["我们", "喜欢", "蓝的\0猫"]), from_words(["好"])]
    return score_gold(gold, Engine(lstm), [GivenRow(NAME, gold)])


def test_a_run_comes_back_as_it_was_saved(database, card):
    store = RunStore(database)
    run = store.add(Setup(NAME, "lstm", "abc", (NAME,), "words.txt"), card)
    assert store.all() == [run]
    for saved, loaded in zip(card.scores, store.scores(run.id), strict=True):
        assert loaded.by_sentence.tolist() == saved.by_sentence.tolist()
        assert vars(loaded) | {"by_sentence": 0} == vars(saved) | {"by_sentence": 0}


def test_deleting_a_run_takes_its_scores_and_no_others(database, card):
    store = RunStore(database)
    first, second, third = (store.add(Setup(name, "lstm", "abc"), card) for name in "abc")
    store.delete(second.id)
    assert store.all() == [third, first]
    with database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(scores)) == 2 * len(card.scores)
    with pytest.raises(CijieError, match="deleted"):
        store.scores(second.id)
    store.delete(third.id)
    assert store.add(third.setup, card).id > third.id
