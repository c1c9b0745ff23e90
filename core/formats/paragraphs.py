"""The paragraphs of a Word file, and the sentences of a paragraph."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import IO

from cijie.core.formats.limits import archive_members, damaged
from cijie.core.formats.records import Record
from cijie.core.text.alignment import align

# Tables count, text boxes do not. Tracked changes are taken as accepted; ruby is left out.
_PARAGRAPHS = ".//w:p[not(ancestor::w:txbxContent)]"
_RUNS = (
    ".//w:r[not(ancestor::w:txbxContent or ancestor::w:del or ancestor::w:moveFrom"
    " or ancestor::w:rt)]"
)
# A closing mark stays with its sentence. An ASCII mark counts only after Chinese, as in no URL.
_SENTENCE_END = re.compile(r"(?:[。｡！？]|(?<=[\u3400-\u9fff])[!?])[。！？!?…]*[”’」』）》〉】)]*")
_TITLE = re.compile("《[^《》]{1,40}》")


def read_docx(name: str, file: IO[bytes]) -> Iterator[Record]:
    """A record's line is the number of its paragraph."""
    import docx

    archive_members(name, file)
    try:
        body = docx.Document(file).element.body
        texts = ["".join(r.text for r in p.xpath(_RUNS)) for p in body.xpath(_PARAGRAPHS)]
    except Exception as error:  # python-docx lets the errors of every parser below it through
        raise damaged(name) from error
    for number, text in enumerate(texts, 1):
        for line in text.split("\n"):
            yield Record(line, name, number)


def split_sentences(record: Record) -> list[Record]:
    """Each sentence keeps the paragraph's line and columns, and its share of the words."""
    text, words = record.text, record.segmentation
    ends = {match.end() for match in _SENTENCE_END.finditer(text)}
    ends |= {match.start() for match in re.finditer("[\r\n]", text)}
    for title in _TITLE.finditer(text):
        ends.difference_update(range(title.start(), title.end() + 1))
    if words is not None:
        ends &= set(words.bounds[:, 1].tolist())
    sentences = []
    for start, end in pairwise(sorted({0, *ends, len(text)})):
        if sentence := text[start:end].strip():
            own = None
            if words is not None:
                first, last = words.bounds[:, 0].searchsorted([start, end])
                own = align(sentence, (text[a:b] for a, b in words.bounds[first:last].tolist()))
            sentences.append(replace(record, text=sentence, segmentation=own))
    return sentences or [record]
