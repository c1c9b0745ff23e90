import json

import openpyxl
import pytest

GOLD = "他 们在 学习 鑫淼焱 。\n\n他 们在 使用 鑫淼焱 吗 ？\n鑫淼焱 很 好 。\n"


@pytest.fixture
def gold(tmp_path):
    path = tmp_path / "gold.txt"
    path.write_text(GOLD, encoding="gb18030")
    return path


def test_the_summary_of_standard_input(cijie):
    output = cijie("compare", stdin="我们\x1b[31m有两个科学家。\n").stdout
    for part in ("Model: lstm", "imitation", "Disagreements", "word F1", "Statistics", "Candidate"):
        assert part in output
    assert "两|个" in output
    assert "\x1b" not in output


def test_json_of_a_pair_with_a_forced_word(cijie, gold, tmp_path):
    (tmp_path / "terms.txt").write_text("鑫淼焱\n", encoding="utf-8")
    options = ["-c", "pku,[imported]", "--kind", "crossing", "--force", tmp_path / "terms.txt"]
    report = json.loads(cijie("compare", gold, *options, "--encoding", "gb18030", "--json").stdout)
    assert (report["version"], report["criteria"]) == (1, ["PKU", "[imported]"])
    assert report["disagreements"][0] == {
        "string": "他们在",
        "kind": "crossing",
        "frequency": 2,
        "undisputed": 0,
        "variant": "他们|在",
        "chosen_by": "PKU",
        "count_PKU": 2,
        "count_[imported]": 0,
        "corpus_whole_PKU": 0,
        "corpus_cut_PKU": None,
    }
    assert [(line["source"], line["line"]) for line in report["concordance"]] == [
        (str(gold), 1),
        (str(gold), 3),
    ]
    assert report["statistics"][1]["oov_rate"] is None
    assert [(term["term"], term["frequency"]) for term in report["candidates"]] == [("鑫淼焱", 3)]


def test_a_workbook_has_every_table_and_names_the_model(cijie, gold, tmp_path):
    cijie("compare", gold, "--out", tmp_path / "report.xlsx")
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert len(book.sheetnames) == 7
    assert dict(book["about"].values)["model"] == "lstm"
    assert book["statistics"].max_row == 13


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "report.csv"], "one table"),
        (["-c", "pku"], "two different"),
        (["--column", "a"], "no columns"),
    ],
)
def test_a_mistake_is_one_line(cijie, gold, options, cause):
    result = cijie("compare", gold, *options, check=False)
    assert result.returncode == 1
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_each_named_row_of_a_file_is_compared(cijie, tmp_path):
    line = {
        "text": "我们来了",
        "spans": {"PKU": [[0, 2], [2, 4]], "mine": [[0, 2], [2, 3], [3, 4]]},
    }
    (path := tmp_path / "rows.jsonl").write_text(json.dumps(line))
    result = cijie("compare", path, "-c", "[imported pku],[imported mine]", "--json")
    assert result.stderr == ""
    chosen = {
        row["chosen_by"]: row["variant"] for row in json.loads(result.stdout)["disagreements"]
    }
    assert chosen == {"[imported PKU]": "来了", "[imported mine]": "来|了"}
