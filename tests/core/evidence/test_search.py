import pytest

from cijie.core.evidence.cut_text import CutText
from cijie.core.evidence.search import Basis, parse_query, search_gold, search_text
from cijie.core.evidence.shipped_search import search_shipped
from cijie.core.formats.records import Record
from cijie.core.text.alignment import from_words

TEXT = CutText.of_spaced_lines("他 有 两 个 梨\n\n兩個 和 两个月\n一两 个\n两 个")


def counts(found):
    return found.whole, found.inside, found.cut


def test_a_string_is_counted_by_reading_with_its_lines():
    found = search_text(parse_query("两个"), TEXT, lines=1)
    assert counts(found) == (1, 1, 3)
    assert list(found.readings.items()) == [("两|个", 2), ("两个", 1), ("other", 2)]
    assert found.strings["other"] == {"两个月": 1, "一两|个": 1}
    assert found.lines[:2] == [
        (1, "两|个", "他 有", "两 个", "梨"),
        (3, "两个", "", "兩個", "和 两个月"),
    ]


def test_a_construction_is_counted_as_in_the_atlas():
    found = search_text(parse_query("{number-classifier}"), TEXT)
    assert (counts(found), found.readings) == ((1, 0, 3), {"数|量": 3, "数量": 1})


def test_gold_keeps_its_own_line_numbers():
    sentence = from_words(["两", "个"])
    records = [Record("", line=6), Record(sentence.text, line=7, segmentation=sentence)]
    assert [line.number for line in search_gold(parse_query("两个"), records, 5).lines] == [7]
    assert counts(search_gold(parse_query("两个"), [], 5)) == (0, 0, 0)


@pytest.mark.parametrize(
    ("query", "basis"),
    [
        ("兩個", Basis.COUNTS),
        ("{aabb}", Basis.COUNTS),
        ("1998年", Basis.LENGTHS),
        ("AABB", Basis.WORDS),
        ("*们", Basis.WORDS),
        ("博主们", Basis.NOTHING),
        ("3(月|日)", Basis.NOTHING),  # the counts write any three digits as 3
    ],
)
def test_the_shipped_counts_say_how_far_they_answer(query, basis):
    found = search_shipped(parse_query(query))["PKU"]
    assert (found.basis, found.cut is None, found.lines) == (basis, basis is Basis.NOTHING, ())


def test_a_string_leads_to_its_construction():
    assert [one.name for one in parse_query("博主們").related] == ["plural-men"]


def test_the_shipped_counts_agree_with_the_text(shared):
    text = CutText.of_spaced_lines((shared / "corpora/UD/train.txt").read_text("utf-8"))
    for query in map(parse_query, ["两个", "委员会", "的", "{plural-men}", "不(能|会)"]):
        assert counts(search_shipped(query)["UD"]) == counts(search_text(query, text))


def test_a_reading_that_is_pasted_as_a_query_is_noticed():
    queries = ["两|个", "两｜个", "(两|个)", "两个"]
    assert [parse_query(query).may_mean_a_cut for query in queries] == [True, True, False, False]
