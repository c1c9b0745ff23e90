from dataclasses import astuple
from itertools import accumulate

import opencc
import pytest
import regex
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cijie.core.criteria import BUILT_IN
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.models.windows import plan_windows
from cijie.core.text.folding import INVISIBLE
from cijie.core.text.segmentation import Segmentation
from cijie.core.text.units import split_units

AWKWARD = [*"我们词 \t\r\n\u3000\u0301\u200d\ufe0f\u0600\u20e3\x00\ud800.,@1a🇨👩🏽각ᄀ", "www."]
AWKWARD += [*"\u200b\u00adㄅㄚˊ˙#/"]
TEXTS = st.lists(st.one_of(st.characters(), st.sampled_from(AWKWARD)), max_size=30).map("".join)


@pytest.fixture(scope="module", params=["lstm", "bert"])
def engine(request):
    return Engine(request.getfixturevalue(request.param))


def assert_whole(text, row):
    clusters = {0, *accumulate(map(len, regex.findall(r"\X", text)))}
    assert row == Segmentation(text, row.spans)  # ordered, disjoint, only whitespace between
    assert {edge for span in row.spans for edge in span} <= clusters
    assert "".join("".join(row.words).split()) == "".join(text.split())
    assert len(row.probabilities) == max(len(text) - 1, 0)
    for start, end in row.spans:
        assert (row.probabilities[start : end - 1] <= 0.5).all()
        assert (row.probabilities[end - 1 : end] > 0.5).all()


@settings(max_examples=300)
@given(text=TEXTS)
@example(text="")
@example(text=" \u0301我")
def test_any_text_comes_back_whole(lstm, text):
    for row in Engine(lstm).compare(text, ["PKU", "UNC"]).values():
        assert_whole(text, row)


@settings(max_examples=15)
@given(text=TEXTS)
def test_any_text_comes_back_whole_from_bert(bert, text):
    assert_whole(text, Engine(bert).compare(text, "UNC")["UNC"])


@given(length=st.integers(1, 3000), size=st.integers(8, 509))
def test_windows_decide_every_gap_once(length, size):
    starts, ends, firsts, lasts = astuple(plan_windows(split_units("词" * length), size))
    assert [0, *lasts] == [*firsts, length]
    assert all((starts <= firsts) & (firsts < lasts) & (lasts <= ends) & (ends <= starts + size))


@given(st.lists(st.tuples(st.integers(0, 40), st.sampled_from("\u200b\u200c\u00ad\ufeff\ufe00"))))
@settings(max_examples=40)
def test_invisible_characters_change_no_word(lstm, insertions):
    text = "他于2023/11/28在Kite买了12,480个青霜釉，见www.a.cn。"
    engine = Engine(lstm, [Dictionary([Entry("青霜釉"), Entry("买|了", Kind.SPLIT)])])
    marked = list(text)
    for place, character in insertions:
        marked.insert(place, character)
    words = engine.compare("".join(marked), "PKU")["PKU"].words
    assert [INVISIBLE.sub("", word) for word in words] == engine.compare(text, "PKU")["PKU"].words


def test_a_line_is_cut_alike_however_much_of_it_is_encoded_at_once(lstm, monkeypatch):
    line = "全国人民代表大会常务委员会在中华人民共和国的首都开会，" * 40
    whole = Engine(lstm).compare(line, ["MSRA", "UNC"])
    monkeypatch.setattr("cijie.core.models.model._UNITS_AT_ONCE", 100)
    for name, row in Engine(lstm).compare(line, ["MSRA", "UNC"]).items():
        assert row.probabilities.tolist() == whole[name].probabilities.tolist()


def test_a_row_of_many_words_is_printed_as_a_short_one_is(lstm):
    row = Engine(lstm).compare(" 他在 𠮷野家\t吃了ok  面" * 60, "PKU")["PKU"]
    assert str(row) == " ".join(row.words)


def test_a_long_line_is_cut_as_its_sentences_are(lstm):
    sentence = "河边的柳树发芽了，孩子喜欢春天。"
    alone, repeated = (Engine(lstm).compare(sentence * n, "PKU")["PKU"] for n in (1, 3000))
    assert repeated.words == alone.words * 3000


def test_a_line_does_not_depend_on_its_batch_or_on_the_other_rows(engine):
    lines = ["研究生命的起源", "", "他說的確實在理", "  ", "南京市长江大桥", "好", "2024年 ok"]
    together = engine.batch(lines, ["UD", "UNC"])
    assert engine.batch(lines[::-1], ["UD", "UNC"])[::-1] == together
    for line, rows in zip(lines, together, strict=True):
        for name, row in rows.items():
            alone = engine.compare(line, name)[name]
            assert alone == row
            assert alone.probabilities == pytest.approx(row.probabilities, abs=1e-5)
            assert dict(alone.resemblance) == pytest.approx(dict(row.resemblance), abs=1e-5)


def whole_under(engine, text, string):
    return {name for name, row in engine.compare(text, BUILT_IN).items() if string in row.words}


@pytest.mark.parametrize(
    ("text", "string", "whole", "unattested"),
    [
        ("记者采访了王建华。", "王建华", set(BUILT_IN) - {"PKU", "UD"}, {"WTB"}),
        ("他于1998年3月来到北京。", "1998年3月", {"MSRA"}, {"WTB", "ZX"}),
        ("他于1998年3月来到北京。", "1998年", {"AS", "CTB6", "PKU"}, {"WTB", "ZX"}),
        ("他于1998年3月来到北京。", "3月", {"AS", "CITYU", "CTB6", "PKU"}, {"WTB", "ZX"}),
        ("这里有两个问题。", "两个", {"MSRA"}, set()),
        ("这是一个问题。", "一个", {"MSRA", "PKU"}, {"CNC"}),
        ("委员会批准了这项计划。", "委员会", set(BUILT_IN) - {"UD"}, set()),
        ("科学家发现了新的行星。", "科学家", set(BUILT_IN) - {"UD"}, set()),
        ("我们不能忘记历史。", "不能", {"AS", "CNC", "MSRA", "UD"}, set()),
        ("他在比赛中排名第一。", "第一", set(BUILT_IN) - {"CITYU"}, set()),
    ],
)
def test_rows_follow_their_corpus(engine, text, string, whole, unattested):
    assert whole_under(engine, text, string) - unattested == whole - unattested


@pytest.mark.parametrize("noun", ["我", "老师", "同学", "科学家"])
def test_the_plural_suffix_is_never_alone_in_the_treebanks(engine, noun):
    rows = engine.compare(f"{noun}们很高兴。", ["CTB6", "WTB", "ZX"])
    assert [name for name, row in rows.items() if "们" in row.words] == []


@pytest.mark.parametrize(
    ("text", "corpus"),
    [
        ("新华社北京3月5日电记者王建华报道：两个代表团今天抵达北京。", "PKU"),
        ("那少年冷哼一声，手中长剑青光大盛，向师兄们冲去。", "ZX"),
        ("香港特區政府昨日表示，將於下月向立法會提交第一份報告。", "CITYU"),
    ],
)
def test_unc_cuts_as_the_corpus_that_it_names(bert, text, corpus):
    rows = Engine(bert).compare(text, [corpus, "UNC"])
    assert rows["UNC"].resemblance[corpus] > 0.5
    assert rows["UNC"] == rows[corpus]


def test_named_rows_cut_both_scripts_alike_and_unc_tells_them_apart(engine):
    text = "王建华说，委员会的两个科学家不能参加。"
    simplified, traditional = engine.batch([text, opencc.OpenCC("s2tw").convert(text)])
    assert all(simplified[name].spans == traditional[name].spans for name in BUILT_IN)
    for rows, low, high in ((simplified, 0, 0.1), (traditional, 0.9, 1)):
        resemblance = rows["UNC"].resemblance
        assert sum(resemblance.values()) == pytest.approx(1, abs=1e-4)
        assert low <= resemblance["AS"] + resemblance["CITYU"] <= high


def test_an_unknown_criterion_is_refused_with_the_choices(lstm):
    assert list(Engine(lstm).compare("好", ["pku", "[unc]"])) == ["PKU", "UNC"]
    with pytest.raises(CijieError, match=r"'MSR'.*MSRA"):
        Engine(lstm).compare("好", "MSR")


@pytest.mark.parametrize("spans", [[(0, 2), (1, 3)], [(0, 1)], [(0, 0), (0, 3)], [(0, 4)]])
def test_a_segmentation_refuses_spans_that_do_not_fit(spans):
    with pytest.raises(ValueError, match=r"[Ss]pans"):
        Segmentation("研究生", spans)


def test_tags_and_probabilities_follow_from_the_spans():
    row = Segmentation("研究生 好", [(0, 3), (4, 5)])
    assert row.tags == ["B", "M", "E", "O", "S"]
    assert row.probabilities.tolist() == [0, 0, 1, 1]
