import json
import os

import pytest

from cijie.core.errors import CijieError
from cijie.core.formats.limits import MAX_BYTES
from cijie.core.scoring.inputs import read_known_words


@pytest.fixture
def files(tmp_path):
    def write(**texts):
        for name, text in texts.items():
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return [tmp_path / name for name in texts]

    return write


def test_json_has_unrounded_fractions_whatever_the_formats(cijie, files):
    gold, output, words = files(
        gold="研究/v 生命/n 的/u 起源/n\r\n\r\n我们/r 今天/t 都/d 来/v 了/u\r\n".encode("gb18030"),
        output="研究生　命  的 起源\n我们 今天 都 来了\n",
        words="研究\n的\n我们\n今天\n都\n来\n了\n",
    )
    result = cijie("score", gold, output, "--words", words, "--json", "--errors", 1)
    report = json.loads(result.stdout)
    assert [report[key] for key in ("precision", "recall", "f1")] == [5 / 8, 5 / 9, 10 / 17]
    assert [report[key] for key in ("oov_rate", "oov_recall", "iv_recall")] == [2 / 9, 0.5, 4 / 7]
    assert report["intervals"]["f1"] == pytest.approx([1 / 2, 2 / 3])
    assert report["errors"][0]["output"] == ["研究生", "命"]


def test_the_text_report_says_n_a_where_there_is_nothing_to_score(cijie, files):
    (gold,) = files(gold="我们 来 了\n")
    lines = cijie("score", gold, gold, "--words", gold).stdout.splitlines()
    assert lines[0] == "Words: 3 gold, 3 predicted, 3 correct"
    assert lines[5].split() == ["OOV", "recall", "n/a"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("好\n他们 走 了\n", ["character 3", "gold, line 3", "'他们来了'", "output, line 2"]),
        ("好\n", ["gold goes on at line 3"]),
    ],
)
def test_another_text_is_refused_in_one_line(cijie, files, text, expected):
    result = cijie("score", *files(gold="好\n\n他们 来 了\n", output=text), check=False)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert [part for part in expected if part not in result.stderr] == []


def test_a_word_list_may_be_a_table_but_not_empty():
    known = read_known_words("words.csv", "词,次数\n研究,5\n".encode("utf-8-sig"))
    assert "研究" in known
    with pytest.raises(CijieError, match="has no words"):
        read_known_words("words.txt", b"\n")


def test_the_gold_must_be_segmented_and_within_the_limit(cijie, tmp_path):
    (raw := tmp_path / "raw.txt").write_text("我们喜欢学习。\n", encoding="utf-8")
    assert "raw.txt is not segmented" in cijie("score", raw, raw, check=False).stderr
    assert "0 correct" in cijie("score", "-", raw, stdin="我们 喜欢 学习 。").stdout
    os.truncate(raw, MAX_BYTES + 1)
    assert "over the limit of 200 MB" in cijie("score", raw, raw, check=False).stderr
