import io
import re
import shutil
import subprocess

import docx
import numpy as np
import pytest
from lxml import etree, html

from cijie.core.formats.provenance import Provenance
from cijie.core.grid.blocks import Edge, blocks
from cijie.core.grid.export import GridOutput, export_grid
from cijie.core.grid.figure import Mark, describe
from cijie.core.grid.view import Comparison, SteeredRows
from cijie.core.text.alignment import align
from cijie.core.text.grades import Grade, Grading
from cijie.core.translation import ENGLISH, Translator
from cijie.webapp.i18n import catalogue

MADE_BY = [Provenance("lstm", ("医学_terms <b>",), "ab12cd34")]
NOTE = "Model: lstm (ab12cd34). Dictionaries: 医学_terms <b>."


def cut(words):
    return align(words.replace("|", ""), words.split("|"))


def unsteered(**words):
    rows = {name: cut(row) for name, row in words.items()}
    return SteeredRows(rows, rows)


WHOLE, PARTED = cut("王小明|买|iPhone"), cut("王|小明|买|iPhone")
GRADED = [Grade.CONTRADICTED, Grade.UNSURE, Grade.ATTESTED, Grade.LIKELY]
DOUBTFUL = PARTED.graded(Grading(np.array([g.code for g in GRADED]), np.array([0.4, 0.6, 1, 1])))
ROWS = {"AS": WHOLE, "MSRA": WHOLE, "PKU": DOUBTFUL}
# Folded, against a reference, with both doubts and a word that a dictionary changed.
EVERY_MARK = Comparison(
    {"lstm": SteeredRows(ROWS, ROWS | {"PKU": cut("王|小明|买iPhone")})}, "PKU", fold=True
)
PAIRED = Comparison({"bert": unsteered(PKU="王|小明"), "lstm": unsteered(PKU="王小明")})
AWKWARD = Comparison(
    {
        "lstm": unsteered(
            PKU="[|*|\\input{x}|$5|%|&|#|_|^|~|<i>|\x01|}\u0301|①|Ⅲ|α|們|😀|" + "w" * 200
        )
    }
)


def exported(output, comparison, t=ENGLISH):
    return export_grid(output, describe(comparison, t), MADE_BY, t)


def readable(output, comparison, t):
    data = exported(output, comparison, t)
    if output is GridOutput.WORD:
        return "".join(docx.Document(io.BytesIO(data)).element.xpath("//w:t/text()"))
    return re.sub(r"\\glyph\{(.)\}", r"\1", data.decode())


def test_blocks_end_where_all_rows_cut_and_a_longer_word_is_continued():
    rows = unsteered(A="一二|三四|五六七八九十", B="一|二三四|五六七八九十")
    found = list(blocks(describe(Comparison({"lstm": rows})), 10))
    texts = ["".join(column.text for column in block.columns) for block in found]
    assert texts == ["一二三四", "五六七八九", "十"]
    assert [block.disputes for block in found] == [{0: 1, 1: 1}, {}, {}]
    edges = [(box.start, box.end) for block in found[1:] for box in block.rows[0].boxes]
    assert edges == [(Edge.SURE, Edge.OPEN), (Edge.OPEN, Edge.SURE)]


@pytest.mark.parametrize("output", GridOutput)
def test_every_export_has_the_rows_and_the_legend_of_the_screen_in_its_language(output):
    chinese = Translator("zh", catalogue("zh"))
    legend = describe(EVERY_MARK, chinese).legend
    text = readable(output, EVERY_MARK, chinese)
    assert list(legend) == list(Mark)
    for words in ("2 种不同切法", "AS, MSRA", "参照", "模型：lstm (ab12cd34)", *legend.values()):
        assert words in text
    assert not re.search("Model|imitation|compared", text)
    assert re.search("PKU.+bert.+PKU.+lstm.+other model", readable(output, PAIRED, ENGLISH), re.S)


def test_latex_has_a_multicolumn_for_each_word_with_its_marks():
    source = re.sub(r"\\col\{[\d.]+\}", "", exported(GridOutput.LATEX, EVERY_MARK).decode())
    assert r"\multicolumn{3}{c}{\marked{\word{marked}\sure\sure{{王}{小}{明}}}}" in source
    assert r"\multicolumn{2}{c}{\hollow{\word{plain}\unsure\unsure{{小}{明}}}}" in source
    assert r"\contradicted{\hollow{\word{plain}\unsure\unsure{{王}}}}" in source
    assert r"\changed{\word{changed}\sure\sure{{买}}}" in source
    assert source.count(r"\rowcolor{reference}") == source.count(r"\disputed{1}") == 1
    assert NOTE.replace("_", r"\_") in source


def test_latex_escapes_the_text_and_seeks_a_font_for_what_is_rare():
    source = exported(GridOutput.LATEX, AWKWARD).decode()
    assert r"\textbackslash{}input\{x\}" in source
    assert all(rf"\glyph{{{character}}}" in source for character in "①Ⅲα們😀")


@pytest.mark.skipif(
    not shutil.which("xelatex")
    or subprocess.run(["kpsewhich", "xeCJK.sty"], capture_output=True).returncode,
    reason="needs XeLaTeX with xeCJK",
)
@pytest.mark.parametrize("comparison", [EVERY_MARK, AWKWARD])
def test_latex_compiles_and_drops_no_character(tmp_path, comparison):
    (tmp_path / "grid.tex").write_bytes(exported(GridOutput.LATEX, comparison))
    command = ["xelatex", "-interaction=nonstopmode", "-halt-on-error", "-no-pdf", "grid.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    log = (tmp_path / "grid.log").read_text(encoding="utf-8", errors="replace")
    assert not re.findall("Overfull.*|Missing character.*|No font has [①Ⅲα們]", log)


def test_word_merges_the_cells_of_a_word_and_marks_it():
    document = docx.Document(io.BytesIO(exported(GridOutput.WORD, EVERY_MARK)))
    table = document.tables[0]
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["AS, MSRA", "王小明", "王小明", "王小明", "买", "iPhone"],
        ["PKU · reference", "*王", "小明", "小明", "买◆", "iPhone◆"],
        ["", "▲\n1", "", "", "", ""],
    ]
    found = table._tbl.xpath
    assert "".join(found(".//w:r[w:rPr/w:b]/w:t/text()")) == "王小明"
    assert "".join(found(".//w:r[w:rPr/w:u]/w:t/text()")) == "王小明"
    assert "".join(found(".//w:tc[.//w:right/@w:val='dashSmallGap']//w:t/text()")) == "*王小明"
    assert any(NOTE in paragraph.text for paragraph in document.paragraphs)
    awkward = docx.Document(io.BytesIO(exported(GridOutput.WORD, AWKWARD)))
    assert "<i>" in [cell.text for cell in awkward.tables[0].rows[0].cells]


def test_svg_draws_a_box_for_each_word():
    picture = etree.fromstring(exported(GridOutput.SVG, EVERY_MARK))
    words = [("".join(group.itertext()), group.get("class")) for group in picture.iterfind("{*}g")]
    assert words[:2] == [("王小明", "marked"), ("买", "plain")]
    assert words[3:6] == [("*王", "plain"), ("小明", "plain"), ("买", "changed")]
    dashes = [path.get("stroke-dasharray") for path in picture.findall("{*}g")[4].iter("{*}path")]
    assert dashes == ["4 3"] * 4
    assert NOTE in " ".join(text.text for text in picture.iterfind("{*}text"))
    assert "<i>" in "".join(etree.fromstring(exported(GridOutput.SVG, AWKWARD)).itertext())


def test_the_page_is_self_contained_and_keeps_text_as_text():
    page = html.fromstring(exported(GridOutput.HTML, EVERY_MARK).decode())
    found = [(cell.text_content(), cell.get("colspan")) for cell in page.xpath("(//tr)[1]/td")]
    assert found == [("王小明", "3"), ("买", "1"), ("iPhone", "1")]
    marks = {"marked": "王小明", "unsure": "王小明", "contradicted": "王", "changed": "买iPhone"}
    for kind, text in marks.items():
        assert "".join(n.text_content() for n in page.find(".//table").find_class(kind)) == text
    assert NOTE in page.text_content()
    page = html.fromstring(exported(GridOutput.HTML, AWKWARD).decode())
    assert not page.xpath("//script | //link | //i | //b | //*[@src or @href]")
