"""Reads JSON Lines: Cijie's own export, or any objects with a text."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from cijie.core.errors import CijieError
from cijie.core.formats.headers import TEXT_NAMES
from cijie.core.formats.records import Record
from cijie.core.formats.segmented import Chooser, Numbered, aligned
from cijie.core.formats.tags import from_columns
from cijie.core.text.segmentation import Segmentation

JSONL_VERSION = 1

_OWN_KEYS = (
    "spans", "grades", "confidence", "columns", "version", "model", "model_terms", "dictionaries",
)  # fmt: skip
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_jsonl(
    name: str, lines: Numbered, key: str | None, chooser: Chooser, keys: list[str]
) -> Iterator[Record]:
    """`keys` is filled with those that could hold the text, the one in use first."""
    for number, line in lines:
        if not line.strip():
            yield Record("", name, number)
            continue
        fields = _json_object(name, number, line)
        text_key = key or next((known for known in TEXT_NAMES if known in fields), "text")
        if not keys:
            keys += sorted(
                (k for k, v in fields.items() if isinstance(v, str)), key=text_key.__ne__
            )
        text = fields.pop(text_key, False)
        text = "" if text is None else text
        if not isinstance(text, str):
            raise CijieError(
                "{file}, line {line}: there is no text under the key {key!r}. "
                "Name the key that holds it (--column).",
                file=name,
                line=number,
                key=text_key,
            )
        spans, words = fields.get("spans"), fields.get("words", fields.get("tokens"))
        segmentation = tags = None
        if isinstance(spans, dict):
            tags = fields.pop("tags") if isinstance(fields.get("tags"), dict) else None
            fields = _without_own_keys(fields)
        elif isinstance(words, list) and all(isinstance(word, str) for word in words):
            segmentation = aligned(name, number, text, words)
            del fields["words" if "words" in fields else "tokens"]
        columns = {
            column: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for column, value in fields.items()
            if value is not None
        }
        rows = spans if isinstance(spans, dict) else {}
        record = chooser.fill(
            Record(text, name, number, columns, segmentation),
            {criterion: row for criterion, row in rows.items() if row is not None},
            partial(_from_spans, name, number, text),
        )
        if isinstance(tags, dict) and record.segmentation:
            record = replace(record, tags=from_columns(tags, len(record.segmentation)))
        yield record


def _json_object(name: str, number: int, line: str) -> dict[str, object]:
    try:
        fields = json.loads(line)
        if "\\ud" in line.lower() and _SURROGATE.search(json.dumps(fields, ensure_ascii=False)):
            fields = None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise CijieError(
            "{file}, line {line} is not a valid JSON object. Write one object on each line.",
            file=name,
            line=number,
        )
    version = fields.get("version")
    is_ours = isinstance(fields.get("spans"), dict)
    if is_ours and isinstance(version, int) and version > JSONL_VERSION:
        raise CijieError("{file} was written by a newer Cijie. Upgrade to read it.", file=name)
    return fields


def _without_own_keys(fields: dict[str, object]) -> dict[str, object]:
    """What Cijie's own export carries over from the input, as flat columns."""
    columns = fields.get("columns")
    kept = {key: value for key, value in fields.items() if key not in _OWN_KEYS}
    return kept | columns if isinstance(columns, dict) else kept


def _from_spans(name: str, number: int, text: str, spans: object) -> Segmentation:
    try:
        if not isinstance(spans, list) or any(list(map(type, s)) != [int, int] for s in spans):
            raise TypeError(spans)
        return Segmentation(text, spans)
    except (TypeError, ValueError, OverflowError):
        raise CijieError(
            "{file}, line {line}: the spans do not fit the text. "
            "Give [start, end] for each word, in order, counted in code points.",
            file=name,
            line=number,
        ) from None
