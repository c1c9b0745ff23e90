import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cijie.core.engine import Engine
from cijie.core.grid.columns import (
    Grid,
    identical_readings,
    minority_words,
    words_over,
)
from cijie.core.text.alignment import align


def rows(text, *readings):
    return [align(text, reading.split("|")) for reading in readings]


def test_a_gap_is_disputed_unless_all_rows_or_none_cut_it():
    grid = Grid(rows("王小明图书馆", "王小明|图书馆", "王|小明|图书馆", "王|小明|图书|馆"))
    assert grid.votes == [2, 0, 3, 0, 1]
    assert grid.disputed_gaps == [0, 4]
    assert grid.wrap_points == [2]


def test_runs_and_clusters_are_one_column_and_whitespace_is_none():
    text = " 𠮷👩‍🔬 GPU2024年"
    grid = Grid(rows(text, "𠮷|👩‍🔬|GPU|2024年"))
    assert [text[start:end] for start, end in grid.columns] == ["𠮷", "👩‍🔬", "GPU", "2024", "年"]
    assert grid.words(grid.rows[0]) == [(0, 1), (1, 2), (2, 3), (3, 5)]


def test_a_run_that_one_row_cuts_gets_two_columns():
    grid = Grid(rows("iPhone", "iPhone", "i|Phone"))
    assert grid.columns == [(0, 1), (1, 6)]
    assert grid.disputed_gaps == [0]


def test_no_line_begins_with_a_comma_or_ends_with_an_opening_quote():
    assert Grid(rows("说“好”，走", "说|“|好|”|，|走")).wrap_points == [0, 4]


def test_rows_of_different_texts_are_refused():
    with pytest.raises(ValueError, match="share one text"):
        Grid([*rows("你好", "你好"), *rows("您好", "您好")])


def test_identical_readings_keep_their_order():
    named = dict(zip("ABC", rows("两个", "两|个", "两个", "两|个"), strict=True))
    assert identical_readings(named) == [["A", "C"], ["B"]]


def test_words_are_compared_by_place():
    first, second = rows("研究生命的", "研究|生命|的", "研究生|命|的")
    assert minority_words(first, [second]) == [True, True, False]
    assert minority_words(first, [first, second]) == [True, True, False]
    assert minority_words(first, [first, first, second]) == [False, False, False]
    assert words_over(second, (2, 4)) == ["研究生", "命"]


@settings(max_examples=30)
@given(text=st.text("我们研究𠮷🍜\u200d\u0301 \u3000\n，a1.", max_size=30).filter(str.strip))
def test_every_row_fills_the_columns_exactly(lstm, text):
    grid = Grid(Engine(lstm).compare(text).values())
    for row in grid.rows:
        filled = [column for first, past in grid.words(row) for column in range(first, past)]
        assert filled == list(range(len(grid.columns)))
