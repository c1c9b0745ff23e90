import doctest
import io
import itertools
import json

import pytest

import cijie as package
from cijie import CijieError, CijieWarning, Segmentation, Segmenter
from cijie.core.dictionary.entry import Entry, Kind
from cijie.workbench import entries

SENTENCE = "我们喜欢学习。"
WORDS = ["我们", "喜欢", "学习", "。"]


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter()


def test_the_example_in_the_package_holds():
    assert doctest.testmod(package) == (0, 2)


def test_one_text_under_one_criterion_or_several(segmenter):
    result = segmenter.segment(SENTENCE)
    assert isinstance(result, Segmentation)
    assert (result.text, result.words) == (SENTENCE, WORDS)
    assert tuple(segmenter.compare(SENTENCE)) == segmenter.criteria
    rows = segmenter.compare(SENTENCE, ["ud", "pku"])
    assert list(rows) == ["UD", "PKU"]
    assert segmenter.compare(SENTENCE, "ud, pku") == rows
    assert rows["PKU"] == segmenter.segment(SENTENCE, "PKU")


def test_an_endless_stream_is_read_lazily(segmenter):
    assert next(segmenter.segment_many(itertools.repeat(SENTENCE + " " * 1000))).words == WORDS


def test_words_come_from_strings_files_and_the_database(tmp_path, home_workspace):
    (tmp_path / "terms.txt").write_text("喜欢学习\n", encoding="utf-8")
    entries.add(home_workspace, "课程", [Entry("喜欢学习", Kind.FORCE)])
    for given in (
        {"force": "喜欢学习 5 v"},
        {"force_files": tmp_path / "terms.txt"},
        {"stored": "课程"},
    ):
        assert Segmenter(**given).segment(SENTENCE).words == ["我们", "喜欢学习", "。"]


def test_files_are_segmented_to_a_path_or_a_binary_file(segmenter, tmp_path):
    source = tmp_path / "a.tsv"
    source.write_text(f"问\t答\n你好吗\t{SENTENCE * 2}\n", encoding="utf-8")
    options = {"column": 2, "header_row": 1, "sentences": True}
    segmenter.segment_files(source, file := io.BytesIO(), **options)
    assert file.getvalue().decode() == "我们 喜欢 学习 。\n" * 2
    segmenter.segment_files([source], tmp_path / "out.jsonl", "PKU", **options)
    first = json.loads((tmp_path / "out.jsonl").read_bytes().splitlines()[0])
    assert (first["text"], first["columns"]) == (SENTENCE, {"问": "你好吗"})
    with pytest.raises(CijieError, match="is also an input"):
        segmenter.segment_files(source, source)
    (terms := tmp_path / "terms.txt").write_text("青霜釉\n", encoding="utf-8")
    with pytest.raises(CijieError, match="is also an input"):
        Segmenter(suggest_files=terms).segment_files(source, terms)


def test_mistakes_are_raised_at_the_call(segmenter):
    with pytest.raises(CijieError, match="one criterion"):
        segmenter.segment_many([], "all")
    with pytest.raises(CijieError, match="Unknown criterion"):
        segmenter.compare(SENTENCE, [])
    with pytest.raises(CijieError, match="Unknown format 'pdf'"):
        segmenter.segment_files([], io.BytesIO(), format="pdf")
    with pytest.raises(CijieError, match="Cannot read"):
        Segmenter(suggest_files="missing.txt")
    with pytest.raises(TypeError, match="not one text"):
        segmenter.segment_many(SENTENCE)
    with pytest.raises(TypeError, match="not bytes"):
        segmenter.segment(SENTENCE.encode())


def test_wrapped_lines_are_joined_and_what_is_left_out_is_a_warning(tmp_path):
    (text := tmp_path / "a.txt").write_text("我们明天去图\n书馆。\n", encoding="utf-8")
    (words := tmp_path / "words.txt").write_text("图书馆 3 n\n明天 0\n", encoding="utf-8")
    with pytest.warns(CijieWarning, match="line 2: '明天 0' is left out"):
        segmenter = Segmenter(force_files=words)
    segmenter.segment_files(text, out := tmp_path / "out.txt", "PKU", join_lines=True)
    assert out.read_text(encoding="utf-8") == "我们 明天 去 图书馆 。\n"
    with pytest.warns(CijieWarning, match="'明天 0' is left out"):
        Segmenter(suggest=["明天 0"])
