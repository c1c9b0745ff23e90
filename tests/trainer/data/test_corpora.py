import pytest

from cijie.core.errors import CijieError
from cijie.core.text.alignment import from_words
from cijie.trainer.data.corpora import Corpus, find_corpora, sample


def test_corpora_are_found_by_name_or_the_folder_is_one(tmp_path):
    for name in ("PKU", "AS", ".partial-1", "notes"):
        (tmp_path / name).mkdir()
        (tmp_path / name / ("readme.txt" if name == "notes" else "test.txt")).touch()
    assert [corpus.name for corpus in find_corpora(tmp_path)] == ["AS", "PKU"]
    assert [corpus.name for corpus in find_corpora(tmp_path / "PKU")] == ["PKU"]
    with pytest.raises(CijieError, match="holds no corpus"):
        find_corpora(tmp_path / "notes")


def test_the_input_has_a_space_only_where_two_runs_would_fuse(tmp_path):
    (tmp_path / "test.txt").write_bytes("\ufeff去 New York 3 4 次\r\n\r\n好\n".encode())
    assert [s.text for s in Corpus(tmp_path).read("test")] == ["去New York3 4次", "好"]


def test_the_official_word_list_comes_before_the_training_text(tmp_path):
    (tmp_path / "train.txt").write_bytes("我们 来\n".encode())
    assert "我们" in Corpus(tmp_path).known_words()
    (tmp_path / "words.txt").write_bytes("你们\n".encode())
    assert list(Corpus(tmp_path).known_words()) == ["你们"]


def test_another_encoding_is_refused_with_its_line(tmp_path):
    (tmp_path / "test.txt").write_bytes(b"ok\n" + "我们".encode("gbk"))
    with pytest.raises(CijieError, match="line 2: this is not UTF-8"):
        Corpus(tmp_path).read("test")


def test_a_sample_is_seeded_ordered_and_inside_a_larger_one():
    sentences = [from_words([f"第{n:03}句"]) for n in range(200)]
    small = sample(sentences, 50, seed=1)
    assert len(small) == 10
    assert small == sorted(small, key=str) == sample(sentences, 50, seed=1)
    assert small != sample(sentences, 50, seed=2)
    assert set(small) < set(sample(sentences, 100, seed=1))
