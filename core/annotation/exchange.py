"""The JSONL file in which annotators hand each other a task or their work on it."""

import io
import json
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cijie.core.annotation.planning import check_length
from cijie.core.annotation.work import (
    LONGEST_NOTE,
    MOST_SENTENCES,
    Annotation,
    Sentence,
    SentenceStatus,
    settle,
)
from cijie.core.errors import CijieError
from cijie.core.formats.decoding import Lines
from cijie.core.names import clean_name
from cijie.core.text.segmentation import Segmentation

FORMAT = "cijie-annotations"
VERSION = 1

_LAST_LINE = 2**31 - 1


@dataclass(frozen=True)
class Exchange:
    project: str
    started_from: str
    annotator: str | None  # None in a task, which holds nobody's work
    annotations: Sequence[Annotation]  # in the order of the project's queue

    @property
    def sentences(self) -> list[Sentence]:
        return [Sentence(item.line, item.start) for item in self.annotations]


def write_exchange(exchange: Exchange) -> bytes:
    """Each line stands alone. `spans` is filled only where the sentence is finished."""
    lines = []
    for item in exchange.annotations:
        spans = item.segmentation.spans
        line = {
            "format": FORMAT,
            "version": VERSION,
            "project": exchange.project,
            "annotator": exchange.annotator,
            "started_from": exchange.started_from,
            "line": item.line,
            "text": item.start.text,
            "status": item.status,
            "spans": {exchange.annotator: spans} if item.status.is_finished else {},
            "start": item.start.spans,
            "note": item.note,
        }
        if item.status is SentenceStatus.DRAFT:
            line["draft"] = spans
        lines.append(f"{json.dumps(line, ensure_ascii=False)}\n")
    return "".join(lines).encode()


def is_exchange(data: bytes) -> bool:
    # Without the zero bytes, the mark is the same in every encoding that Cijie reads.
    return f'"{FORMAT}"'.encode() in data[:200_000].replace(b"\0", b"")


def read_exchange(name: str, data: bytes, encoding: str | None = None) -> Exchange:
    if not is_exchange(data):
        raise CijieError(
            "{file} is not an annotation file. Download one from the Annotate page.",
            file=name,
        )
    header = None
    annotations: dict[int, Annotation] = {}
    for number, line in enumerate(Lines(io.BytesIO(data), name, encoding), start=1):
        if not line.strip():
            continue
        try:
            stored = json.loads(line)
            if stored["version"] > VERSION:
                raise CijieError("It comes from a newer Cijie. Upgrade Cijie to read it.")
            own_header, annotation = _header(stored), _annotation(stored)
            header = header or own_header
            if own_header != header:
                raise CijieError("The project or the annotator changes. Keep one in each file.")
            if annotation.line in annotations:
                raise CijieError("Sentence {line} is given twice.", line=annotation.line)
            if len(annotations) == MOST_SENTENCES:
                raise CijieError("A project holds up to {limit} sentences.", limit=MOST_SENTENCES)
        except CijieError as error:
            raise CijieError(
                "{file}, line {line}: {cause}", file=name, line=number, cause=error
            ) from None
        except (
            ValueError,
            KeyError,
            TypeError,
            AttributeError,
            OverflowError,
            RecursionError,
        ) as error:
            raise CijieError(
                "{file}, line {line}: this is no valid annotation ({cause}). Export it again.",
                file=name,
                line=number,
                cause=_cause(error),
            ) from None
        annotations[annotation.line] = annotation
    assert header is not None
    return Exchange(*header, list(annotations.values()))


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError | RecursionError):
        return "not one JSON object"
    if isinstance(error, KeyError):
        return f"no {error}"
    return str(error).rstrip(".") if isinstance(error, ValueError) else "a value of the wrong type"


def _header(stored: dict[str, Any]) -> tuple[str, str, str | None]:
    annotator = stored["annotator"] and clean_name(stored["annotator"])
    return clean_name(stored["project"]), clean_name(stored["started_from"]), annotator or None


def _annotation(stored: dict[str, Any]) -> Annotation:
    line, text, note = stored["line"], stored["text"], stored.get("note") or ""
    if type(line) is not int or not 0 < line <= _LAST_LINE:
        raise ValueError("line must be a positive whole number")
    if not text.strip() or not isinstance(note, str) or len(note) > LONGEST_NOTE:
        raise ValueError(f"it needs a text, and a note of at most {LONGEST_NOTE} characters")
    f"{text}{note}".encode()  # half a surrogate pair is valid JSON, but cannot be stored
    check_length(line, text)
    status, start = SentenceStatus(stored["status"]), _segmentation(text, stored["start"])
    segmentation = start
    if status is SentenceStatus.DRAFT:
        segmentation = _segmentation(text, stored["draft"])
    elif status.is_finished:
        segmentation = _segmentation(text, stored["spans"][stored["annotator"]])
    return Annotation(line, start, segmentation, settle(status, start, segmentation), note)


def _segmentation(text: str, spans: list[list[int]]) -> Segmentation:
    if not all(type(offset) is int for span in spans for offset in span):
        raise ValueError("spans must be pairs of whole numbers")
    return Segmentation(text, ((start, end) for start, end in spans))


def match_sentences(
    annotations: Sequence[Annotation], sentences: Iterable[Sentence]
) -> list[Annotation]:
    """The annotations renumbered as `sentences` are, less those whose text is not among them."""
    texts = {sentence.line: sentence.text for sentence in sentences}
    matched = [item for item in annotations if texts.get(item.line) == item.start.text]
    taken = {item.line for item in matched}
    free: dict[str, deque[int]] = defaultdict(deque)
    for line in sorted(texts.keys() - taken):
        free[texts[line]].append(line)
    for item in sorted(annotations, key=lambda item: item.line):
        if item.line not in taken and (lines := free[item.start.text]):
            matched.append(replace(item, line=lines.popleft()))
    return matched
