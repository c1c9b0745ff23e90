import io
import shutil
import subprocess

import docx
import pytest
from lxml import etree, html

from cijie.core.formats.provenance import Provenance
from cijie.core.grid.blocks import blocks
from cijie.core.grid.export import GridOutput, export_grid
from cijie.core.text.alignment import align

MADE_BY = Provenance("lstm", ("医学_terms <b>",), "ab12cd34")
NOTE = "Model: lstm (ab12cd34). Dictionaries: 医学_terms <b>."


def rows_of(**words):
    return {name: align(cut.replace("|", ""), cut.split("|")) for name, cut in words.items()}


NAMES = rows_of(PKU="王|小明|买|iPhone", UNC="王小明|买|iPhone")
AWKWARD = rows_of(PKU="[|*|\\input{x}|$5|%|&|#|_|^|~|<i>|\x01")


def exported(output, *sentences):
    return export_grid(output, sentences, MADE_BY)


def test_blocks_end_where_all_rows_cut_and_a_longer_word_is_continued():
    rows = rows_of(A="一二|三四|五六七八九十", B="一|二三四|五六七八九十")
    found = list(blocks(rows, 5))
    assert ["".join(block.columns) for block in found] == ["一二三四", "五六七八九", "十"]
    assert [block.disputed for block in found] == [{0, 1}, set(), set()]
    assert found[1].rows[0][1] == [(0, 5, "五六七八九", "…")]


def test_latex_has_a_multicolumn_for_each_word_and_escapes_the_text():
    source = exported(GridOutput.LATEX, NAMES, AWKWARD).decode()
    assert r"PKU & \multicolumn{1}{c}{王} & \multicolumn{2}{c}{小明} & " in source
    assert r"{[}UNC{]} & \multicolumn{3}{c}{王小明} & " in source
    assert r"\textbackslash{}input\{x\}" in source
    assert NOTE.replace("_", r"\_") in source


@pytest.mark.skipif(
    not shutil.which("xelatex")
    or subprocess.run(["kpsewhich", "xeCJK.sty"], capture_output=True).returncode,
    reason="needs XeLaTeX with xeCJK",
)
def test_latex_compiles(tmp_path):
    (tmp_path / "grid.tex").write_bytes(exported(GridOutput.LATEX, NAMES, AWKWARD))
    command = ["xelatex", "-interaction=nonstopmode", "-halt-on-error", "-no-pdf", "grid.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout


def test_word_merges_the_cells_of_a_word():
    document = docx.Document(io.BytesIO(exported(GridOutput.WORD, NAMES, AWKWARD)))
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows] == [
        ["PKU", "王", "小明", "小明", "买", "iPhone"],
        ["[UNC]", "王小明", "王小明", "王小明", "买", "iPhone"],
        ["", "▲", "", "", "", ""],
    ]
    assert any(NOTE in paragraph.text for paragraph in document.paragraphs)


def test_svg_draws_a_box_for_each_word():
    picture = etree.fromstring(exported(GridOutput.SVG, NAMES, AWKWARD))
    words = ["".join(group.itertext()) for group in picture.iterfind("{*}g")]
    assert words[:7] == ["王", "小明", "买", "iPhone", "王小明", "买", "iPhone"]
    assert "<i>" in words
    assert NOTE in " ".join(text.text for text in picture.iterfind("{*}text"))


def test_the_report_is_self_contained_and_keeps_text_as_text():
    page = html.fromstring(exported(GridOutput.HTML, NAMES, AWKWARD).decode())
    cells = page.xpath("(//table)[1]/tr[2]/td")
    found = [(cell.text_content(), cell.get("colspan")) for cell in cells]
    assert found == [("王小明", "3"), ("买", "1"), ("iPhone", "1")]
    assert NOTE in page.text_content()
    assert not page.xpath("//script | //link | //i | //b | //*[@src or @href]")


@pytest.mark.parametrize("output", [GridOutput.LATEX, GridOutput.SVG, GridOutput.HTML])
def test_blank_sentences_leave_only_the_note(output):
    assert b"ab12cd34" in exported(output, rows_of(PKU=" "))
