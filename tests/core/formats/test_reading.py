import datetime
import io
import subprocess
import sys
import zipfile

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from cijie.core.errors import CijieError
from cijie.core.formats import limits
from cijie.core.formats.reading import Reader, read_document, read_file, read_segmented
from cijie.core.formats.records import Format, ReadOptions

WORDS = [["我们", "研究", "1/2", "。"], ["他", "用", "a_b", "写", "论文"]]
TEXTS = ["今天下午，我们讨论了论文。", '他说"好, 明天见"。', "售价是12,480元。"]
ROWS = [["编号", "回答", "得分"], *([f"00{n}", text, "3-4"] for n, text in enumerate(TEXTS))]


def read(name, text, **options):
    data = text.encode() if isinstance(text, str) else text
    return read_document(name, data, ReadOptions(**options))


def texts(document):
    return [record.text for record in document.records]


def each(template, between, end):
    sentences = (between.join(map(template.format, ws, range(1, 9))) for ws in WORDS)
    return "".join(sentence + end for sentence in sentences)


def bmes(template, between, end, middle="M"):
    def tags(word):
        return "S" if len(word) == 1 else f"B{middle * (len(word) - 2)}E"

    lines = (map(template.format, "".join(ws), "".join(map(tags, ws))) for ws in WORDS)
    return "".join(between.join(line) + end for line in lines)


def delimited(rows, delimiter=","):
    quoted = [['"' + cell.replace('"', '""') + '"' for cell in row] for row in rows]
    return "".join(delimiter.join(row) + "\n" for row in quoted)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("format", "content"),
    [
        (Format.SIGHAN, each("{}", "  ", "  \n")),
        (Format.SIGHAN, each("{}", "\u3000", "\n\n")),
        (Format.SLASH_TAGS, each("{}/n", " ", "\n")),
        (Format.UNDERSCORE_TAGS, each("{}_NN", " ", "\n")),
        (Format.BMES, bmes("{}\t{}", "\n", "\n\n\n", "I")),
        (Format.BMES, bmes("{} {}-NN", "\n", "\n\n")),
        (Format.BMES, bmes("{}\t{}\tchecked", "\n", "\n\n")),
        (Format.BMES, bmes('"{}","{}"', "\n", "\n\n")),
        (Format.BMES, bmes("{}/{}", " ", "\n")),
        (Format.CONLL, each("{1}\t{0}\t_\tNN\tNN\t_\t0\t_\t_\t_", "\n", "\n\n")),
        (Format.CONLL, each("{}\tNN", "\n", "\n\n")),
        (Format.CONLLU, each("{1}\t{0}\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No", "\n", "\n\n")),
    ],
)
def test_each_segmented_format_is_detected_and_read(format, content, line_end):
    document = read("a.txt", content.replace("\n", line_end))
    assert document.format is format
    assert [record.segmentation.words for record in document.records] == WORDS


@pytest.mark.parametrize(
    "text",
    [
        "TCP/IP 协议很重要\n",
        "今天 天气很好，我们 去公园散步。\n",
        "hello big world\n",
        "医院\n学校\n",
    ],
)
def test_raw_text_keeps_its_spaces(text):
    assert texts(read("a.txt", text)) == text.splitlines()


def test_peoples_daily_has_numbered_paragraphs_and_bracketed_compounds():
    (record,) = read("a.txt", "19990101-01-001-001/m [城市/n 图书馆/n]nt 开门/v [/w\n").records
    assert record.segmentation.words == ["城市", "图书馆", "开门", "["]
    assert record.columns == {"id": "19990101-01-001-001"}


def test_conllu_keeps_its_text_and_comments_and_skips_ranges_and_empty_nodes():
    rest = "\t_" * 8
    tokens = "".join(f"{t}{rest}\n" for t in ["1-2\t我的", "1\t我", "2\t的", "2.1\t_", "3\tA B"])
    (record,) = read("a.conllu", f"# newdoc\n# sent_id = s1\n# text = 我的 A B\n{tokens}").records
    assert (record.text, record.segmentation.words) == ("我的 A B", ["我", "的", "A B"])
    assert record.columns == {"sent_id": "s1"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "我/r 来/v 了/u\n他/r 走 了/u\n", "line 2: '走' is not written as word/TAG"),
        ("a.bmes", "我\tS\n们\tE\n", "line 2: the tag 'E'"),
        ("a.bmes", "我\tS\n们\tO\n", "line 2: the tag 'O'"),
        ("a.conllu", "# text = 我们\n1\t你们\t_\n", "line 1: the words read '你们'"),
        ("a.conll", "1\t我\t_\n1\t你\t_\n", "line 2: word 2"),
        ("a.jsonl", '{"text": "我"}\n[1]\n', "line 2 is not a valid JSON object"),
        ("a.jsonl", '{"text": "\\ud800"}\n', "line 1 is not a valid JSON object"),
        ("a.jsonl", '{"reply": "我"}\n', "line 1: there is no text under the key 'text'"),
        ("a.jsonl", '{"text": "我们", "spans": {"A": [[0, 3]]}}', "the spans do not fit"),
        ("a.jsonl", '{"text": "我", "spans": {}, "version": 2}', "newer Cijie"),
        ("a.csv", 'id,text\n1,"你好\n2,再见\n', "line 2: a quotation mark is not closed"),
        ("a.csv", "id,text\n1,你好\n2,售价12,480元\n", "line 3 has 3 cells"),
        ("a.csv", "question,answer\n你好吗,我很好\n", "'question', 'answer'. Choose one"),
        ("a.xlsx", b"PK\x03\x04 cut short", "is damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", r"is a \.doc/\.xls file"),
    ],
)
def test_a_bad_or_ambiguous_file_is_refused_with_the_cause(name, content, message):
    with pytest.raises(CijieError, match=message):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "content", "first_line"),
    [
        ("a.csv", delimited(ROWS), 2),
        ("a.csv", delimited(ROWS, ";"), 2),
        ("a.csv", "sep=|\n" + delimited(ROWS, "|"), 3),
        ("a.csv", "问卷结果\n导出,2024-03-01\n\n" + delimited(ROWS) + ",,\n", 5),
        ("a.csv", delimited(ROWS).encode("gb18030"), 2),
        ("a.txt", delimited(ROWS, "\t").encode("utf-16"), 2),
        ("a.tsv", "".join("\t".join(row) + "\r\n" for row in ROWS), 2),
        ("a.xlsx", workbook(data=ROWS), 2),
        ("a.csv", workbook(cover=[["说明"]], data=[["标题"], [], *([None, *r] for r in ROWS)]), 4),
    ],
    ids=range(9),
)
def test_a_table_reads_the_same_however_it_was_saved(name, content, first_line):
    records = read(name, content).records
    assert [record.text for record in records] == TEXTS
    assert (records[0].source, records[0].line) == (name, first_line)
    assert records[0].columns == {"编号": "000", "得分": "3-4"}


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", delimited(ROWS[1:]), TEXTS),
        ("a.csv", "text\n你好\n售价12,480元\n再见\n", ["你好", "售价12,480元", "再见"]),
        ("a.csv", "天气\n句子\n学校\n", ["天气", "句子", "学校"]),
        ("a.csv", 'id,text\n1,"你好\n再见"\n', ["你好\n再见"]),
        ("a.tsv", 'id\ttext\n1\t"你好"他说\n2\t"再见\n', ['"你好"他说', '"再见']),
        ("a.jsonl", '{"content": "你好"}\n\n{"content": null}\n', ["你好"]),
    ],
)
def test_no_row_is_lost_or_cut(name, content, expected):
    assert texts(read(name, content)) == expected


def test_every_detected_choice_can_be_overridden():
    data = workbook(first=ROWS, second=[["甲", "乙"], ["丙", "丁"]])
    assert texts(read("a.xlsx", data, sheet="second", header_row=0, column="2")) == ["乙", "丁"]
    assert texts(read("a.xlsx", data, sheet="second", header_row=1, column="甲")) == ["丙"]
    assert texts(read("a.csv", "我们 研究,你好\n", format=Format.TEXT)) == ["我们 研究,你好"]
    with pytest.raises(CijieError, match=r"no sheet 'third'.*first, second"):
        read("a.xlsx", data, sheet="third")
    with pytest.raises(CijieError, match=r"no column 'x'.*'回答'"):
        read("a.xlsx", data, column="x")


def test_a_failed_attempt_still_offers_the_columns():
    reader = Reader("a.csv", io.BytesIO("question,answer\n你好吗,我很好\n".encode()))
    with pytest.raises(CijieError):
        reader.document()
    assert (reader.column_names, reader.encoding) == (["question", "answer"], "UTF-8")


def test_excel_values_are_read_as_they_are_shown():
    row = ["你好", 7, 0.1 + 0.2, datetime.datetime(2024, 3, 1), True]
    (record,) = read("a.xlsx", workbook(data=[["text", *"abcd"], row])).records
    assert list(record.columns.values()) == ["7", "0.3", "2024-03-01", "TRUE"]


def test_word_paragraphs_come_in_order_with_tables_and_accepted_changes():
    document = docx.Document()
    paragraph = document.add_paragraph("第一段")
    for tag, text in (("ins", "加上"), ("del", "删去")):
        paragraph._p.append(
            parse_xml(f"<w:{tag} {nsdecls('w')}><w:r><w:t>{text}</w:t></w:r></w:{tag}>")
        )
    document.add_paragraph()
    document.add_table(1, 1).cell(0, 0).text = "表格"
    document.add_paragraph("上行\n下行")
    document.save(file := io.BytesIO())
    found = [(record.line, record.text) for record in read("a.docx", file.getvalue()).records]
    assert found == [(1, "第一段加上"), (3, "表格"), (4, "上行"), (4, "下行")]


def test_sentences_keep_their_closing_marks_their_line_and_their_words():
    text = "\n他问：“好吗？”我读《为什么？》时笑了！？见 a.org/x?y=1 吧"
    document = read("a.txt", text, sentences=True)
    assert texts(document) == ["他问：“好吗？”", "我读《为什么？》时笑了！？", "见 a.org/x?y=1 吧"]
    assert {record.line for record in document.records} == {2}
    records = read("a.txt", "我们 来 了 。 你们 走 吧 ！\n", sentences=True).records
    assert [str(record.segmentation) for record in records] == ["我们 来 了 。", "你们 走 吧 ！"]


def test_a_file_known_to_be_segmented_is_never_taken_for_raw_text():
    for content in ("中华人民共和国 成立\n", "中华人民共和国\t成立\n中华人民共和国\t成立\n"):
        record = read_document("a.txt", content.encode(), words=True).records[0]
        assert record.segmentation.words == ["中华人民共和国", "成立"]


def test_limits_are_refused_before_any_parsing(monkeypatch):
    with pytest.raises(CijieError, match="limit of 5,000,000 lines"):
        read("a.txt", b"\n" * (limits.MAX_LINES + 1))
    monkeypatch.setattr(limits, "MAX_BYTES", limits.MEGABYTE)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2 * limits.MEGABYTE)
    with pytest.raises(CijieError, match="limit of 1 MB"):
        read("a.txt", b"a" * (limits.MEGABYTE + 1))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 3 * limits.MEGABYTE)
    with pytest.raises(CijieError, match="unpacks to more than the limit of 2 MB"):
        read("a.docx", file.getvalue())


def test_plain_text_needs_no_heavy_library():
    script = (
        "import sys; from cijie.core.formats import reading, writing;"
        "reading.read_document('a.txt', '你好世界'.encode());"
        "print({'pandas', 'openpyxl', 'docx', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("name", "twin", "encoding"),
    [
        ("as.big5.txt", "as.utf8.txt", "Big5-HKSCS"),
        ("cityu.big5hkscs.txt", "cityu.utf8.txt", "Big5-HKSCS"),
        ("pku.gbk.txt", "pku.utf8.txt", "GB18030"),
    ],
)
def test_the_bakeoff_files_read_as_their_utf8_twins(shared, name, twin, encoding):
    document = read_file(shared / "formats" / name)
    lines = (shared / "formats" / twin).read_text(encoding="utf-8-sig").split("\n")
    assert (document.format, document.encoding) == (Format.SIGHAN, encoding)
    assert [r.segmentation.words for r in document.records] == [
        w for x in lines if (w := x.split())
    ]


@pytest.mark.parametrize(
    ("name", "words_of_line"),
    [
        ("pku.word-slash-tag.txt", lambda line: [t.rsplit("/", 1)[0] for t in line.split()]),
        ("zx.word_tag.txt", lambda line: [t.rsplit("_", 1)[0] for t in line.split()]),
        ("wtb.conll", lambda line: line.split("\t")[1:2]),
        ("gsd.conllu", lambda line: line.split("\t")[1:2]),
    ],
)
def test_published_corpora_give_all_their_words(shared, name, words_of_line):
    path = shared / "formats" / name
    expected = [w for x in path.read_text(encoding="utf-8").split("\n") for w in words_of_line(x)]
    assert [word for sentence in read_segmented(path) for word in sentence.words] == expected


def test_a_published_bies_file_gives_its_tags_back(shared):
    path = shared / "formats" / "med.bies.txt"
    tags = [tag for sentence in read_segmented(path) for tag in sentence.tags if tag != "O"]
    assert tags == path.read_text(encoding="utf-8").replace("\tI", "\tM").split()[1::2]


def test_a_table_gives_the_words_of_a_row_of_any_name(tmp_path):
    (file := tmp_path / "cut.csv").write_text("text,YUE\n好,好\n我哋睇戲,我哋 睇戲\n", "utf-8")
    records = read_file(file, words=True).records
    assert [record.segmentation.words for record in records] == [["好"], ["我哋", "睇戲"]]
    file.write_text("text,YUE,GSD\n我哋睇戲,我哋 睇戲,我 哋 睇 戲\n", "utf-8")
    with pytest.raises(CijieError, match="several criteria"):
        read_file(file, words=True)
