import numpy as np
import pytest

from cijie.core.arrays import code_points
from cijie.core.models.lexicon import LONGEST_WORD, CorpusCounts, Lexicon, StringIndex
from cijie.core.models.loading import model_folder
from cijie.core.models.manifest import COUNTS
from cijie.core.models.prepared_lexicon import PREPARED, prepared_lexicon


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    monkeypatch.setenv("CIJIE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / PREPARED


@pytest.fixture
def knows(tmp_path):
    """Prepares counts of one word, and tells whether the lexicon then has it."""

    def prepare(word):
        strings = [np.zeros((0, n + 1), dtype=np.uint32) for n in range(LONGEST_WORD)]
        strings[1] = code_points(word)[None]
        counts = CorpusCounts(*np.array([[0], [3], [3], [3]]))
        Lexicon(StringIndex(strings), ["own"], lambda _: counts).save(tmp_path / COUNTS)
        lexicon = prepared_lexicon(tmp_path / COUNTS, ["own"], checksum=word)
        return lexicon.has_words(code_points(word), np.array([[0, 2]]), 0).all()

    return prepare


def test_the_copy_holds_what_the_counts_give(lstm, copy):
    path, rows = model_folder("lstm") / COUNTS, lstm.criteria
    made = prepared_lexicon(path, rows, "same")
    written = copy.stat().st_ino

    read = prepared_lexicon(path, rows, "same")

    assert copy.stat().st_ino == written
    assert np.array_equal(*(one.strengths(range(len(rows))) for one in (made, read)))
    strings = ["语言", "语言学", "中华人民共和国", "言喜欢"]
    assert read.evidence(strings, "PKU") == made.evidence(strings, "PKU") != {}


def test_a_copy_of_other_counts_is_not_used(knows):
    assert knows("风筝")
    assert knows("灯笼")


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-100], lambda data: data.replace(b"\x98", b"?")]
)
def test_a_damaged_copy_is_made_anew(knows, copy, damage):
    knows("风筝")
    copy.write_bytes(damaged := damage(copy.read_bytes()))
    assert knows("风筝")
    assert copy.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_costs_only_time(knows, copy):
    copy.parent.write_text("a file in the folder's place")
    assert knows("风筝")
