import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cijie.core.errors import CijieError
from cijie.core.formats.reading import read_segmented
from cijie.core.gold.changes import ChangeOutcome
from cijie.core.gold.conversion import convert
from cijie.core.text.cuts import cuts_of, pieces, with_cuts


def lines(conversion):
    return list(map(str, conversion.sentences))


def test_what_the_standards_do_differently_changes_and_is_logged_by_construction(engine, gold):
    pku = gold("王 建华 见到 了 同学 们 。", "今天 天气 很 好 。", "这 是 一个 问题 。")
    conversion = convert(pku, "pku", "ctb6", engine)
    assert lines(conversion) == [
        "王建华 见到 了 同学们 。",
        "今天 天气 很 好 。",
        "这 是 一 个 问题 。",
    ]
    assert [(c.line, c.start, c.end, c.other_cut, c.construction) for c in conversion.changes] == [
        (1, 0, 3, "王建华", "personal-name"),
        (1, 6, 9, "同学们", "plural-men"),
        (3, 2, 4, "一 | 个", "one-classifier"),
    ]
    assert lines(convert(conversion.by_line, "CTB6", "PKU", engine)) == list(map(str, pku.values()))


def test_words_that_the_model_would_not_find_survive(engine, gold):
    pku = gold("他们 的 乐队 叫 我们很好 ， 朋友 们 都 喜欢 。")
    assert "我们很好" not in engine.compare(pku[1].text, "CTB6")["CTB6"].words
    converted = lines(convert(pku, "PKU", "CTB6", engine))
    assert converted == ["他们 的 乐队 叫 我们很好 ， 朋友们 都 喜欢 。"]


def test_a_corpus_keeps_its_names_and_what_both_rows_misread(engine, shared):
    pku = dict(enumerate(read_segmented(shared / "corpora/PKU/dev.txt")))
    conversion = convert(pku, "PKU", "CTB6", engine)
    assert "黄华平 等" in " ".join(lines(conversion))
    known = kept = 0
    rows = engine.stream((one.text for one in pku.values()), ["PKU", "CTB6"])
    for old, new, both in zip(pku.values(), conversion.sentences, rows, strict=True):
        cuts = set(cuts_of(old))
        misread = set.intersection(*(cuts ^ set(cuts_of(row)) for row in both.values()))
        known, kept = known + len(misread), kept + len(misread - (cuts ^ set(cuts_of(new))))
    assert kept > 0.95 * known > 0
    assert {change.outcome for change in conversion.changes} == set(ChangeOutcome)


@settings(max_examples=30)
@given(
    st.lists(
        st.sampled_from(["王", "建华", "一个", "们", "两位", "3.5", "A", " ", "👨‍👩‍👧", "\n"])
    ),
    st.sets(st.integers(1, 12)),
)
def test_the_log_is_exactly_what_changed_whatever_the_text(engine, parts, cuts):
    text = f"有{''.join(parts)}"
    old = with_cuts(text, (cut for cut in cuts if cut < len(text)))
    assert convert({7: old}, "PKU", "pku", engine).by_line == {7: old}
    conversion = convert({7: old}, "MSRA", "UD", engine)
    (new,) = conversion.sentences
    made = [change for change in conversion.changes if change.is_made]
    for change in made:
        assert pieces(text, (change.start, change.end), cuts_of(old)) == change.words
        assert pieces(text, (change.start, change.end), cuts_of(new)) == change.other
    for cut in set(cuts_of(old)) ^ set(cuts_of(new)):
        assert any(change.start < cut < change.end for change in made)


@pytest.mark.parametrize(
    ("lines", "target", "cause"),
    [(["好 的"], "all", "Name one"), (["好 的"], "CTB", "Unknown"), ([], "UD", "no words")],
)
def test_bad_input_is_refused(engine, gold, lines, target, cause):
    with pytest.raises(CijieError, match=cause):
        convert(gold(*lines), "PKU", target, engine)
