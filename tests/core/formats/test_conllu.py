import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from udtools import Validator
from udtools.udeval import evaluate, load_conllu_file

from cijie import Segmenter
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.reading import read_document
from cijie.core.formats.records import Output, Record
from cijie.core.formats.writing import write
from cijie.core.text.alignment import align
from cijie.core.text.segmentation import Segmentation


def written(rows, identifiers=None, output=Output.CONLLU):
    results = [
        (Record(row.text, "a.txt", line, {"sent_id": given}), {"PKU": row})
        for line, (row, given) in enumerate(
            zip(rows, identifiers or [""] * len(rows), strict=True), 1
        )
    ]
    notices = write(output, results, Provenance("lstm"), file := io.BytesIO())
    return file.getvalue().decode(), notices


def cut(words):
    return align(words.replace("|", ""), words.split("|"))


def sent_ids(text):
    return re.findall(r"^# sent_id = (.*)$", text, re.MULTILINE)


@pytest.fixture(scope="module")
def passes():
    validator = Validator(lang="zh", level=1, output=None)

    def check(text):
        try:
            return validator.validate_file_handle(io.StringIO(text, newline=None)).passed()
        except ValueError:  # it fails to name a control character while it reports an error
            return False

    return check


WORDS = st.text("中𠮷e1#_=\x00\u200d\u0301\u0323\uf900\ufffd", min_size=1, max_size=3)
SPACES = st.sampled_from(["", " ", "  ", "\t", "\r\n", "\u3000 ", "\u2028", "\x1c", "\x85"])


@settings(max_examples=60)
@given(st.lists(st.tuples(WORDS, SPACES), min_size=1, max_size=4))
def test_a_sentence_passes_level_1_unless_it_is_said_not_to(passes, pieces):
    row = align("".join(word + space for word, space in pieces), [word for word, _ in pieces])
    text, notices = written([row])
    assert passes(text) == (not notices) == ("UD's validator" not in text)


def test_a_forced_word_may_hold_any_whitespace(passes):
    text, _ = written([Segmentation("去New \t York", [(0, 1), (1, 11)])])
    assert passes(text)
    assert "2\tNew York\t" in text
    assert len(read_document("a.conllu", text.encode(), words=True).records[0].segmentation) == 2


def test_text_that_cannot_pass_is_kept_and_the_first_such_line_is_named():
    rows = [cut("你好"), cut("\uf900|有"), cut("坏|\ufffd")]
    text, (notice,) = written(rows)
    assert re.search(r"refuse: 2\..* a\.txt:2 holds U\+F900\.", str(notice))
    records = read_document("a.conllu", text.encode(), words=True).records
    assert [record.segmentation for record in records] == rows
    assert set(records[1].columns) == set(records[0].columns)


@given(st.lists(st.sampled_from(["", "1", "2", "3", "s", "s-2", "2-2", "a b", "a_b"]), max_size=8))
def test_no_two_sentences_share_an_identifier(identifiers):
    text, _ = written([cut("好")] * len(identifiers), identifiers)
    assert len(set(sent_ids(text))) == len(identifiers)


def test_the_sentences_of_a_paragraph_are_told_apart_and_a_notice_is_a_warning(tmp_path):
    (tmp_path / "a.csv").write_text("sent_id,text\np1,好。走吧。\np2,\uf900\n", encoding="utf-8")
    with pytest.warns(UserWarning, match=r"a\.csv:3 holds U\+F900"):
        Segmenter().segment_files(tmp_path / "a.csv", tmp_path / "a.conllu", sentences=True)
    assert sent_ids((tmp_path / "a.conllu").read_text(encoding="utf-8")) == ["p1", "p1-2", "p2"]


def test_uds_scorer_reads_the_dummy_heads(tmp_path, passes):
    for name, words in {"gold": "王|小明|来|了", "system": "王小明|来|了"}.items():
        text, _ = written([cut(words)], output=Output.CONLLU_HEADS)
        assert passes(text)
        (tmp_path / name).write_text(text, encoding="utf-8")
    scores = evaluate(*(load_conllu_file(str(tmp_path / name)) for name in ("gold", "system")))
    assert (scores["Words"].precision, scores["Words"].recall) == (2 / 3, 2 / 4)
