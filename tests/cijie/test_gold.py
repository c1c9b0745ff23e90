import csv
import json
from dataclasses import replace
from itertools import product

import pytest

import cijie as package
from cijie.core.annotation.exchange import read_exchange, write_exchange
from cijie.core.annotation.work import SentenceStatus
from cijie.core.text.cuts import with_cuts
from cijie.workbench import criteria

TAGGED = "19980101-01-001-001/m  王/nr  建华/nr  来/v  了/y\n\n今天/t  天气/n  很/d  好/a\n"
MISTAKEN = "我们 喜欢 这 本 书 。\n\n明天 我 们 去 上海 。\n"


def test_convert_keeps_ids_and_tags_and_writes_a_log(cijie, tmp_path):
    log = tmp_path / "log.csv"
    result = cijie("convert", "-", "--from", "PKU", "--to", "CTB6", "--log", log, stdin=TAGGED)
    assert result.stdout == TAGGED.replace("王/nr  建华/nr", "王建华/UNK")
    assert "Changes: 1, in 1 of 2 sentences" in result.stderr
    assert "New words with no tag: 1" in result.stderr
    (row,) = csv.DictReader(log.read_text("utf-8-sig").splitlines())
    assert (row["construction"], row["old"], row["new"]) == ("personal-name", "王 建华", "王建华")


def test_a_log_is_json_if_its_name_says_so(cijie, tmp_path):
    for name in ("log.json", "log.jsonl"):
        log = tmp_path / name
        cijie("convert", "-", "--from", "PKU", "--to", "CTB6", "--log", log, stdin=TAGGED)
    (change,) = json.loads((tmp_path / "log.json").read_bytes())
    assert (change["line"], change["new"]) == (1, "王建华")
    assert json.loads(log.read_bytes()) == change


def test_findings_go_to_the_editor_and_her_corrections_back_into_the_file(cijie, tmp_path):
    gold, task, out = (tmp_path / name for name in ("gold.txt", "task.jsonl", "out.txt"))
    gold.write_text(MISTAKEN, encoding="utf-8")
    result = json.loads(cijie("audit", gold, "--json", "--top", 1, "--review", task).stdout)
    assert [(f["line"], f["start"], f["end"]) for f in result["findings"]] == [(3, 2, 4)]
    with pytest.raises(package.CijieError, match="no finished sentence"):
        package.convert(gold, "PKU", "PKU", corrections=task)

    exchange = read_exchange(task.name, task.read_bytes())
    (draft,) = exchange.annotations
    assert draft.note == "我 | 们 → 我们 ?"
    words = with_cuts(draft.start.text, [2, 4, 5, 7])
    done = replace(draft, segmentation=words, status=SentenceStatus.CHANGED)
    task.write_bytes(write_exchange(replace(exchange, annotations=[done])))
    package.convert(gold, "PKU", "PKU", out=out, corrections=task)
    assert out.read_text(encoding="utf-8") == MISTAKEN.replace("我 们", "我们")
    with pytest.raises(package.CijieError, match="sentences that this gold lacks: 1"):
        package.convert(["别的 句子"], "PKU", "PKU", corrections=task)


def test_no_output_replaces_the_gold_or_another_output(tmp_path):
    gold, out = tmp_path / "gold.txt", tmp_path / "out.txt"
    gold.write_text(MISTAKEN, encoding="utf-8")
    for outputs in ({"out": gold}, {"review": gold}, {"out": out, "log": out}):
        with pytest.raises(package.CijieError, match=r"also an input|a file of their own"):
            package.convert(gold, "PKU", "UD", **outputs)
    assert (gold.read_text(encoding="utf-8"), out.exists()) == (MISTAKEN, False)


def test_an_own_criterion_is_a_standard_by_its_name(home_workspace):
    pairs = product(["老师", "学生", "医生", "朋友", "孩子"], ["电脑", "房间", "衣服", "汽车"])
    own = [with_cuts(f"{owner}的{thing}。", [3, 5]) for owner, thing in pairs]
    criteria.learn(home_workspace, criteria.Lesson("Mine", own, "gold"), None)
    conversion = package.convert(["老师 的 汽车 。"], "CTB6", "mine")
    assert (conversion.target, str(*conversion.sentences)) == ("Mine", "老师的 汽车 。")
    assert conversion.to_frame()["new"].tolist() == ["老师的"]
    assert package.audit([*own, "朋友 的 汽车 。"], "mine").findings[0].other == ("朋友的",)


@pytest.mark.parametrize(
    ("name", "start"), [("a.conllu", b"# "), ("a.xlsx", b"PK"), ("a.seg", b"1998")]
)
@pytest.mark.filterwarnings("ignore:The format text has no place")
def test_the_converted_gold_is_what_its_name_says(tmp_path, name, start):
    (gold := tmp_path / "gold.txt").write_text(TAGGED, encoding="utf-8")
    package.convert(gold, "PKU", "PKU", out=tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    package.convert(tmp_path / name, "PKU", "PKU", out=tmp_path / "back.txt")
    assert "建华" in (tmp_path / "back.txt").read_text(encoding="utf-8")
    with pytest.raises(package.CijieError, match=r"Cannot write \.docx"):
        package.convert(gold, "PKU", "PKU", out=tmp_path / "a.docx")


def test_a_gold_with_marks_between_its_words_is_refused():
    for line in ("王 | 建华 | 来 | 了", "王 ／ 建华 ／ 来 ／ 了"):
        with pytest.raises(package.CijieError, match="between its words"):
            package.convert([line], "PKU", "CTB6")
    assert not package.convert(["是 / 否", "他 说 了 是 / 否"], "PKU", "PKU").changes


@pytest.mark.parametrize("line", [2, 3])
def test_words_that_do_not_spell_their_text_are_refused_with_their_line(cijie, tmp_path, line):
    table, rows = tmp_path / "gold.csv", ["text,mine", "好,好", "我们喜欢书,我们 喜欢 书"]
    table.write_text("\n".join(rows), encoding="utf-8")
    assert cijie("reformat", table, "--format", "text").stdout == "好\n我们 喜欢 书\n"
    rows.insert(line - 1, "明天去,明天 走")
    table.write_text("\n".join(rows), encoding="utf-8")
    refused = cijie("reformat", table, "--format", "text", check=False)
    assert f"line {line}: the words under 'mine' do not spell the text" in refused.stderr
