"""A reader drops nothing, or says what it dropped."""

import io

import docx
import openpyxl
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.styles import Font

from cijie.core.errors import CijieError
from cijie.core.formats.reading import read_document
from cijie.core.formats.records import Format, ReadOptions
from cijie.core.formats.table_writers import write_sheets
from cijie.core.formats.workbooks import Workbook

LONG = ["这本书的装帧十分精美", "价格比我想的贵了一些"]


def read(name, content, words=False, **options):
    data = content.encode() if isinstance(content, str) else content
    document = read_document(name, data, ReadOptions(**options), words=words)
    return [record.text for record in document.records], " ".join(map(str, document.notices))


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("aside", [[], ["（两人都笑了）"]])
@pytest.mark.parametrize("speakers", ["甲乙", "AB", ("S1", "S2"), ("问题", "回答")])
def test_a_transcript_is_plain_text(speakers, aside):
    lines = [f"{speakers[0]}\t你好", *(f"{s}\t{text}" for text in LONG for s in speakers), *aside]
    assert read("a.txt", "\n".join(lines)) == (lines, "")


def test_a_line_with_no_tab_makes_plain_text_even_under_a_header():
    lines = ["说话人\t内容", f"甲\t{LONG[0]}", "（两人都笑了）", f"乙\t{LONG[1]}"]
    assert read("a.txt", "\n".join(lines)) == (lines, "")


@pytest.mark.parametrize(
    "top", ["评论\n{}\n{}", "编号,微博\n1,{}\n2,{}", "user,review\na,{}\nb,{}"]
)
def test_a_plain_header_needs_no_notice(top):
    assert read("a.csv", top.format(*LONG)) == (LONG, "")


def test_a_latin_first_row_is_not_dropped_in_silence():
    assert "'Tom ok'" in read("a.csv", f"Tom,ok\n甲,{LONG[0]}\n乙,{LONG[1]}")[1]


@pytest.mark.parametrize("text", ["〇", "ㄅㄆㄇ", "好😀", "mostly English, and 北京"])
def test_chinese_in_utf_8_needs_no_notice(text):
    assert read("a.txt", text) == ([text], "")


def test_gbk_that_is_utf_8_for_marks_is_said():
    assert "no Chinese when read as UTF-8" in read("a.txt", "志同".encode("gbk"))[1]


def test_two_short_lines_of_raw_text_are_no_gold():
    with pytest.raises(CijieError, match="is not segmented"):
        read("a.txt", "我们在图书馆看书\n他们正在研究生命\n", words=True)


def test_a_text_file_with_ids_is_still_a_table():
    document = read_document("a.txt", f"s1\t{LONG[0]}\ns2\t{LONG[1]}\n".encode())
    assert (document.format, document.records[1].text) == (Format.TSV, LONG[1])


@pytest.mark.parametrize(
    ("top", "first"),
    [
        ("方面,回答\n内容,这本书写得非常好", "这本书写得非常好"),
        ("方面,回答\n内容,很好", "很好"),
        ("内容,这本书写得非常好", "这本书写得非常好"),
        ("张三,很好", "很好"),
        ("张三,没有意见", "没有意见"),
        ("内容,写得很好", "写得很好"),
        ("时间,太慢了", "太慢了"),
        ("角色,台词\n甲,很好", "很好"),
        ("维度,反馈内容\n内容,很好", "很好"),
    ],
)
def test_a_first_row_of_data_is_no_header(top, first):
    assert read("a.csv", f"{top}\n装帧,{LONG[0]}\n价格,{LONG[1]}\n") == ([first, *LONG], "")


def test_titles_doubtful_headers_and_rows_without_text_are_said():
    content = f"读者调查\n次序,看法\n1,{LONG[0]}\n2,\n3,{LONG[1]}\n"
    texts, said = read("a.csv", content)
    assert texts == LONG
    assert "as a title or a header: '读者调查', '次序 看法'." in said
    assert "nothing in the column '看法' are left out: 1, such as line 4." in said
    assert "title" not in read("a.csv", content, header_row=2)[1]


def test_other_sheets_are_named_and_all_can_be_read():
    sheets = {
        "一班": (["回答"], [[LONG[0]]]),
        "空": ([], []),
        "二班": (["学号", "回答"], [[1, LONG[1]]]),
        "说明": (["仅供内部使用"], []),
    }
    data = write_sheets(sheets)
    assert "only the sheet '一班', and not '二班', '说明'." in read("a.xlsx", data)[1]
    assert read("a.xlsx", data, sheet="all")[0] == [*LONG, "仅供内部使用"]
    document = read_document("a.xlsx", data, ReadOptions(sheet="all", column="回答"))
    assert [(r.text, r.columns["sheet"]) for r in document.records] == [
        (LONG[0], "一班"),
        (LONG[1], "二班"),
    ]
    assert "the sheet '说明' has no column '回答'" in str(*document.notices)


def test_formulas_with_no_saved_value_are_said():
    book = openpyxl.Workbook()
    for cell in ("text", "你好", '=A2&"吗"'):
        book.active.append([cell])
    texts, said = read("a.xlsx", saved(book))
    assert texts == ["你好"]
    assert "no saved value are read as empty: 1, such as Sheet!A3." in said


@pytest.mark.parametrize("blank", [None, " "])
def test_a_styled_empty_cell_is_never_made(blank):
    book = openpyxl.Workbook()
    book.active["XFD1"] = blank
    book.active["A1"], book.active["XFD1"].font = "你好", Font(bold=True)
    assert list(Workbook("a.xlsx", io.BytesIO(saved(book))).rows("Sheet")) == [(1, ["你好"])]


def test_the_parts_of_a_word_file_that_are_not_read_are_said():
    document = docx.Document()
    run = document.add_paragraph("正文").add_run()
    assert read("a.docx", saved(document)) == (["正文"], "")

    inner = "<w:p><w:r><w:t>别处</w:t></w:r></w:p>"
    run._r.append(
        parse_xml(f"<w:pict {nsdecls('w')}><w:txbxContent>{inner}</w:txbxContent></w:pict>")
    )
    notes = f"<w:footnotes {nsdecls('w')}><w:footnote>{inner}</w:footnote></w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.sections[0].header.paragraphs[0].text = ""
    assert read("a.docx", saved(document)) == (
        ["正文"],
        "a.docx: the text in its text boxes is left out. "
        "a.docx: the text in its footnotes is left out.",
    )


def test_words_that_will_not_be_used_are_said():
    several = '{"text": "我们", "spans": {"A": [[0, 2]], "B": [[0, 1], [1, 2]]}}\n'
    assert "its words under A, B are left out" in read("a.jsonl", several)[1]
    assert read("a.jsonl", several, criterion="b")[1] == ""
    assert (
        "words that line 2 lacks" in read("a.jsonl", several + '{"text": "你们"}', criterion="b")[1]
    )


@pytest.mark.parametrize(
    "content",
    [
        "我们喜欢学习。",
        "今天天气很好\n我们去公园玩\n他们在家看书\n",
        "今天 天气很好，我们 去公园散步。",
    ],
)
def test_raw_text_is_no_gold_but_may_be_a_tools_output(content):
    with pytest.raises(CijieError, match=r"a\.txt is not segmented"):
        read("a.txt", content, words=True)
    assert read("a.txt", content, words=True, may_be_uncut=True)[0]
