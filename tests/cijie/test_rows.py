import json

import pytest

import cijie as package
from cijie import CijieError, CijieWarning, Segmenter
from cijie.commands.inputs import row_files

CUT = [
    "林 小雨 说 ： “ 明天 我们 去 图书馆 看书 。 ”",
    "同学 们 听 了 ， 都 很 高兴 。",
    "第二 天 早上 ， 大家 在 学校 门口 集合 ， 一起 坐 公共 汽车 出发 。",
    "车上 静 。",
    "到 了 以后 ， 每个 人 都 借 了 两 本 自己 喜欢 的 书 。",
]
RAW = [line.replace(" ", "") for line in CUT]


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter()


@pytest.fixture
def write(tmp_path):
    def write(name, lines):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    return write


def test_compare_takes_named_files_and_peers(cijie, write, segmenter):
    msra = [str(row) for row in segmenter.segment_many(RAW, "MSRA")]
    answer = write("a.txt", [line.replace(" ", "/").replace("，", ",") for line in msra])
    rows = ("--row", f"LLM={answer}", "--row", "icu,finest")
    result = cijie("compare", write("raw.txt", RAW), "-c", "pku,msra", *rows, "--json")
    report = json.loads(result.stdout)
    assert report["criteria"] == ["PKU", "MSRA", "ICU", "LLM", "[finest]"]
    assert report["closest"][1:] == [{"row": "LLM", "closest": "MSRA", "word_f1": 1}]
    assert report["changes"] == [
        {"row": "LLM", "text": "，", "given": ",", "frequency": 4, "lines": "2 3 5"}
    ]
    assert "count_LLM" in report["disagreements"][0]


def test_two_segmented_files_of_one_text_are_two_rows(cijie, write):
    other = [line.replace("林 小雨", "林小雨").replace("，", ",") for line in CUT]
    output = cijie("compare", write("a.txt", CUT), write("b.txt", other), "-c", "pku").stdout
    assert output.startswith("Lines: 5.")
    assert "a.txt  PKU" in output.partition("their closest standard")[2]
    assert "b.txt  ，" in output.partition("differ from the text")[2]


def test_a_line_that_a_row_lacks_is_left_out_of_every_table(segmenter):
    with pytest.warns(CijieWarning, match="lacks them: 1"):
        tables = segmenter.tables(RAW, "PKU", rows={"Li": CUT[:3] + CUT[4:]})
    assert "车上" not in set(tables["words"].word)
    assert set(tables["concordance"].line) <= {1, 2, 3, 5}
    assert tables["changes"].text.tolist() == [RAW[3]]
    assert not {"closest", "changes"} & set(segmenter.tables(RAW, "PKU,MSRA"))


def test_score_lists_what_a_tool_changed_and_scores_the_rest(cijie, write):
    output = "\n".join(CUT).replace("”\n", "\n” ").replace("，", ",").replace("图书馆", "图书")
    result = cijie("score", write("gold.txt", CUT), write("out.txt", [output]))
    words = len(" ".join(CUT).split()) - 1
    assert result.stdout.startswith(f"Words: {words} gold, {words} predicted, {words} correct")
    assert result.stdout.splitlines()[-5:] == [
        "The output's text differs. Gold words left out for that: 1",
        "Times\tGold\tOutput\tGold's lines",
        "4\t，\t,\t2, 3, 5",
        "1\t馆\t∅\t1",
        "1\t”⏎\t⏎”\t1",
    ]
    assert "Places: 6" in result.stderr


def test_a_comparison_takes_more_rows_and_gives_its_tree(segmenter, tmp_path):
    ten = segmenter.compare("江泽民，你好", "PKU,MSRA")
    rows = ten.with_rows("coarsest", LLM="答：江泽民/,/你好").with_rows(Li=["江", "泽民，你好"])
    assert list(rows) == ["PKU", "MSRA", "LLM", "[coarsest]", "Li"]
    assert "MSRA" in rows.closest["LLM"].criteria
    assert rows.closest["Li"].criteria == ["PKU"]
    assert [change[:2] for change in rows.changes["LLM"]] == [("，", ",")]
    assert str(ten.tree()).startswith("[江 泽民] ，")
    assert rows.tree().coarsest.words == ["江泽民，你好"]
    rows.tree().save(tmp_path / "tree.tex")
    assert "edge=dashed" in (tmp_path / "tree.tex").read_text(encoding="utf-8")
    with pytest.raises(CijieError, match=r"Cannot write \.png"):
        rows.tree().save(tmp_path / "tree.png")
    with pytest.raises(CijieError, match="another row"):
        rows.with_rows(li="江泽民，你好")


def test_tree_prints_a_line_for_each_line(cijie):
    result = cijie("tree", "-c", "pku,msra", "--format", "labelled", stdin="江泽民\n\n好\n")
    assert result.stdout == "[MSRA [PKU 江] [PKU 泽民]]\n\n[PKU,MSRA 好]\n"


def test_tree_reads_a_dash_and_takes_the_finest_cut_as_a_row(cijie):
    asked = ("-", "-c", "pku,msra", "--row", "finest", "--format", "labelled")
    assert r"[PKU,\[finest\] 泽民]" in cijie("tree", *asked, stdin="江泽民\n").stdout


def test_a_row_with_no_file_is_told_so():
    with pytest.raises(CijieError, match="'LLM' has no file"):
        row_files(["jieba", "LLM="])


def test_reformat_in_python(write, tmp_path):
    package.reformat(write("a.txt", ["她/r 来/v 了/y"]), tmp_path / "a.conllu")
    assert "2\t来\t_\t_\tv\t" in (tmp_path / "a.conllu").read_text(encoding="utf-8")
