import csv
import io
import json
import zipfile
from xml.etree import ElementTree

import conllu
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cijie.core.errors import CijieError
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.reading import read_document
from cijie.core.formats.records import Format, Output, ReadOptions, Record
from cijie.core.formats.table_writers import write_csv, write_xlsx
from cijie.core.formats.writing import check_output, export, safe_file_name, save
from cijie.core.text.alignment import align
from cijie.core.text.segmentation import Segmentation

MADE_BY = Provenance("lstm", ("医学",))
COLUMNS = {"编号": "007", "note": "=1+1"}


def result(text, source, line, columns, **words):
    rows = {name: align(text, cut.split("|")) for name, cut in words.items()}
    return Record(text, source, line, columns), rows


RESULTS = [
    result("王小明用 <s>", "in/a.txt", 1, {}, PKU="王|小明|用|<s>", UD="王小明|用|<s>"),
    result("", "in/a.txt", 2, {}, PKU="", UD=""),
    result("𠮷家 & 面馆", "other/A.csv", 7, COLUMNS, PKU="𠮷家|&|面馆", UD="𠮷|家|&|面馆"),
]
FILLED = [RESULTS[0], RESULTS[2]]
READABLE = [Output.TEXT, Output.JSONL, Output.CONLLU, Output.CSV, Output.XLSX]


def test_text_has_a_line_for_each_record_and_a_tab_between_criteria():
    assert export(Output.TEXT, RESULTS, MADE_BY).decode().split("\n") == [
        "王 小明 用 <s>\t王小明 用 <s>",
        "",
        "𠮷家 & 面馆\t𠮷 家 & 面馆",
        "",
    ]


@pytest.mark.parametrize("times", [1, 100, 20_000])
def test_a_text_line_of_any_length_has_no_tab_but_between_criteria(times):
    text = "甲\t乙丙" * times
    rows = {
        name: Segmentation(text, [(4 * n + a, 4 * n + b) for n in range(times) for a, b in spans])
        for name, spans in {"PKU": [(0, 3), (3, 4)], "UD": [(0, 1), (2, 4)]}.items()
    }
    line = export(Output.TEXT, [(Record(text, "a.txt", 1, {}), rows)], MADE_BY).decode()
    assert line == " ".join(["甲 乙 丙"] * times) + "\t" + " ".join(["甲 乙丙"] * times) + "\n"


def test_jsonl_has_offsets_in_code_points_and_the_origin():
    lines = [json.loads(line) for line in export(Output.JSONL, RESULTS, MADE_BY).splitlines()]
    assert lines[1]["spans"] == {"PKU": [], "UD": []}
    assert lines[2] == {
        "text": "𠮷家 & 面馆",
        "spans": {"PKU": [[0, 2], [3, 4], [5, 7]], "UD": [[0, 1], [1, 2], [3, 4], [5, 7]]},
        "source": "other/A.csv",
        "line": 7,
        "columns": COLUMNS,
        "model": "lstm",
        "dictionaries": ["医学"],
        "version": 1,
    }


def test_the_conllu_package_reads_the_words_and_rebuilds_the_text():
    sentences = conllu.parse(export(Output.CONLLU, RESULTS, MADE_BY).decode())
    rows = [row for _, rows in FILLED for row in rows.values()]
    assert [s.metadata["sent_id"] for s in sentences] == ["1-PKU", "1-UD", "2-PKU", "2-UD"]
    for sentence, row in zip(sentences, rows, strict=True):
        assert [token["form"] for token in sentence] == row.words
        rebuilt = "".join(token["form"] + " " * (not token["misc"]) for token in sentence)
        assert rebuilt == sentence.metadata["text"] == row.text
    assert (
        sentences[2].metadata.items() >= {"source": "other/A.csv", "line": "7", **COLUMNS}.items()
    )


def test_vertical_is_well_formed_with_glue_where_there_was_no_space():
    text = export(Output.VERTICAL, RESULTS, MADE_BY).decode()
    assert "\n王\n<g/>\n小明\n<g/>\n用\n&lt;s&gt;\n</s>\n" in text
    corpus = ElementTree.fromstring(f"<corpus>{text}</corpus>")
    assert [doc.get("source") for doc in corpus] == ["in/a.txt", "other/A.csv"]
    last = corpus[1][1]
    assert last.attrib == {"criterion": "UD", "line": "7", "column_1": "007", "note": "=1+1"}
    assert "".join(last.itertext()).split() == ["𠮷", "家", "&", "面馆"]


def test_antconc_has_a_folder_for_each_criterion_and_a_file_for_each_source(tmp_path):
    archive = zipfile.ZipFile(io.BytesIO(export(Output.ANTCONC, RESULTS, MADE_BY)))
    assert archive.namelist() == ["PKU/A-2.txt", "PKU/a.txt", "UD/A-2.txt", "UD/a.txt"]
    assert archive.read("UD/a.txt").decode() == "王小明 用 <s>\n\n"
    save(Output.ANTCONC, RESULTS, MADE_BY, tmp_path / "out")
    assert (tmp_path / "out/UD/a.txt").read_bytes() == archive.read("UD/a.txt")
    with pytest.raises(CijieError, match="already exists"):
        check_output(Output.ANTCONC, tmp_path / "out")


def test_tables_keep_every_column_and_run_no_formula():
    header = ["source", "line", "text", "PKU", "UD", "编号", "note"]
    last = ["other/A.csv", 7, "𠮷家 & 面馆", "𠮷家 & 面馆", "𠮷 家 & 面馆", "007", "=1+1"]
    page = openpyxl.load_workbook(io.BytesIO(export(Output.XLSX, RESULTS, MADE_BY))).active
    assert [[cell.value for cell in page[row]] for row in (1, 3)] == [header, last]
    assert page["G3"].data_type == "s"
    text = export(Output.CSV, RESULTS, MADE_BY).decode()
    rows = list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))
    assert text.startswith("\ufeff")
    assert (rows[0], rows[2]) == (header, [*map(str, last[:-1]), "'=1+1"])


@pytest.mark.parametrize("output", READABLE[1:])
def test_an_export_of_several_criteria_gives_back_each_with_the_columns(output):
    name, data = f"a{output.suffix}", export(output, RESULTS, MADE_BY)
    records = read_document(name, data, ReadOptions(criterion="ud"), words=True).records
    assert [record.segmentation for record in records] == [rows["UD"] for _, rows in FILLED]
    assert records[1].columns.items() >= {"source": "other/A.csv", "line": "7", **COLUMNS}.items()
    assert [r.text for r in read_document(name, data).records] == [r.text for r, _ in FILLED]
    with pytest.raises(CijieError, match="several criteria"):
        read_document(name, data, words=True)


AWKWARD = st.text("中文𠮷a1=+'\"#_/,;|<\\\x01\u200d", min_size=1, max_size=4)


@pytest.mark.parametrize("output", READABLE)
@settings(max_examples=25)
@given(st.lists(st.tuples(AWKWARD, st.sampled_from(["", " ", "\u3000", "\u2028"])), max_size=5))
def test_every_format_that_is_read_and_written_round_trips(output, pieces):
    pieces = [*pieces, ("句号", "")]
    row = align("".join(word + space for word, space in pieces), [word for word, _ in pieces])
    data = export(output, [(Record(row.text, "a.txt", 1), {"PKU": row})], MADE_BY)
    options = ReadOptions(format=Format.SIGHAN if output is Output.TEXT else None)
    (record,) = read_document(f"a{output.suffix}", data, options, words=True).records
    assert record.segmentation.words == row.words
    assert output is Output.TEXT or record.segmentation == row


@pytest.mark.parametrize(("name", "write"), [("a.csv", write_csv), ("a.xlsx", write_xlsx)])
def test_cells_survive_a_spreadsheet(name, write):
    cells = ["007", "3-4", "=A1", "'=A1", "-5", "@x", "#N/A", "a\nb", "_x0001_", "\x01", " 中"]
    options = ReadOptions(column="007", header_row=1)
    (record,) = read_document(name, write(cells, [cells]), options).records
    assert [record.text, *record.columns.values()] == cells


def test_a_cell_too_long_for_excel_is_refused_and_the_old_file_stays(tmp_path):
    path = tmp_path / "a.xlsx"
    path.write_text("old")
    with pytest.raises(CijieError, match="Row 2 does not fit in Excel"):
        save(Output.XLSX, [result("字" * 40_000, "a", 1, {}, UD="字" * 40_000)], MADE_BY, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_users_text_makes_a_safe_file_name():
    names = ["../a:b", "..", "NUL", "语料"]
    assert list(map(safe_file_name, names)) == ["_a_b", "text", "_NUL", "语料"]


@pytest.mark.parametrize("output", [Output.XLSX, Output.ANTCONC])
def test_an_archive_is_sound_in_a_file_that_is_open_for_appending(tmp_path, output):
    with (tmp_path / "out").open("ab") as file:
        save(output, RESULTS, MADE_BY, file)
    assert zipfile.ZipFile(tmp_path / "out").testzip() is None


def test_excel_counts_a_character_beyond_the_basic_plane_twice():
    fits = "𠮷" * 16_383 + "字"
    assert read_document("a.xlsx", write_xlsx(["text"], [[fits]])).records[0].text == fits
    with pytest.raises(CijieError, match="Row 2 does not fit in Excel"):
        write_xlsx(["text"], [["𠮷" * 16_384]])
