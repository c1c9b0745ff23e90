"""The exports that are lines of text, each made piece by piece from a stream of results."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import groupby

from cijie.core.formats.jsonl import JSONL_VERSION
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Record
from cijie.core.formats.segmented import paragraph_id
from cijie.core.formats.tags import UNKNOWN_TAG, as_columns
from cijie.core.text.grades import Grade
from cijie.core.text.segmentation import Segmentation, side_by_side

Results = Iterable[tuple[Record, Mapping[str, Segmentation]]]

_to_json = json.JSONEncoder(ensure_ascii=False).encode
# JSON allows these in a string, but many readers of lines end a line at them.
_UNICODE_LINE_END = re.compile("[\x85\u2028\u2029]")
_TAB_OR_LINE_END = re.compile(r"[\t\r\n]")
_ATTRIBUTE_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def text_lines(results: Results, _provenance: Provenance) -> Iterator[str]:
    """SIGHAN text. Several criteria stand side by side, with tabs between them."""
    for _, rows in results:
        if cells := [*filter(len, rows.values())]:  # a blank line has none
            yield from side_by_side(cells)
        yield "\n"


def tagged_lines(results: Results, _: Provenance, mark: str) -> Iterator[str]:
    """Each word with `mark` and its tag. Several criteria stand side by side, as in plain text."""
    for record, rows in results:
        opening = [f"{number}{mark}m"] if (number := paragraph_id(record)) else []
        cells = []
        for row in rows.values():
            tags = parts_of_speech(record, row) or [UNKNOWN_TAG] * len(row)
            words = zip(row.words, tags, strict=True)
            tokens = (f"{part}{mark}{tag}" for word, tag in words for part in word.split())
            cells.append(" ".join([*opening, *tokens]))
        yield "\t".join(cells) + "\n" if cells[0] else "\n"


def bmes_lines(results: Results, _: Provenance) -> Iterator[str]:
    """A character on each line, with its letter under each criterion, and then any tag: B-NN."""
    for record, rows in filled(results):
        columns = []
        for row in rows.values():
            columns.append(letters := row.tags)
            for (start, end), tag in zip(row.spans, parts_of_speech(record, row), strict=False):
                letters[start:end] = [f"{letter}-{tag}" for letter in letters[start:end]]
        lines = zip(record.text, *columns, strict=True)
        yield "".join("\t".join(line) + "\n" for line in lines if not line[0].isspace()) + "\n"


def jsonl_lines(
    results: Results, provenance: Provenance, *, with_words: bool = False
) -> Iterator[str]:
    made_by = {"model": provenance.model, "dictionaries": provenance.dictionaries}
    ending = _to_json(made_by | provenance.terms_field | {"version": JSONL_VERSION})[1:]
    for record, rows in results:
        spans = ", ".join([f"{_to_json(name)}: [{_pairs(row)}]" for name, row in rows.items()])
        origin = _evidence(rows)
        if with_words:
            origin += f'"words": {_to_json({name: row.words for name, row in rows.items()})}, '
        if record.source:
            origin += f'"source": {_to_json(record.source)}, "line": {record.line}, '
        if record.columns:
            origin += f'"columns": {_to_json(dict(record.columns))}, '
        if record.tags and len(rows) == 1 and (tags := as_columns(record.tags_of(*rows.values()))):
            origin += f'"tags": {_to_json(tags)}, '
        line = f'{{"text": {_to_json(record.text)}, "spans": {{{spans}}}, {origin}{ending}\n'
        if "\x85" in line or "\u2028" in line or "\u2029" in line:
            line = _UNICODE_LINE_END.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
        yield line


def _evidence(rows: Mapping[str, Segmentation]) -> str:
    if not (graded := {name: row for name, row in rows.items() if row.grading}):
        return ""
    grades = _to_json({name: row.grades for name, row in graded.items()})
    confidence = _to_json({name: row.confidence for name, row in graded.items()})
    return f'"grades": {grades}, "confidence": {confidence}, '


def _pairs(row: Segmentation) -> str:
    """Formatting one flat list is much quicker than encoding a list of pairs."""
    return ("[%d, %d], " * len(row) % tuple(row.bounds.ravel().tolist()))[:-2]


def vertical_lines(results: Results, provenance: Provenance) -> Iterator[str]:
    """Sketch Engine's format: a <doc> for each file, an <s> for each record and criterion."""
    made_by = {"model": provenance.model, "dictionaries": ", ".join(provenance.dictionaries)}
    for source, group in groupby(filled(results), key=lambda result: result[0].source):
        yield _tag("doc", {"source": source} | made_by | provenance.terms_field)
        for record, rows in group:
            for name, row in rows.items():
                attributes = {"criterion": name, "line": str(record.line)}
                for number, (key, value) in enumerate(record.columns.items(), 1):
                    is_usable = _ATTRIBUTE_NAME.fullmatch(key) and key not in attributes
                    attributes[key if is_usable else f"column_{number}"] = value
                tags = [f"\t{tag}" for tag in parts_of_speech(record, row)] or [""] * len(row)
                for number, (grade, confidence) in enumerate(grades_of(row)):
                    tags[number] += f"\t{grade}\t{confidence}"
                tokens = "".join(
                    escape(word + tag, quote=False) + ("\n<g/>\n" if glued else "\n")
                    for (word, glued), tag in zip(tokens_of(row), tags, strict=True)
                )
                yield _tag("s", attributes) + tokens.removesuffix("<g/>\n") + "</s>\n"
        yield "</doc>\n"


def filled(results: Results) -> Results:
    return (result for result in results if result[0].text.strip())


def parts_of_speech(record: Record, row: Segmentation) -> list[str]:
    """The tag of each word, or nothing if none has one."""
    tags = ["-".join(word.tag.split()) for word in record.tags_of(row)]
    return tags if set(tags) != {UNKNOWN_TAG} else []


def grades_of(row: Segmentation) -> list[tuple[Grade, float]]:
    """Each word's grade and confidence, or nothing if the row is not graded."""
    return list(zip(row.grades or (), row.confidence or (), strict=True))


def tokens_of(row: Segmentation) -> Iterator[tuple[str, bool]]:
    """Each word, and whether no whitespace follows it."""
    text = one_line(row.text)
    return ((text[start:end], not text[end : end + 1].isspace()) for start, end in row.spans)


def _tag(name: str, attributes: Mapping[str, str]) -> str:
    pairs = (f' {key}="{escape(one_line(value))}"' for key, value in attributes.items())
    return f"<{name}{''.join(pairs)}>\n"


def one_line(text: str) -> str:
    return _TAB_OR_LINE_END.sub(" ", text)
