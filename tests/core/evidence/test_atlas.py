import csv
import io
import re
from dataclasses import replace

import docx
import pytest

from cijie.core.errors import CijieError
from cijie.core.evidence.atlas import Cell, count_agreement, count_cell, shipped_atlas
from cijie.core.evidence.atlas_export import AtlasOutput, export_atlas
from cijie.core.evidence.atlas_tables import describe_cell, percent
from cijie.core.evidence.constructions import (
    find_constructions,
    read_inventory,
    shipped_inventory,
)
from cijie.core.evidence.cut_text import CutText
from cijie.core.evidence.matching import NO_READING
from cijie.core.text.alignment import from_words
from cijie.core.translation import ENGLISH

CONSTRUCTIONS = shipped_inventory().constructions


def test_each_construction_is_found_in_its_example_and_was_checked_and_counted():
    assert list(shipped_atlas().cells) == list(CONSTRUCTIONS)
    for construction in CONSTRUCTIONS.values():
        assert construction in [found for found, _ in find_constructions(construction.example)]
        assert construction.checked


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("司马南 说", [("short-personal-name", 0, 3, "姓名")]),
        ("六 張 票", [("number-classifier", 0, 2, "数|量")]),
        ("博主 們", [("plural-men", 0, 3, "N|们")]),
        ("高高 兴兴", [("adjective-aa", 0, 2, "AA"), ("aabb", 0, 4, "AA|BB")]),
        ("实事 求是", [("idiom", 0, 4, "成|语")]),
        ("统一 部署", []),
    ],
)
def test_a_row_is_read_where_it_has_a_construction(words, expected):
    row = CutText.of_spaced_lines(words)
    assert set(expected) == {
        (construction.name, *span, construction.reading(code))
        for construction, matches in find_constructions(words.replace(" ", ""))
        for span, code in zip(matches.word_spans(row.cuts), matches.readings(row.cuts), strict=True)
        if code != NO_READING
    }


def test_a_cell_counts_readings_and_their_strings():
    text = CutText.of_spaced_lines("学生 们 和 人们\n\n老师们 和 学生 们\n小 朋友 们 和 我们")
    assert count_cell(CONSTRUCTIONS["plural-men"], text) == Cell(
        {"N|们": 3, "N们": 1}, {"N|们": {"学生|们": 2, "朋友|们": 1}, "N们": {"老师们": 1}}
    )


def test_agreement_is_counted_where_the_gold_has_the_construction():
    gold, cut = map(CutText.of_spaced_lines, ["两 个 和 三 本 十五 个", "两 个 和 三本 十 五个"])
    assert count_agreement(CONSTRUCTIONS["number-classifier"], gold, cut) == (3, 1)


def test_spaced_lines_are_read_as_their_words_are():
    lines = ["１９９８ 3 月  ab cd　甲", "", " 𠮷 野 1 a "]
    fast = CutText.of_spaced_lines("\r\n".join(lines))
    plain = CutText.of([from_words(line.split()) for line in lines])
    assert fast.string(0, 99) == plain.string(0, 99) == "１９９８ 3月ab cd甲\n\n𠮷野1a\n"
    assert fast.words(0, 20) == plain.words(0, 20)


def test_a_cell_is_worded_without_hiding_exceptions():
    strings = {"a|b": {"甲|乙": 1}, "ab": {}}
    mixed = Cell({"a|b": 6, "ab": 4}, strings, held_out=10, agreed=9)
    assert describe_cell(mixed, ENGLISH) == (
        {"a|b": "60%", "ab": "40%"},
        "n = 10",
        "甲|乙",
        "model 90%",
    )
    assert describe_cell(Cell({"a|b": 4}, strings), ENGLISH) == ({}, "n = 4", "too few to say", "")
    assert [percent(share) for share in (0, 0.001, 0.999, 1)] == ["0%", "1%", "99%", "100%"]


@pytest.mark.parametrize("name", ["UD", "ZX"])
def test_the_shipped_counts_are_those_of_the_training_text(shared, name):
    text = CutText.of_spaced_lines((shared / "corpora" / name / "train.txt").read_text("utf-8"))
    for construction in CONSTRUCTIONS.values():
        shipped = shipped_atlas().cell(construction.name, name)
        assert count_cell(construction, text) == replace(shipped, held_out=0, agreed=0)


def test_each_export_has_the_chosen_cells():
    atlas = shipped_atlas().narrowed(["plural-men", "dates"], ["pku", "ZX"])
    cell = atlas.cell("plural-men", "PKU")
    rows = list(
        csv.DictReader(io.StringIO(export_atlas(AtlasOutput.CSV, atlas).decode("utf-8-sig")))
    )
    assert {row["criterion"] for row in rows} == {"PKU", "ZX"}
    assert (rows[0]["reading"], int(rows[0]["count"])) == ("N|们", cell.readings["N|们"])
    [table] = docx.Document(io.BytesIO(export_atlas(AtlasOutput.WORD, atlas))).tables
    assert (len(table.rows), len(table.columns)) == (6, 3)
    assert f"n = {cell.total}\n孩子|们\nmodel" in table.cell(1, 1).text
    assert "too few to say" in table.cell(1, 2).text
    assert re.search(r"N\|们 \d+\\%", export_atlas(AtlasOutput.LATEX, atlas).decode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[a\n", "is not TOML"),
        ('[a]\npattern = "甲"'.encode("gbk"), "is not TOML"),
        (b"", "has no construction"),
        (b'pattern = "x"', "square brackets"),
        (b"[a]\npattern = 3", r"\[a\]: Give pattern as a text"),
        (b'[a]\npatern = "x"', "Unknown key 'patern'"),
        (b'[a]\npattern = "x+y"\nshape = "z"', "needs 1 of the sign"),
        (b'[a]\npattern = "{b}"\n[lists]\nb = " "', r"\[lists\]: Give b as a text"),
    ],
)
def test_a_mistake_in_a_file_of_constructions_is_named(tmp_path, content, cause):
    (path := tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(CijieError, match=cause):
        read_inventory(path)
