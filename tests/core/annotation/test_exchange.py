import json
from dataclasses import replace

import pytest

from cijie.core.annotation.exchange import Exchange, match_sentences, read_exchange, write_exchange
from cijie.core.annotation.work import Sentence, SentenceStatus
from cijie.core.errors import CijieError


@pytest.fixture
def exchange(annotate):
    changed, unsure, draft, unseen = annotate("𠮷家🍜 > 𠮷家 🍜", "你 好", "再见 > 再 见", "好")
    annotations = [
        replace(unsure, status=SentenceStatus.UNSURE, note='"?\n\u2028'),
        changed,
        replace(draft, status=SentenceStatus.DRAFT),
        replace(unseen, status=SentenceStatus.UNSEEN),
    ]
    return Exchange("新闻", "PKU", "A", annotations)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_file_gives_back_all_that_was_written(exchange, encoding):
    text = write_exchange(exchange).decode().replace("}\n", "}\r\n\r\n")
    assert read_exchange("a.jsonl", text.encode(encoding)) == exchange


def test_only_finished_sentences_have_spans(exchange):
    lines = [json.loads(line) for line in write_exchange(exchange).splitlines()]
    assert [line["spans"] for line in lines[1:]] == [{"A": [[0, 2], [2, 3]]}, {}, {}]


def test_a_file_of_version_1_is_read():
    line = (
        '{"format": "cijie-annotations", "version": 1, "project": "P", "annotator": "B", '
        '"started_from": "(no cuts)", "line": 7, "text": "你好吗", "status": "changed", '
        '"spans": {"B": [[0, 2], [2, 3]]}, "start": [[0, 3]], "note": ""}'
    )
    (annotation,) = read_exchange("b.jsonl", line.encode()).annotations
    assert (annotation.line, annotation.segmentation.words) == (7, ["你好", "吗"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer Cijie"),
        ({"annotator": "B", "status": "unseen"}, "annotator changes"),
        ({"line": 2}, "given twice"),
        ({"line": "1"}, "whole number"),
        ({"text": "𠮷家"}, "inside the text"),
        ({"text": "𠮷家\ud83c"}, "no valid annotation"),
        ({"spans": {"A": [[0, 1.5], [1.5, 3]]}}, "whole numbers"),
        ({"spans": {}}, "no 'A'"),
        ({"status": "done"}, "'done'"),
    ],
)
def test_a_damaged_line_is_named(exchange, change, cause):
    first, second, *_ = write_exchange(exchange).splitlines()
    data = b"\n".join([first, json.dumps(json.loads(second) | change).encode()])
    with pytest.raises(CijieError, match=f"a.jsonl, line 2: .*{cause}"):
        read_exchange("a.jsonl", data)


def test_another_kind_of_file_is_refused():
    with pytest.raises(CijieError, match="not an annotation file"):
        read_exchange("a.txt", "你 好".encode())


def test_sentences_are_found_by_text_where_the_lines_have_moved(annotate):
    work = annotate("你好", "再见", "再见", "别的")
    sentences = [Sentence(1, work[1].start), Sentence(2, work[1].start), Sentence(9, work[0].start)]
    matched = match_sentences(work, sentences)
    assert {item.line: item.start.text for item in matched} == {1: "再见", 2: "再见", 9: "你好"}
