"""The Python API among its neighbours: pandas, notebooks and pickles."""

import copy
import json
import pickle
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import cijie as package
from cijie import CijieError, NotTextError, Segmentation, Segmenter
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.models.loading import model_folder

SENTENCE = "我们喜欢学习。"
WORDS = ["我们", "喜欢", "学习", "。"]
NAMES = ["王建华见到两位科学家。", "", "两位科学家见到王建华。"]


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter()


def test_every_public_name_has_a_home():
    assert all(getattr(package, name).__name__ == name for name in package.__all__)


def test_a_result_is_a_sequence_of_its_words(segmenter):
    result = segmenter.segment(SENTENCE)
    assert isinstance(result, Sequence)
    assert list(result) == WORDS
    assert (result[0], result[-1], result[np.int64(1)], result[1:3]) == (
        *("我们", "。", "喜欢"),
        WORDS[1:3],
    )
    assert list(reversed(result)) == result[::-1] == WORDS[::-1]
    assert ("喜欢" in result, "喜" in result, result.index("学习")) == (True, False, 2)
    assert result != WORDS
    assert not segmenter.segment(" ")
    with pytest.raises(IndexError):
        result[4]
    with pytest.raises(TypeError):
        result["我们"]


def test_a_column_of_results_explodes(segmenter):
    table = pd.DataFrame({"text": [SENTENCE, SENTENCE]})
    table["words"] = list(segmenter.segment_many(table.text))
    assert table.explode("words").words.tolist() == WORDS * 2
    assert table.text.map(segmenter.segment).explode().tolist() == WORDS * 2


@pytest.mark.parametrize(
    ("value", "cause"),
    [(None, "missing: None"), (np.nan, "missing: nan"), (pd.NA, "missing"), (7, "not int")],
)
def test_what_is_no_text_is_refused_by_its_position(segmenter, value, cause):
    column = pd.Series([SENTENCE, SENTENCE, value], dtype=object)
    for use in (segmenter.segment_many, segmenter.compare_many, segmenter.disagreements):
        with pytest.raises(CijieError, match=f"position 2 .*{cause}") as caught:
            list(use(column))
    assert isinstance(caught.value, TypeError)
    sent = pickle.loads(pickle.dumps(caught.value))
    assert (sent.position, str(sent)) == (2, str(caught.value))
    with pytest.raises(NotTextError, match="position 1"):
        Segmenter(force=["青霜釉", value])
    with pytest.raises(NotTextError, match="Expected a text") as caught:
        column.map(segmenter.segment)
    assert caught.value.position is None


@pytest.mark.parametrize("texts", [pd.DataFrame({"text": [SENTENCE]}), None])
def test_a_table_is_not_taken_for_its_texts(segmenter, texts):
    with pytest.raises(NotTextError, match="one column"):
        segmenter.segment_many(texts)


def test_a_comparison_is_a_dict_a_table_and_a_grid(segmenter, tmp_path):
    rows = segmenter.compare("王建华<b>来了", ["PKU", "MSRA"])
    assert isinstance(rows, dict)
    assert rows == dict(rows)
    assert repr(rows) == repr(dict(rows))
    table = rows.to_frame()
    assert table.iloc[0].tolist() == ["PKU", "王", 0, 1]
    assert table[table.criterion == "MSRA"].word.tolist() == rows["MSRA"].words
    grid = pickle.loads(pickle.dumps(rows))._repr_html_()
    assert "<b>" not in grid
    shown = "".join(ElementTree.fromstring(grid).itertext())
    assert all(part in shown for part in ("PKU", "MSRA", "Model: lstm", "imitation"))
    assert segmenter.compare("")._repr_html_() is None
    assert "too long" in segmenter.compare(SENTENCE * 200, "PKU")._repr_html_()
    rows.save(tmp_path / "grid.tex")
    assert "multicolumn" in (tmp_path / "grid.tex").read_text(encoding="utf-8")
    with pytest.raises(CijieError, match="Unknown format 'png'"):
        rows.save(tmp_path / "grid.png")


def test_the_tables_are_the_command_s(segmenter, cijie):
    printed = cijie("compare", "-c", "pku,msra", "--json", stdin="\n".join(NAMES)).stdout
    tables = segmenter.tables(NAMES, "pku,msra")
    tables["concordance"]["source"] = "standard input"
    for name, table in tables.items():
        pd.testing.assert_frame_equal(
            table, pd.DataFrame(json.loads(printed)[name], columns=table.columns), check_dtype=False
        )
    assert "王建华" in segmenter.disagreements(NAMES, "pku,msra").string.tolist()
    with pytest.raises(CijieError, match="Unknown table 'x'"):
        segmenter.tables(NAMES, only="x")


def test_words_are_scored_in_any_shape(tmp_path):
    (path := tmp_path / "gold.txt").write_text("研究 生命 的 起源\n\n我们 学习\n", encoding="utf-8")
    output = [["研究生", "命", "的", "起源"], [], ["我们", "学习"]]
    for gold in (path, package.read_gold(path), ["研究 生命 的 起源", "我们 学习"]):
        result = package.score(gold, output, words={"研究", "的", "我们", "学习"}, errors=1)
        assert (result.f1, result.oov_rate, result.oov_recall) == (4 / 6, 2 / 6, 1 / 2)
        assert result.errors[0][:3] == (("研究", "生命"), ("研究生", "命"), 1)
    assert package.score(path, path).oov_rate is None
    with pytest.raises(CijieError, match="but predicted, line 2 has '你们学会'"):
        package.score(path, [output[0], "你们 学会"])
    with pytest.raises(NotTextError, match="position 1"):
        package.score(path, [output[0], None])


def test_agreement_takes_files_and_words_by_name(tmp_path):
    (path := tmp_path / "a.txt").write_text("研究 生命 的 起源\n", encoding="utf-8")
    other = [["研究生", "命", "的", "起源"]]
    result = package.agree({"first": path, "second": other})
    assert (result.word_f1, result.kappa) == (1 / 2, pytest.approx(1 / 3))
    assert (result.pairs[0].first, result.pairs[0].second) == ("first", "second")
    assert asdict(package.agree(path, other)) | {"pairs": 0} == asdict(result) | {"pairs": 0}
    with pytest.raises(CijieError, match="two or more"):
        package.agree(other)


def test_a_result_comes_back_from_a_pickle_whole_and_immutable(segmenter):
    for result in (segmenter.segment(SENTENCE), Segmentation("", [])):
        sent = pickle.loads(pickle.dumps(result))
        assert (sent, sent.resemblance) == (result, result.resemblance)
        assert np.array_equal(sent.probabilities, result.probabilities)
        assert not sent.bounds.flags.writeable


def test_a_segmenter_is_pickled_small_with_its_dictionaries(tmp_path):
    (terms := tmp_path / "terms.txt").write_text("喜欢学习\n", encoding="utf-8")
    segmenter = Segmenter(force_files=terms, suggest="青霜釉")
    # `datasets` finds its cached results by the pickle.
    assert pickle.dumps(segmenter) == pickle.dumps(Segmenter(force_files=terms, suggest="青霜釉"))
    assert len(pickle.dumps(segmenter)) < 2000
    terms.unlink()
    assert pickle.loads(pickle.dumps(segmenter)).segment(SENTENCE).words == [
        "我们",
        "喜欢学习",
        "。",
    ]


def test_an_edited_dictionary_is_pickled_as_it_stands():
    kept = [Entry("研究|生命", Kind.SPLIT, frozenset({"PKU", "UD"})), Entry("青霜釉", Kind.FORCE)]
    dictionary = Dictionary([kept[0], Entry("起源")], "术语")
    dictionary.update(remove=[Entry("起源")])
    sent = copy.deepcopy(dictionary)
    sent.add(kept[1])
    assert (sent.name, list(sent), list(dictionary)) == ("术语", kept, kept[:1])
    assert sent.version != dictionary.version


def test_a_pickle_refuses_another_model_than_its_own(tmp_path):
    segmenter = Segmenter(shutil.copytree(model_folder("lstm"), tmp_path / "mine"))
    sent, checksum = pickle.dumps(segmenter), segmenter.engine.model.manifest.checksum
    assert pickle.loads(sent).engine.model is segmenter.engine.model
    with pytest.raises(CijieError, match="not the one that was sent"):
        pickle.loads(sent.replace(checksum.encode(), checksum[::-1].encode()))


def test_a_copy_of_a_model_can_be_changed_without_harm_to_the_shared_one(lstm):
    twin = copy.copy(lstm)
    twin.name = "twin"
    assert (lstm.name, twin.manifest) == ("lstm", lstm.manifest)


def test_what_would_be_read_by_its_keys_is_not_scored():
    rows = Segmenter().compare("王建华来了", ["PKU", "MSRA"])
    for given in (pd.DataFrame({"words": ["我 们"]}), rows, [rows], None):
        with pytest.raises(CijieError, match="Expected segmented sentences"):
            package.score(given, given)
    with pytest.raises(CijieError, match="position 1"):
        rows.with_rows(mine=["王", None])


def test_an_empty_text_gives_an_empty_frame_with_grades():
    frame = Segmenter(evidence=True).compare("").to_frame()
    assert (len(frame), list(frame)[-2:]) == (0, ["grade", "confidence"])
