import json

import pytest

from cijie.core.annotation.exchange import Exchange, write_exchange
from cijie.core.annotation.work import Annotation, SentenceStatus
from cijie.core.text.alignment import from_words


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def exported(name, *sentences):
    cut = [(from_words(words.split()), status) for words, status in sentences]
    work = [Annotation(n, s, s, status) for n, (s, status) in enumerate(cut, start=1)]
    return write_exchange(Exchange("P", "PKU", name, work))


def test_the_worked_example_in_two_formats(cijie, file):
    first = file("a.txt", "研究  生命  的  起源\r\n")
    second = file(
        "b.jsonl", '{"text": "研究生命的起源", "words": ["研究生", "命", "的", "起源"]}\n'
    )
    report = json.loads(cijie("agree", first, second, "--json").stdout)
    assert (report["word_f1"], report["kappa"]) == (1 / 2, 1 / 3)


def test_annotation_files_are_compared_where_both_have_finished(cijie, file):
    a = exported(
        "A", ("研究 生命 的 起源", SentenceStatus.ACCEPTED), ("你好 吗", SentenceStatus.ACCEPTED)
    )
    b = exported(
        "B", ("研究生 命 的 起源", SentenceStatus.UNSURE), ("你 好吗", SentenceStatus.DRAFT)
    )
    paths = file("a.jsonl", a), file("b.jsonl", b)
    output = cijie("agree", *paths, paths[1]).stdout
    assert "Sentences: 1. Gaps: 6." in output
    assert "0.5000\t0.3333\t1\t" in output
    assert "started from PKU" in output


def test_different_texts_are_refused_by_line(cijie, file):
    result = cijie("agree", file("a", "你 好\n再见\n"), file("b", "你好\n\n再 会\n"), check=False)
    assert result.returncode == 1
    assert "line 2" in result.stderr
    assert "line 3" in result.stderr
    assert "two or more" in cijie("agree", file("a", "你 好"), check=False).stderr
