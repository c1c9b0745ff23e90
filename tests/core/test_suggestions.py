import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.engine import Engine
from cijie.core.models.own.model import AdaptedModel
from cijie.core.scoring.counts import count
from cijie.core.text.alignment import from_words
from cijie.core.text.folding import key_of
from cijie.trainer.adaptation.learning import learn
from cijie.trainer.data.corpora import Corpus, sample

LINES = [
    "南山市长江路很宽。",
    "他买了Red Fox手机和青霜釉茶盏。",
    "研究生命起源的学生会在2023/11/28开会。",
    "这个方案的确实用，大学生活动中心也想试试。",
]


@pytest.fixture(scope="module")
def with_own_criterion(lstm):
    owners, things = ("老师", "学生", "医生", "朋友"), ("电脑", "手机", "书包")
    gold = [from_words([f"{owner}的", thing, "。"]) for thing in things for owner in owners]
    criterion, _ = learn(gold, "mine", lstm)
    return AdaptedModel(lstm, [criterion])


def suggesting(model, words):
    return Engine(model, [Dictionary(map(Entry, words))])


@st.composite
def lines_and_their_substrings(draw):
    text = draw(st.sampled_from(LINES))
    spans = st.tuples(st.integers(0, len(text) - 1), st.integers(1, 6))
    return text, [text[at : at + size] for at, size in draw(st.lists(spans, max_size=12))]


def assert_no_word_from_nowhere(model, text, words):
    """Each word is an entry, the model's own, or what an entry left of the model's own."""
    plain, keys = Engine(model).compare(text), {key_of(word).strip() for word in words}
    for name, row in suggesting(model, words).compare(text).items():
        entries = {(start, end) for start, end in row.spans if key_of(text[start:end]) in keys}
        edges = {edge for span in (*entries, *plain[name].spans) for edge in span}
        for start, end in set(row.spans) - entries:
            assert any(first <= start and end <= last for first, last in plain[name].spans), name
            assert {start, end} <= edges, name


@settings(max_examples=60)
@given(lines_and_their_substrings())
def test_no_word_comes_from_nowhere(with_own_criterion, case):
    assert_no_word_from_nowhere(with_own_criterion, *case)


@settings(max_examples=4)
@given(lines_and_their_substrings())
def test_no_word_comes_from_nowhere_in_bert(bert, case):
    assert_no_word_from_nowhere(bert, *case)


@settings(max_examples=25)
@given(st.lists(lines_and_their_substrings(), min_size=2, max_size=3))
def test_a_steered_line_depends_on_no_other_line_or_row_and_on_no_order(lstm, cases):
    lines, words = [text for text, _ in cases], [word for _, some in cases for word in some]
    together = suggesting(lstm, words).batch(lines, ["PKU", "UD"])
    backwards = suggesting(lstm, words[::-1])
    assert [rows["UD"] for rows in together] == [backwards.compare(x, "UD")["UD"] for x in lines]


def test_of_two_overlapping_suggestions_one_is_taken_and_leaves_no_scrap(lstm):
    for row in suggesting(lstm, ["南山市长", "长江路"]).compare(LINES[0]).values():
        assert "长江路" in row.words


def test_the_words_of_its_own_gold_leave_an_own_criterion_as_it_is(with_own_criterion):
    text = "老师的学生的朋友的确是医生的电脑。"
    plain = Engine(with_own_criterion).compare(text, "mine")["mine"]
    engine = suggesting(with_own_criterion, ["老师的", "学生的", "医生的", "朋友的", "电脑"])
    assert engine.compare(text, "mine")["mine"] == plain


def test_a_list_of_every_character_changes_nothing(lstm):
    assert suggesting(lstm, set("".join(LINES))).batch(LINES) == Engine(lstm).batch(LINES)


def test_a_new_word_of_one_character_is_still_taken(lstm):
    text = "他在𨋢口等人。"
    assert "𨋢口" in Engine(lstm).compare(text, "PKU")["PKU"].words
    assert "𨋢" in suggesting(lstm, ["𨋢"]).compare(text, "PKU")["PKU"].words


@pytest.mark.parametrize("kind", [Kind.SUGGEST, Kind.FORCE])
def test_nested_entries_take_memory_in_proportion_to_the_text(lstm, kind):
    engine = Engine(lstm, [Dictionary(Entry("哈" * length, kind) for length in range(1, 200))])
    engine.compare("哈", "PKU")
    tracemalloc.start()
    engine.compare("哈" * 2_000, "PKU")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20_000_000


def f1(engine, gold, row):
    return 100 * count(gold, [rows[row] for rows in engine.batch([s.text for s in gold], row)]).f1


def test_a_corpus_own_words_cost_it_next_to_nothing(lstm, shared):
    corpus = Corpus(shared / "corpora" / "UD")
    gold, words = sample(corpus.read("dev"), 10_000, 0), set(corpus.text("train").split())
    assert f1(suggesting(lstm, words), gold, "UD") > f1(Engine(lstm), gold, "UD") - 0.2
