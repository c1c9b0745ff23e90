from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cijie.core.dictionary.entry import Entry, Kind, make_entry, revise
from cijie.core.dictionary.index import Dictionary
from cijie.core.dictionary.matching import effective, find_matches, occurrences
from cijie.core.dictionary.packed import MOST_NESTED
from cijie.core.errors import CijieError
from cijie.core.text.constraints import Constraints
from cijie.core.text.folding import fold
from cijie.core.text.units import split_units


def force(text, *criteria):
    return Entry(text, Kind.FORCE, frozenset(criteria))


def split(text, *criteria):
    return Entry(text, Kind.SPLIT, frozenset(criteria))


def winners(text, entries, criterion="PKU"):
    units = split_units(text)
    matches = find_matches([Dictionary(entries)], text, Constraints.of(units).open_offsets())
    return sorted((match.start, match.entry.text) for match in effective(matches, criterion))


@pytest.mark.parametrize(
    ("text", "entries", "expected"),
    [
        ("学校园艺社", [force("校园"), force("园艺社")], [(2, "园艺社")]),
        ("学校园艺", [force("校园"), force("学校"), force("园艺")], [(0, "学校"), (2, "园艺")]),
        ("哈哈哈哈哈", [force("哈哈")], [(0, "哈哈"), (2, "哈哈")]),
        ("很好吃", [force("好吃"), split("很好|吃")], [(0, "很好|吃")]),
        ("很好吃", [force("很好吃"), split("好|吃")], [(0, "很好吃")]),
        ("好吃", [force("好吃"), split("好|吃")], [(0, "好吃")]),
        ("好吃", [force("好吃"), split("好|吃", "PKU")], [(0, "好|吃")]),
        ("好吃", [force("好吃"), split("好|吃", "UD")], [(0, "好吃")]),
        ("很好吃", [force("很好"), split("好|吃")], [(0, "很好"), (1, "好|吃")]),
        ("的确实用", [force("的确"), Entry("确实"), Entry("实用")], [(0, "的确"), (2, "实用")]),
        ("的确实用", [Entry("的确"), Entry("确实")], [(0, "的确"), (1, "确实")]),
        ("ＧＰＵ和鳳梨", [force("gpu"), force("凤梨")], [(0, "gpu"), (4, "凤梨")]),
        ("startup有12,480件", [force("art"), force("12"), split("start|up")], []),
        ("Blue\u3000Kite", [force("blue kite")], [(0, "blue kite")]),
        ("⽂件和⻓江", [force("文件"), force("長江")], [(0, "文件"), (3, "長江")]),
        ("文件", [force("⽂\u200b件\ufeff")], [(0, "⽂\u200b件\ufeff")]),
        ("\ufeff图书\u00ad馆", [force("图书馆")], [(0, "图书馆")]),
        ("去 \u200d学校", [force("学校")], [(3, "学校")]),
        ("去cafe\u0301店", [force("Café店"), force("cafe")], [(1, "Café店")]),
        ("去café店", [force("cafe\u0301店"), force("cafe")], [(1, "cafe\u0301店")]),
        ("Viê\u0323t", [force("Việt")], [(0, "Việt")]),
        ("é好吃", [force("好吃"), split("e\u0301好|吃")], [(0, "e\u0301好|吃")]),
        ("很好", [force("\u200b"), split("\u200b|很好")], [(0, "\u200b|很好")]),
        ("甲\0乙", [force("\0乙")], [(1, "\0乙")]),
    ],
)
def test_which_entries_take_effect(text, entries, expected):
    assert winners(text, entries) == expected
    assert winners(text, entries[::-1]) == expected


WORDS = st.text("甲乙丙𠮷\0", min_size=1, max_size=5)


@given(st.lists(st.tuples(st.booleans(), WORDS), max_size=30), st.text("甲乙丙𠮷\0", max_size=40))
def test_after_any_edits_it_finds_what_a_plain_search_finds(edits, text):
    dictionary, held = Dictionary(), set()
    for adding, word in edits:
        if adding and word not in held:
            dictionary.add(Entry(word))
            held.add(word)
        elif not adding:
            dictionary.remove(Entry(word))
            held.discard(word)

    found = sorted((start, entry.text) for start, _, entry, _ in occurrences([dictionary], text))

    assert found == sorted((i, w) for w in held for i in range(len(text)) if text.startswith(w, i))
    assert len(dictionary) == len(held)


def test_of_many_nested_entries_only_the_longest_count_however_they_are_spread():
    entries = [Entry("哈" * length) for length in range(1, 200)]
    for dictionaries in ([entries], [entries[::2], entries[1::2]]):
        found = occurrences(map(Dictionary, dictionaries), "哈" * 1_000)
        assert len(found) <= MOST_NESTED * 1_000
        assert sorted(found.ends[found.starts == 0]) == list(range(200 - MOST_NESTED, 200))


def test_an_edit_leaves_the_bulk_of_a_large_dictionary_and_its_snapshots_alone():
    dictionary = Dictionary(Entry(f"词{number}") for number in range(3_000))
    snapshot = dictionary.snapshot()
    (bulk,) = occurrences([dictionary], "").packs

    dictionary.update(add=[force("新词")], remove=[Entry("词7")])

    assert occurrences([dictionary], "").packs[0] is bulk
    assert ("新詞" in dictionary, "词7" in dictionary, len(dictionary)) == (True, False, 3_000)
    assert ("新词" in snapshot, "词7" in snapshot) == (False, True)
    assert dictionary.version != snapshot.version


def test_of_two_entries_that_fold_alike_only_the_one_named_is_removed():
    dictionary = Dictionary([Entry("⽂件"), Entry("文件")])
    dictionary.remove(Entry("⽂件", note="from a PDF"))
    assert list(dictionary) == [Entry("文件")]


def test_a_reader_never_sees_half_an_edit():
    one, other = Entry("好吃"), force("好吃")
    dictionary = Dictionary([one])

    def edit():
        for _ in range(150):
            dictionary.update(add=[other], remove=[one])
            dictionary.update(add=[one], remove=[other])

    with ThreadPoolExecutor() as pool:
        editing = pool.submit(edit)
        sizes = {len(occurrences([dictionary], fold("很好吃"))) for _ in range(500)}
        editing.result()
    assert sizes == {1}


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        (" \u3000", Kind.SUGGEST, "empty"),
        ("\u200b", Kind.SUGGEST, "empty"),
        ("甲\n乙", Kind.FORCE, "line break"),
        ("长" * 201, Kind.FORCE, "201 characters"),
        ("好吃", Kind.SPLIT, "needs a bar"),
        ("好||吃", Kind.SPLIT, "needs a bar"),
        ("\udcff", Kind.SUGGEST, "not valid Unicode"),
    ],
)
def test_bad_entries_are_refused_with_their_cause(text, kind, cause):
    with pytest.raises(CijieError, match=cause):
        make_entry(text, kind)


def test_bars_and_kind_follow_each_other_in_an_edit():
    assert revise(force("好吃"), text="好｜吃") == split("好|吃")
    assert revise(split("好|吃"), text="好吃") == Entry("好吃")
    assert revise(split("好|吃"), kind="force") == force("好吃")
    assert revise(force("a|b"), note="literal").kind is Kind.FORCE
