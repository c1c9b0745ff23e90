import pytest

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.outside.aligned import align_row
from cijie.core.rows import GivenRow
from cijie.core.scoring.counts import KnownWords
from cijie.core.scoring.scorecard import (
    MOST_CHARACTERS,
    Setting,
    compare_scores,
    gold_checksum,
    score_gold,
)
from cijie.core.text.alignment import from_words

GOLD = [from_words(line.split()) for line in ["我们 喜欢 蓝的猫和狗 。", "今天 天气 很 好 。"] * 10]


def test_every_row_is_scored_with_and_without_the_dictionaries(lstm):
    engine = Engine(lstm, [Dictionary([Entry("蓝的猫和狗", Kind.FORCE)])])
    reports = []
    card = score_gold(
        GOLD, engine, [GivenRow("mine", GOLD)], report=lambda *done: reports.append(done)
    )
    scores = {(score.name, score.setting): score for score in card.scores}
    assert len(scores) == 2 * len(lstm.criteria) + 1
    assert card.scores[0].name == "mine"
    assert reports[-1][0] == reports[-1][1]

    plain, helped = scores["PKU", Setting.PLAIN], scores["PKU", Setting.DICTIONARIES]
    assert (plain.counts.oov, plain.counts.oov_correct, helped.counts.oov_correct) == (10, 0, 10)
    assert (("蓝的猫和狗",), 10) in [(m.gold, m.occurrences) for m in plain.mistakes]
    assert compare_scores(helped, plain)["f1"].low > 0


def test_oov_recall_is_not_compared_across_word_lists(lstm):
    one, other = (
        score_gold(GOLD, Engine(lstm), known_words=KnownWords(words)).scores[0]
        for words in (["我们"], ["今天"])
    )
    assert one.counts.oov == other.counts.oov == 80
    assert "oov_recall" not in compare_scores(one, other)
    assert "oov_recall" in compare_scores(one, one)


def test_the_checksum_tells_apart_two_cuts_of_one_text():
    assert gold_checksum([from_words(["一个"])]) != gold_checksum([from_words(["一", "个"])])


def test_a_gold_that_is_empty_or_too_large_is_refused(lstm):
    with pytest.raises(CijieError, match="no words"):
        score_gold([], Engine(lstm))
    with pytest.raises(CijieError, match="2,000,001 characters"):
        score_gold([from_words(["好" * (MOST_CHARACTERS + 1)])], Engine(lstm))


def test_a_tool_that_lacks_a_line_is_scored_on_the_rest_and_can_still_be_paired(lstm):
    lines = ["江 泽民 明天 去 图书馆 看书 。", "好 。", "同学 们 听 了 都 很 高兴 。"]
    gold = [from_words(line.split()) for line in lines]
    text = [Record(sentence.text, "gold", n) for n, sentence in enumerate(gold, 1)]
    tool = align_row("Li", text, [Record(lines[0]), Record(lines[2])])
    scores = {score.name: score for score in score_gold(gold, Engine(lstm), [tool]).scores}
    assert scores["Li"].by_sentence[:, 2].tolist() == [7, 0, 8]
    assert scores["Li"].changes == [("好。", "", [2])]
    assert "MSRA" not in scores["Li"].closest.criteria
    assert scores["PKU"].closest is None
    assert compare_scores(scores["Li"], scores["MSRA"])["f1"].value > 0
