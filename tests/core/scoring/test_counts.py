import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.core.errors import CijieError
from cijie.core.scoring.bootstrap import Estimate, differences, estimates, mean_of
from cijie.core.scoring.counts import Counts, KnownWords, count
from cijie.core.scoring.mistakes import EXAMPLE_CONTEXT, MistakeTally
from cijie.core.text.alignment import align, from_words


def cut(line):
    return from_words(line.split())


def test_a_word_is_right_only_with_both_its_edges():
    counts = count(cut("研究 生命 的 起源"), cut("研究生 命 的 起 源"), KnownWords(["研究", "的"]))
    assert counts == Counts(gold=4, predicted=5, correct=1, oov=2, oov_correct=0)
    assert (counts.precision, counts.recall, counts.f1) == (1 / 5, 1 / 4, 2 / 9)
    assert (counts.oov_rate, counts.oov_recall, counts.iv_recall) == (1 / 2, 0, 1 / 2)


def test_the_same_word_in_another_place_is_not_right():
    assert count(cut("人 人人"), cut("人人 人")).correct == 0


def test_counts_are_pooled_and_not_averaged():
    gold, output = [cut("好"), cut("大 家 都 来")], [cut("好"), cut("大家 都来")]
    pooled = count(gold, output)
    assert pooled == sum(map(count, gold, output), Counts())
    assert pooled.recall == 1 / 5


def test_nothing_to_score_is_not_zero():
    assert count([], []).f1 is None
    assert count(cut("好"), cut("好")).oov_recall is None


def test_width_does_not_make_a_word_unknown():
    gold = cut("２０２４年 ok 你")
    assert count(gold, gold, KnownWords(["2024年", "ｏｋ"])).oov == 1


def test_whitespace_is_no_part_of_the_text():
    assert count(cut("去 NewYork"), align("去　New York", ["去", "New York"])).f1 == 1


def test_another_text_is_refused_at_its_first_difference():
    with pytest.raises(CijieError, match=r"sentence 2, at character 3.*'他们来了'.*'他们走了'"):
        count([cut("好"), cut("他们 来 了")], [cut("好"), cut("他们 走 了")])
    with pytest.raises(CijieError, match="sentence 2"):
        count([cut("好"), cut("来")], [cut("好")])


def test_an_interval_is_as_wide_as_the_binomial_one():
    sentences = [Counts(1, 1, 1)] * 900 + [Counts(1, 1, 0)] * 100
    value, low, high = estimates(sentences)["f1"]
    assert value == 0.9
    assert (low, high) == pytest.approx((0.9 - 0.0186, 0.9 + 0.0186), abs=0.003)
    assert estimates(sentences) == estimates(sentences)
    assert "oov_recall" not in estimates(sentences)
    assert estimates([]) == {}


def test_pairing_finds_a_steady_lead_that_separate_intervals_hide():
    weaker = [Counts(20, 20, n % 19) for n in range(40)]
    stronger = [Counts(20, 20, n % 19 + 1) for n in range(40)]
    assert estimates(weaker)["f1"].high > estimates(stronger)["f1"].low
    assert differences(stronger, weaker)["f1"] == pytest.approx((0.05, 0.05, 0.05))
    assert not differences(weaker, weaker[::-1])["f1"].excludes_zero


def test_a_mean_of_four_is_twice_as_sure():
    assert mean_of([Estimate(0.9, 0.8, 0.94)] * 4) == pytest.approx((0.9, 0.85, 0.92))


def test_mistakes_are_the_smallest_stretches_by_frequency():
    tally = MistakeTally()
    tally.add(
        [cut("研究 生命 的 一 个 起源"), cut("来 一 个")],
        [cut("研究生 命 的 一个 起源"), cut("来 一个")],
    )
    assert tally.most_common(5) == [
        (("一", "个"), ("一个",), 2, "研究生命的一个起源"),
        (("研究", "生命"), ("研究生", "命"), 1, "研究生命的一个起源"),
    ]


def test_an_example_from_a_long_line_is_cut_around_the_mistake():
    tally, around = MistakeTally(), "好 " * 500
    tally.add([cut(f"{around}一 个 {around}")], [cut(f"{around}一个 {around}")])
    assert tally.most_common(1)[0].example == "一个".center(2 + 2 * EXAMPLE_CONTEXT, "好")


@given(st.lists(st.tuples(st.sampled_from("人大a1"), st.booleans(), st.booleans()), min_size=1))
def test_mistakes_hold_exactly_the_words_that_are_not_right(cells):
    gold, output = (cut("".join(cell[0] + " " * cell[n] for cell in cells)) for n in (1, 2))
    counts, tally = count(gold, output), MistakeTally()
    tally.add([gold], [output])
    mistakes = tally.most_common(len(cells))
    assert sum(len(m.gold) * m.occurrences for m in mistakes) == counts.gold - counts.correct
    assert sum(len(m.output) * m.occurrences for m in mistakes) == counts.predicted - counts.correct
