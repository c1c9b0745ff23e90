import io
import json

import conllu
import pytest

from cijie.core.errors import CijieError
from cijie.core.formats.records import Format, Output, ReadOptions
from cijie.core.formats.rewriting import SegmentedFile, reformat_file
from cijie.core.text.alignment import align

TAGGED = (
    "20240101-01-001-001/m  林/nr  小雨/nr  在/p  [市立/b  图书馆/n]nt  看书/v\n"
    "\n"
    "20240101-01-001-002/m  她/r  来/v  了/y\n"
)
TREEBANK = """\
# newdoc
# sent_id = a-1
# text = 林小雨来了 OK
1\t林\t林\tPROPN\tNR\t_\t2\tnmod\t2:nmod\tSpaceAfter=No
2\t小雨\t小雨\tPROPN\tNR\t_\t3\tnsubj\t3:nsubj\tSpaceAfter=No
3\t来\t来\tVERB\tVV\t_\t0\troot\t0:root\tSpaceAfter=No|Translit=lái
4\t了\t了\tAUX\tAS\tAspect=Perf\t3\taux\t3:aux\t_
5\tOK\tOK\tX\tFW\t_\t2\tdep\t2:dep\tSpaceAfter=No

"""


def rewritten(name, text, cuts=None, output=None, **options):
    file = SegmentedFile.read(name, text.encode(), ReadOptions(**options))
    pairs = zip(file.sentences, cuts or (), strict=False)
    sentences = [align(old.text, words.split()) for old, words in pairs] or None
    notices = file.write(written := io.BytesIO(), sentences, output)
    return written.getvalue().decode(), [str(notice) for notice in notices]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.txt", "\n 林　小雨　来了　\n\n", "\n 林小雨　来　了　\n\n"),
        ("a.txt", "林_NR 小雨_NR 来了_VV\n", "林小雨_UNK 来_UNK 了_UNK\n"),
        ("a.tsv", "id\ttext\n7\t林 小雨 来了\n", "id\ttext\n7\t林小雨 来 了\n"),
        ("a.bmes", "林 S\n小 B\n雨 E\n来 B\n了 E\n\n", "林 B\n小 M\n雨 E\n来 S\n了 S\n\n"),
        ("a.bmes", "林/B 小/B 雨/I 来/B 了/I\n", "林/B 小/I 雨/I 来/B 了/B\n"),
        ("a.conll", "林\tNR\n小雨\tNR\n来\tVV\n了\tAS\n", "林小雨\tUNK\n来\tVV\n了\tAS\n"),
        (
            "a.jsonl",
            '{"id": 7, "text": "林小雨来了", "words": ["林", "小雨", "来", "了"], '
            '"pos": ["a", "b", "c", "d"]}\n',
            '{"id": 7, "text": "林小雨来了", "words": ["林小雨", "来", "了"], '
            '"pos": ["UNK", "c", "d"]}\n',
        ),
        (
            "numbers.jsonl",
            '{"text": "林小雨来了", "tokens": ["林", "小雨", "来", "了"], "pos": [7, 7, 2, 5], '
            '"heads": [2, 3, 0, 3], "spans": [[0, 1], [1, 3], [3, 4], [4, 5]]}\n',
            '{"text": "林小雨来了", "tokens": ["林小雨", "来", "了"], "pos": [null, 2, 5], '
            '"heads": [null, null, null], "spans": [[0, 3], [3, 4], [4, 5]]}\n',
        ),
    ],
)
def test_only_what_is_cut_anew_changes_in_a_files_own_format(name, before, after):
    assert rewritten(name, before) == (before, [])
    assert rewritten(name, before, ["林小雨 来 了"]) == (after, [])


def test_a_quoted_cell_stays_quoted():
    text, _ = rewritten("a.csv", 'id,text\n7,"他 说 "" 好 , 的 """\n', ['他说 " 好 , 的 "'])
    assert text == 'id,text\n7,"他说 "" 好 , 的 """\n'


@pytest.mark.parametrize(
    ("cut", "tokens"),
    [
        ("市立图书馆 看书", "市立图书馆/nt  看书/v"),
        ("市立 图书 馆 看书", "[市立/b  图书/UNK  馆/UNK]nt  看书/v"),
        ("市立 图书 馆看书", "市立/b  图书/UNK  馆看书/UNK"),
    ],
)
def test_a_bracketed_compound_follows_the_new_cuts(cut, tokens):
    text, _ = rewritten("a.txt", TAGGED, [f"林 小雨 在 {cut}", "她 来 了"])
    assert text == TAGGED.replace("[市立/b  图书馆/n]nt  看书/v", tokens)


def test_heads_are_renumbered_and_none_points_at_a_lost_word():
    text, _ = rewritten("a.conllu", TREEBANK, ["林小雨 来 了 OK"])
    assert text.split("\n") == [
        *TREEBANK.split("\n")[:3],
        "1\t林小雨\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
        "2\t来\t来\tVERB\tVV\t_\t0\troot\t0:root\tSpaceAfter=No|Translit=lái",
        "3\t了\t了\tAUX\tAS\tAspect=Perf\t2\taux\t2:aux\t_",
        "4\tOK\tOK\tX\tFW\t_\t_\t_\t_\tSpaceAfter=No",
        *("", ""),
    ]


@pytest.mark.parametrize(
    "output", [Output.CONLLU, Output.JSONL, Output.UNDERSCORE_TAGS, Output.CSV]
)
def test_ids_and_tags_come_back_from_another_format(output):
    text, notices = rewritten("a.txt", TAGGED, output=output)
    back, _ = rewritten(f"b{output.suffix}", text, output=Output.SLASH_TAGS)
    assert not notices
    assert back.split() == TAGGED.replace("[", "").replace("]nt", "").split()


def test_a_treebank_goes_through_jsonl_whole():
    text, _ = rewritten("a.conllu", TREEBANK, output=Output.JSONL)
    assert json.loads(text)["tags"]["upos"][2] == "VERB"
    (back,) = conllu.parse(rewritten("b.jsonl", text, output=Output.CONLLU)[0])
    assert list(back) == list(conllu.parse(TREEBANK)[0])
    assert back.metadata["sent_id"] == "a-1"


@pytest.mark.parametrize("through", [Output.CONLLU, Output.JSONL, Output.CSV])
def test_new_cuts_keep_their_tags_in_another_format(through):
    text, _ = rewritten("a.conllu", TREEBANK, output=through)
    text, _ = rewritten(f"a{through.suffix}", text, ["林小雨 来 了 OK"], Output.SLASH_TAGS)
    assert text == "林小雨/UNK 来/VV 了/AS OK/FW\n"


@pytest.mark.parametrize("output", sorted(set(Output) - {Output.VERTICAL, Output.ANTCONC}))
def test_no_format_changes_a_word(output, tmp_path):
    (source := tmp_path / "a.txt").write_text("这 是 A B 两 个 3/4 的 例子 _ 。\n好\n")
    reformat_file(source, target := tmp_path / f"b{output.suffix}", output)
    options = ReadOptions(Format(output) if "word" in output else None)
    assert SegmentedFile.open(target, options).sentences == SegmentedFile.open(source).sentences


def test_what_a_format_cannot_hold_is_named():
    assert rewritten("a.txt", TAGGED, output=Output.TEXT)[1] == [
        "The format text has no place for these, which are left out: tags, id."
    ]
    text, (notice,) = rewritten("a.conllu", TREEBANK, output=Output.BMES)
    assert text.startswith("林\tS-NR\n小\tB-NR\n")
    assert notice.endswith("lemma, upos, feats, head, deprel, deps, misc, sent_id.")


def test_the_command(cijie):
    assert cijie("reformat", "-", "--format", "word_tag", stdin=TREEBANK).stdout.startswith("林_NR")
    with pytest.raises(CijieError, match="Name the format"):
        reformat_file(None, io.BytesIO(), None)


def test_the_terms_in_an_export_are_no_column_of_its_text():
    line = '{"text": "%s", "spans": {"PKU": %s}, "model_terms": "research only", "version": 1}\n'
    data = (line % ("来了", "[[0, 1], [1, 2]]") + line % ("", "[]")).encode()
    document = SegmentedFile.read("a.jsonl", data).document
    assert (list(document.columns), list(document.notices)) == ([], [])
