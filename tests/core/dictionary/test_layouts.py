import io
from importlib.resources import files

import jieba
import pytest

from cijie.core.criteria import BUILT_IN
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.lines import DictionaryFormat
from cijie.core.dictionary.reading import DictionaryFile, ImportOptions, load_dictionary
from cijie.core.dictionary.report import LineStatus, read_entries
from cijie.core.dictionary.writing import export_entries
from cijie.core.errors import CijieWarning
from cijie.core.formats.table_writers import write_sheets

CEDICT = """# CC-CEDICT
#! version=1
茶盞 茶盏 [cha2 zhan3] /small teacup/CL:隻|只[zhi1]/
卡拉OK 卡拉OK [ka3 la1 O K] /karaoke/
"""
RIME = """# Rime dictionary
---
name: tea
version: "1"
{columns}...

# 茶具
#茶壶\tcha hu\t1
"""


def open_file(content, name="words.txt", **options):
    data = content.encode() if isinstance(content, str) else content
    return DictionaryFile(name, data, ImportOptions(**options))


def entries(content, name="words.txt", **options):
    return read_entries(open_file(content, name, **options)).entries


def sheet(first, *rows):
    return write_sheets({"一": (first, rows)})


@pytest.mark.parametrize(
    ("layout", "content", "expected"),
    [
        ("hanlp", "卡拉OK nz 3", [Entry("卡拉OK", frequency=3, tag="nz")]),
        ("hanlp", "乐 Ng 24 a 3", [Entry("乐", frequency=24, tag="Ng")]),
        (
            "hanlp",
            "茶盏 n 2\n茶饼 n 0\nGPU nx 5",
            [
                Entry("茶盏", frequency=2, tag="n"),
                Entry("茶饼", frequency=0, tag="n"),
                Entry("GPU", frequency=5, tag="nx"),
            ],
        ),
        ("jieba", "维生素B userword", [Entry("维生素B", tag="userword")]),
        (
            "jieba",
            "茶盏 3 n\n哆啦A梦go userword",
            [Entry("茶盏", frequency=3, tag="n"), Entry("哆啦A梦go", tag="userword")],
        ),
        (
            "pkuseg",
            "茶盏\tproduct_name\n小米 14",
            [Entry("茶盏", tag="product_name"), Entry("小米 14")],
        ),
        (
            "list",
            "小米 14\niPhone 15\nRed Fox手机",
            [Entry("小米 14"), Entry("iPhone 15"), Entry("Red Fox手机")],
        ),
        (
            "list",
            "# 茶具 3 n\n#茶具\n茶盏\n#话题#\nC#",
            [Entry("茶盏"), Entry("#话题#"), Entry("C#")],
        ),
        (
            "cedict",
            CEDICT,
            [
                Entry("茶盏", note="cha2 zhan3: small teacup; CL:隻|只[zhi1]"),
                Entry("卡拉OK", note="ka3 la1 O K: karaoke"),
            ],
        ),
        (
            "rime",
            RIME.format(columns="") + "茶盏\tcha zhan\t7\n茶饼\t\t5%\n茶席\n",
            [Entry("茶盏", note="cha zhan", frequency=7), Entry("茶饼"), Entry("茶席")],
        ),
        (
            "rime",
            RIME.format(columns="columns:\n  - code # 编码\n  - text\nsort: original\n")
            + "awhg\t茶盏\n",
            [Entry("茶盏", note="awhg")],
        ),
        (
            "sogou",
            "'cha'zhan 茶盏\r\n'cha 茶\r\n".encode("utf-16"),
            [Entry("茶盏", note="cha zhan"), Entry("茶", note="cha")],
        ),
        (
            "csv",
            "茶盏,3,n\n茶饼,n\n",
            [Entry("茶盏", frequency=3, tag="n"), Entry("茶饼", tag="n")],
        ),
    ],
)
def test_the_file_decides_the_layout(layout, content, expected):
    assert (open_file(content).format, entries(content)) == (layout, expected)


def test_jiebas_own_dictionary_reads_as_jieba_reads_it():
    lines = (files("jieba") / "dict.txt").read_text(encoding="utf-8").splitlines()[::200]
    found = [f"{e.text} {e.frequency} {e.tag}" for _, e in open_file("\n".join(lines))]
    assert found == lines


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("茶盏 3 n\n雾隐茶饼 1.5 n\n", "line 2: '雾隐茶饼 1.5 n' is left out. It does not fit"),
        ("茶盏\n雾隐茶饼 1.5 n\n", "line 2: '雾隐茶饼 1.5 n' is left out. It does not fit"),
        ("茶盏 3\n雾隐茶饼 -1\n", "line 2: .* does not fit"),
        ("茶盏 3\n今天天气 0\n", "line 2: '今天天气 0' is left out. In jieba a frequency of 0"),
        ("茶盏\n#话题\n", "line 2: '#话题' is left out. Read as a comment"),
    ],
)
def test_a_line_that_is_left_out_is_said_wherever_the_file_is_used(tmp_path, content, said):
    (path := tmp_path / "words.txt").write_text(content, encoding="utf-8")
    with pytest.warns(CijieWarning, match=said):
        assert len(load_dictionary(path, Kind.SUGGEST, BUILT_IN)) == 1
    (remark,) = read_entries(open_file(content)).remarks
    assert (remark.line, remark.status != LineStatus.ACCEPTED) == (2, True)


WORDS = [["青霜釉", "一种蓝色的釉"], ["茶盏", ""], ["支钉", "烧瓷时的垫具"]]


@pytest.mark.parametrize(
    "rows",
    [
        [["陶瓷术语表"], *([word] for word, _ in WORDS)],
        [["陶瓷资料"], ["术语"], *([word] for word, _ in WORDS)],
        [["陶瓷资料"], [], *([word] for word, _ in WORDS)],
        [["陶瓷资料", "2024-03-01"], ["术语", "释义"], *WORDS],
        [["陶瓷资料", "2024年3月"], *WORDS],
        [["名称", "释义"], *WORDS],
        [["名称", "", "释义"], *([word, "", note] for word, note in WORDS)],
        [["中文名称", "英文名称"], *([word, "glaze"] for word, _ in WORDS)],
        [["英文名稱", "中文名稱"], *(["glaze", word] for word, _ in WORDS)],
        [["序号", "类别", "术语名称"], *([1, "陶瓷", word] for word, _ in WORDS)],
        [
            ["序号", "所属门类", "器物"],
            *([1, kind, w] for kind, (w, _) in zip("甲乙丙", WORDS, strict=True)),
        ],
        [[word] for word, _ in WORDS],
        WORDS,
    ],
    ids=lambda rows: "/".join(rows[0]),
)
def test_titles_and_headers_are_no_entries(rows):
    assert [entry.text for entry in entries(sheet(*rows), "a.xlsx")] == [w for w, _ in WORDS]


@pytest.mark.parametrize(
    "content", ["手表\n术语\n茶盏\n", "GPU\n茶盏\n茶饼\n", "来源,n\n茶盏,n\n茶饼,n\n"]
)
def test_a_first_word_is_no_title(content):
    assert len(entries(content, "a.csv")) == 3


def test_the_header_row_can_be_set_and_unread_columns_are_named():
    content = "我的\n旧称,新称\n茶碗,茶盏\n"
    reading = read_entries(open_file(content, "a.csv", header_row=2))
    assert reading.entries == [Entry("茶碗")]
    assert str(reading.remarks[1].reason) == "Read as the header. Columns left out: 新称."
    assert entries("术语\n茶盏\n", "a.csv", header_row=0) == [Entry("术语"), Entry("茶盏")]


def test_jieba_reads_an_export_as_written_and_the_rest_is_reported():
    held = [
        Entry("青霜釉", frequency=5, tag="n"),
        Entry("维生素B", tag="userword"),
        Entry("茶盏", frequency=0, tag="NN"),
        Entry("Apple watch", frequency=3),
        Entry("马丁·路德"),
    ]
    export = export_entries([*held, Entry("Apple watch"), Entry("小米 14")], DictionaryFormat.JIEBA)
    peer = jieba.Tokenizer()
    peer.initialized, peer.total = True, 1  # with no words but the export's
    peer.load_userdict(io.BytesIO(export.data))

    assert {word for word, count in peer.FREQ.items() if count} == {e.text for e in held}
    assert peer.user_word_tag_tab == {"青霜釉": "n", "维生素B": "userword"}
    unfound = [e.text for e in held if peer.lcut(e.text, HMM=False) != [e.text]]
    assert [(loss.values["count"], loss.values.get("entry")) for loss in export.losses] == [
        (2, "Apple watch"),
        (len(unfound), unfound[0]),
        (1, None),
        (1, None),
    ]


def test_a_long_tag_and_a_hashtag_survive_an_export():
    written = [Entry("茶盏", Kind.FORCE, tag="product_name"), Entry("#话题", Kind.FORCE)]
    assert (
        entries(export_entries(written, DictionaryFormat.PKUSEG).data, kind=Kind.FORCE) == written
    )


TEAS = ["茶盏", "茶饼", "盖碗", "公道杯"]
IN_ENGLISH = ["teacup", "tea cake", "lidded bowl", "pitcher"]


def words_of(*rows):
    return [entry.text for entry in entries(sheet(*rows), "words.xlsx")]


@pytest.mark.parametrize(
    "title", ["茶艺术语", "常用词汇（第二版）", "2024年新词", "附录一 器具", "茶具名称", "Glossary"]
)
def test_a_title_over_one_column_is_no_entry(title):
    assert words_of([title], *([word] for word in TEAS)) == TEAS


@pytest.mark.parametrize(
    "header",
    [
        ("汉语", "英语"),
        ("中文全称", "英文全称"),
        ("zh-CN", "en-US"),
        ("词语（中文）", "说明（可选）"),
    ],
)
def test_a_glossary_s_header_is_no_entry(header):
    assert words_of(header, *zip(TEAS, IN_ENGLISH, strict=True)) == TEAS


def test_a_pair_of_labels_further_down_a_glossary_is_an_entry():
    rows = [*zip(TEAS, IN_ENGLISH, strict=True), ("名称", "name"), ("茶则", "scoop")]
    assert words_of(*rows) == [*TEAS, "名称", "茶则"]


def test_the_column_of_concepts_is_that_of_the_words():
    rows = zip("1234", ["器具", "茶叶", "冲泡", "器具"], TEAS, strict=True)
    assert words_of(["序号", "章节", "概念"], *rows) == TEAS


@pytest.mark.parametrize("line", ["维生素B12 nz 3", "GPU nx 5", "PM2.5 userword"])
def test_a_usual_tag_ends_a_word_of_any_script(line):
    assert [[entry.text, entry.tag] for entry in entries(line)] == [line.split()[:2]]


@pytest.mark.parametrize("line", ["茶饼 3 n # 待查", "茶饼 3 名词"])
def test_more_after_the_fields_is_reported(line):
    read = read_entries(open_file(f"茶盏 2 n\n{line}"))
    assert [(remark.line, remark.status) for remark in read.remarks] == [(2, LineStatus.REJECTED)]


def test_a_table_may_have_comments():
    file = open_file("# 茶具\n茶盏,3\n# 待查\n#话题,4\n", "words.csv")
    assert [entry.text for entry in read_entries(file).entries] == ["茶盏", "#话题"]
    assert not file.notices
