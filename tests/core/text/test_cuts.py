from hypothesis import given
from hypothesis import strategies as st

from cijie.core.text.alignment import align, from_words
from cijie.core.text.cuts import cells, cuts_of, differing_spans, with_cuts

TEXTS = st.text("研究𠮷🍜a1 \u3000\u0301\u200d", max_size=12)


@given(TEXTS, st.sets(st.integers(0, 12)))
def test_no_cuts_change_the_text_and_cuts_come_back(text, cuts):
    segmentation = with_cuts(text, {cut for cut in cuts if cut <= len(text)})
    assert "".join(str(segmentation).split()) == "".join(text.split())
    assert with_cuts(text, cuts_of(segmentation)) == segmentation
    assert set(cuts_of(segmentation)) <= {start for start, _ in cells([segmentation])}


def test_a_cell_is_what_a_reader_sees_as_one_character():
    text = "𠮷👨‍👩‍👧e\u0301 CT"
    assert [text[a:b] for a, b in cells([align(text, text.split())])] == [
        "𠮷",
        "👨‍👩‍👧",
        "e\u0301",
        "C",
        "T",
    ]
    assert align(text, text.split()).words == text.split()


def test_differences_are_the_smallest_spans_between_shared_cuts():
    one, other = (from_words(s.split()) for s in ("研究 生命 的 起源", "研究生 命 的 起 源"))
    assert differing_spans([one, other]) == [(0, 4), (5, 7)]
    assert differing_spans([one, one]) == []
