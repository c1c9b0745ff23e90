import pytest

from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import ReadOptions
from cijie.core.formats.rewriting import SegmentedFile
from cijie.core.gold.files import recut_file, suffix_of
from cijie.core.text.cuts import recut

LINES = "今天  天氣  很  好  。  {0}{0}同學  們  來  了  。  {0}我們  在  學校  學習"
TREE = """\
# sent_id = a
# text = 同学们来了
1\t同学\t同学\tNOUN\tNN\t_\t3\tnsubj\t_\tSpaceAfter=No
2\t们\t们\tPART\tSFN\t_\t1\tcase\t_\tSpaceAfter=No
3\t来\t来\tVERB\tVV\t_\t0\troot\t_\tSpaceAfter=No
4\t了\t了\tAUX\tAS\t_\t3\taux\t_\t_

"""


def with_plural_joined(file):
    sentences = [recut(s, (0, 3), ()) if s.text[0] == "同" else s for s in file.sentences]
    return recut_file(file, sentences, Provenance("lstm"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("codec", "mark"),
    [("utf-8", ""), ("utf-8", "\ufeff"), ("gb18030", ""), ("big5", ""), ("utf-16-be", "\ufeff")],
)
def test_no_byte_changes_but_those_of_a_changed_word(codec, mark, line_end):
    text = mark + LINES.format(line_end)
    file = SegmentedFile.read("a.txt", text.encode(codec), ReadOptions(encoding=codec))
    assert recut_file(file, file.sentences, Provenance("lstm")) == (file.data, [])
    assert with_plural_joined(file) == (text.replace("同學  們", "同學們").encode(codec), [])


def test_what_a_treebank_loses_is_said():
    data, notices = with_plural_joined(SegmentedFile.read("a.conllu", TREE.encode()))
    assert data.decode().splitlines()[2:5] == [
        "1\t同学们\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
        "2\t来\t来\tVERB\tVV\t_\t0\troot\t_\tSpaceAfter=No",
        "3\t了\t了\tAUX\tAS\t_\t2\taux\t_\t_",
    ]
    untagged, incomplete = map(str, notices)
    assert untagged.startswith("New words with no tag: 1.")
    assert incomplete.startswith("Sentences whose tree is now incomplete: 1, the first at line 1")


@pytest.mark.parametrize(
    ("name", "text", "suffix"),
    [
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n同学 们 来 了\n", ".txt"),
        ("a.tsv", "text\twords\n同学们来了\t同学 们 来 了\n", ".csv"),
    ],
)
def test_a_file_that_cannot_keep_its_format_is_named_for_what_it_becomes(name, text, suffix):
    file = SegmentedFile.read(name, text.encode())
    assert suffix_of(file) == suffix
    unchanged = recut_file(file, file.sentences, Provenance("lstm"))
    for data, notices in (unchanged, with_plural_joined(file)):
        assert SegmentedFile.read(f"b{suffix}", data).sentences[0].text == "同学们来了"
        assert "written afresh" in str(notices[0])
