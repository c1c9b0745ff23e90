import io

import openpyxl
import pytest

from cijie.core.criteria import BUILT_IN
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.reading import (
    DictionaryFile,
    DictionaryFormat,
    ImportOptions,
    load_dictionary,
)
from cijie.core.dictionary.report import LineStatus, read_entries
from cijie.core.dictionary.writing import SUFFIXES, export_entries
from cijie.core.errors import CijieError
from cijie.core.formats.table_writers import write_sheets

VARIED = [
    Entry("青霜釉", note='一种釉, "很蓝"\n第二行', frequency=500, tag="n"),
    Entry("=1+1", Kind.FORCE, note="@甲"),
    Entry("007", Kind.FORCE, frozenset({"PKU", "UD"})),
    Entry("好|吃", Kind.SPLIT),
    Entry("a|b", Kind.FORCE),
    Entry("小米 14"),
    Entry("Blue Kite咖啡", frequency=0),
]


def read(content, name="words.txt", **options):
    data = content.encode() if isinstance(content, str) else content
    return read_entries(DictionaryFile(name, data, ImportOptions(**options)))


def texts(content, name="words.txt", **options):
    return [entry.text for entry in read(content, name, **options).entries]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("星环协议 500 n", Entry("星环协议", frequency=500, tag="n")),
        ("星环协议 n 500", Entry("星环协议", frequency=500, tag="n")),
        ("星环协议 nz 500 v 3", Entry("星环协议", frequency=500, tag="nz")),
        ("　星环协议　500　", Entry("星环协议", frequency=500)),
        ("星环协议 nz", Entry("星环协议", tag="nz")),
        ("星环协议\tnz", Entry("星环协议", tag="nz")),
        ("星环协议 \t 500", Entry("星环协议", frequency=500)),
        ("星环协议\t一份合同", Entry("星环协议", note="一份合同")),
        ("Blue Kite 3 nz", Entry("Blue Kite", frequency=3, tag="nz")),
        ("iPhone 15", Entry("iPhone 15")),
        ("machine learning", Entry("machine learning")),
        ("维生素 C", Entry("维生素 C")),
        ("#话题#", Entry("#话题#")),
        ("好 ｜ 吃", Entry("好|吃", Kind.SPLIT)),
        ("|", Entry("|")),
    ],
)
def test_one_line(line, expected):
    assert read(line).entries == [expected]


def test_the_format_settles_what_a_line_alone_cannot():
    assert texts("星环协议 500 n\nGPU 20\nno table") == ["星环协议", "GPU", "no table"]
    assert texts("小米 14", format=DictionaryFormat.LIST) == ["小米 14"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
def test_encodings_line_ends_and_blank_lines_change_no_entry(encoding):
    content = "\r\n　電腦網路　\r\n\r\n資料庫 30 n\r\n　\r\n我們的學校\r"
    assert texts(content.encode(encoding)) == ["電腦網路", "資料庫", "我們的學校"]


@pytest.mark.parametrize(
    ("word", "encoding"), [("医院", "gbk"), ("学校", "gbk"), ("蓋飯", "big5"), ("功能表", "big5")]
)
def test_a_one_word_dictionary_is_read_right_or_said_to_be_in_doubt(word, encoding):
    assert texts(word.encode(encoding), encoding=encoding) == [word]
    file = DictionaryFile("words.txt", word.encode(encoding), ImportOptions())
    assert texts(word.encode(encoding)) == [word] or "--encoding" in str(file.notices[0])


def test_the_report_accounts_for_every_line():
    reading = read("凤梨\n鳳梨\n好|\n青霜\x7f釉\n茶盏\n")
    report = reading.report(already_present={2})

    assert report[:3] == (2, 2, 1)
    assert [(r.line, r.status) for r in report.gravest(None)] == [
        (3, LineStatus.REJECTED),
        (4, LineStatus.ACCEPTED),
        (2, LineStatus.DUPLICATE),
        (5, LineStatus.DUPLICATE),
    ]
    assert "U+007F" in str(report.remarks[2].reason)


def test_loading_names_the_first_bad_line(tmp_path):
    path = tmp_path / "force.txt"
    path.write_text("茶盏\n\n好|\n|吃\n", encoding="utf-8")
    with pytest.raises(CijieError, match=r"force.txt, line 3: A split needs .* 2 lines are bad"):
        load_dictionary(path, Kind.FORCE, BUILT_IN)


@pytest.mark.parametrize(
    "content",
    [
        "陶瓷术语表\n序号,術語,英文,備註\n1,青霜釉,glaze,蓝\n2,茶盏,cup,\n",
        "note;word\n蓝;青霜釉\n;茶盏\n",
        "编号,名目,备注\n1,青霜釉,蓝\n2,茶盏,\n",
        "1,青霜釉,蓝\n2,茶盏\n",
    ],
)
def test_a_table_is_read_whatever_its_layout(content):
    assert read(content, "terms.csv").entries == [Entry("青霜釉", note="蓝"), Entry("茶盏")]


def test_a_frequency_that_is_no_count_goes_to_the_note():
    entries = read('word,frequency\n甲,"1,500"\n乙,0.03\n', "terms.csv").entries
    assert entries == [Entry("甲", frequency=1500), Entry("乙", note="(frequency: 0.03)")]


def test_a_table_of_splits_is_not_cut_at_the_bar():
    assert texts("好|吃\n好|看\n", "splits.csv") == ["好|吃", "好|看"]


def test_bad_cells_reject_their_row_only():
    content = "word\tkind\tcriteria\n甲\t强制\tpku、[unc]\n乙\tmaybe\n丙\t\tPKO\n\tforce\n"
    reading = read(content, "saved-by-excel.txt")

    assert reading.entries == [Entry("甲", Kind.FORCE, frozenset({"PKU", "UNC"}))]
    reasons = {r.line: str(r.reason) for r in reading.remarks if r.status is LineStatus.REJECTED}
    assert [reasons[line].split()[:2] for line in (3, 4, 5)] == [
        ["Unknown", "kind"],
        ["Unknown", "criterion"],
        ["The", "entry"],
    ]


def test_the_sheet_and_the_column_can_be_chosen():
    book = write_sheets({"一": (["词"], [["甲"]]), "二": (["旧称", "新称"], [["乙", "丙"]])})
    assert texts(book, "terms.xlsx", sheet="二", column="新称") == ["丙"]
    with pytest.raises(CijieError, match="no column '别称'"):
        read(book, "terms.xlsx", sheet="二", column="别称")


@pytest.mark.parametrize(
    "form", [DictionaryFormat.CSV, DictionaryFormat.TSV, DictionaryFormat.XLSX]
)
def test_tables_hold_everything(form):
    export = export_entries(VARIED, form)
    assert export.losses == []
    assert read(export.data, f"out{SUFFIXES[form]}").entries == VARIED


def test_a_formula_stays_text():
    sheet = openpyxl.load_workbook(
        io.BytesIO(export_entries(VARIED, DictionaryFormat.XLSX).data)
    ).active
    assert (sheet["A3"].value, sheet["A3"].data_type) == ("=1+1", "s")
    assert b"\n'=1+1," in export_entries(VARIED, DictionaryFormat.CSV).data


@pytest.mark.parametrize(
    ("form", "left_out", "said"),
    [
        (DictionaryFormat.LIST, {"a|b"}, "Frequencies left out: 2."),
        (
            DictionaryFormat.JIEBA,
            {"a|b", "好|吃", "小米 14"},
            "Forced entries written as plain words: 2.",
        ),
        (DictionaryFormat.PKUSEG, {"a|b", "好|吃"}, "Suggestions that pkuseg will force: 3."),
    ],
)
def test_lists_say_what_they_cannot_hold_and_read_back_the_rest(form, left_out, said):
    export = export_entries(VARIED, form)
    losses = list(map(str, export.losses))

    assert texts(export.data) == [entry.text for entry in VARIED if entry.text not in left_out]
    assert f"cannot express them: {len(left_out)}," in losses[0]
    assert {said, "Notes left out: 2.", "Entries that lose their criteria: 1."} <= set(losses)
