import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.core.arrays import code_points
from cijie.core.errors import CijieError
from cijie.core.evidence.search import parse_query
from cijie.core.text.folding import fold


def found(pattern, text):
    matches = parse_query(pattern).construction.find(code_points(fold(text)))
    return [text[start:end] for start, end in matches.spans.tolist()]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("两个", "兩個和两个", ["兩個", "两个"]),
        ("两 个\u200b", "两个", ["两个"]),
        ("？们", "们\n们，他们 们𠮷们", ["他们", "𠮷们"]),
        ("AABB", "高高兴兴，哈哈哈哈1122", ["高高兴兴"]),
        ("ＡＡＢＢ", "高高兴兴", ["高高兴兴"]),
        ("ＮＢＡ", "看nba", ["nba"]),
        (r"New\ York", "在New York", ["New York"]),
        ("A不A", "是不是好不坏", ["是不是"]),
        ("A股", "买a股和Ａ股和港股", ["a股", "Ａ股"]),
        ("BBC", "看看书和bbc", ["bbc"]),
        ("{number}{classifier}", "三十五张，３．５个，1.个", ["三十五张", "３．５个"]),
        ("{digits}万", "十万和12万", ["12万"]),
        ("不（能｜可以）", "不能，不可，不可以", ["不能", "不可以"]),
        ("已经|曾经", "曾经已经", ["曾经", "已经"]),
        ("看(了|)看+你", "看看你，看了看你", ["看看你", "看了看你"]),
        ("(AABB|A里AB)", "糊里糊涂，干干净净", ["糊里糊涂", "干干净净"]),
        (r"c\+\+", "C++", ["C++"]),
        ("两个", "", []),
        ("A不A", "不", []),
    ],
)
def test_a_pattern_finds(pattern, text, expected):
    assert found(pattern, text) == expected


@pytest.mark.parametrize(
    ("pattern", "expression"),
    [
        ("甲?乙", "甲[^\n]乙"),
        ("A甲A", r"([甲乙丙三])甲\1"),
        ("ABAB", r"([甲乙丙三])(?!\1)([甲乙丙三])\1\2"),
        ("?{number}(甲|乙丙)", "[^\n1三][1三]+(?:甲|乙丙)"),
    ],
)
@given(st.text("甲乙丙三1\n", max_size=40))
def test_matches_are_those_of_a_regular_expression(pattern, expression, text):
    assert found(pattern, text) == [
        m[0] for n in range(len(text)) if (m := re.compile(expression).match(text, n))
    ]


def test_a_long_text_is_matched_to_its_end():
    assert len(found("(甲|乙)丙", "丁甲丙" * 50_000)) == 50_000


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (" ", "Give a string"),
        ("*", "Give a string"),
        ("??", "matches everywhere"),
        ("(甲|乙", r"The \( in"),
        ("甲*乙", r"The \* in"),
        ("((甲))", r"The \( in"),
        ("C++", "may be empty"),
        ("(甲|)", "may be empty"),
        ("{nouns}", "no list {nouns}. Choose from .*classifier"),
        ("甲" * 31, "up to 30 parts"),
        ("甲" * 1001, "up to 1,000"),
        ("(甲|?)" * 6, "too many alternatives"),
    ],
)
def test_a_bad_pattern_is_explained(pattern, cause):
    with pytest.raises(CijieError, match=cause):
        parse_query(pattern)


@given(st.text("甲A?*+(|){}\\ \0", max_size=8))
def test_any_query_is_answered_or_refused_in_a_line(pattern):
    try:
        matches = found(pattern, "甲甲a+甲")
    except CijieError as error:
        assert "\n" not in str(error)  # noqa: PT017
    else:
        assert all(matches)
