"""Annotators' work from files: Cijie's own annotation files, or segmented text of any format."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cijie.core.annotation.exchange import is_exchange, read_exchange
from cijie.core.annotation.work import Annotation, gold_of
from cijie.core.errors import CijieError, warn
from cijie.core.formats.paths import read_whole
from cijie.core.formats.reading import read_document
from cijie.core.formats.records import ReadOptions, Record
from cijie.core.formats.same_text import require_same_text
from cijie.core.scoring.agreement import Agreement, agreement
from cijie.core.scoring.inputs import sentences_of
from cijie.core.text.segmentation import Segmentation


@dataclass(frozen=True)
class AnnotatorFile:
    name: str
    started_from: str | None  # only annotation files say
    sentences: dict[tuple[str, int], Segmentation]  # by text, and by which repeat of it this is


def read_gold(path: Path, options: ReadOptions) -> list[Segmentation]:
    return list(read_gold_by_line(path, options).values())


def read_gold_by_line(path: Path, options: ReadOptions) -> dict[int, Segmentation]:
    """Of an annotation file, the sentences that were accepted or changed."""
    name, data = read_whole(path)
    if is_exchange(data):
        return gold_of(_in_text_order(read_exchange(name, data, options.encoding).annotations))
    return by_line(_records(name, data, options))


def by_line(records: Sequence[Record]) -> dict[int, Segmentation]:
    """Where lines repeat, as on several sheets, the sentences are numbered in turn."""
    found = [(record.line, record.segmentation) for record in records if record.segmentation]
    lines = dict(found)
    return lines if len(lines) == len(found) else {n: s for n, (_, s) in enumerate(found, 1)}


def read_annotators(
    sources: Sequence[Path | list[Record]], options: ReadOptions
) -> list[AnnotatorFile]:
    """Segmented texts must all be one text. An annotation file may have finished only a part."""
    if len(sources) < 2:
        raise CijieError("Agreement needs two or more files, one for each annotator.")
    files: list[AnnotatorFile] = []
    whole_text: list[Record] = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, Path):
            name, data = read_whole(source)
        else:
            name, data = source[0].source if source else str(number), b""
        started_from = None
        if is_exchange(data):
            exchange = read_exchange(name, data, options.encoding)
            annotations, started_from = _in_text_order(exchange.annotations), exchange.started_from
            keyed = zip(_keys([item.start for item in annotations]), annotations, strict=True)
            sentences = {key: item.segmentation for key, item in keyed if item.status.is_finished}
        else:
            records = _records(name, data, options) if isinstance(source, Path) else source
            whole_text = whole_text or records
            require_same_text(whole_text, records)
            found = sentences_of(records)
            sentences = dict(zip(_keys(found), found, strict=True))
        if not sentences:
            raise CijieError("{file} holds no finished sentence. Give another file.", file=name)
        unique = f"{name} ({number})" if any(file.name == name for file in files) else name
        files.append(AnnotatorFile(unique, started_from, sentences))
    return files


def agreement_of(annotators: Sequence[AnnotatorFile]) -> Agreement:
    result = agreement({annotator.name: annotator.sentences for annotator in annotators})
    if not result.sentences:
        raise CijieError("No sentence is finished in two of these files. Are they of one text?")
    return result


def _records(name: str, data: bytes, options: ReadOptions) -> list[Record]:
    document = read_document(name, data, options, words=True)
    warn(document.notices)
    return document.records


def _in_text_order(annotations: Sequence[Annotation]) -> list[Annotation]:
    return sorted(annotations, key=lambda item: item.line)


def _keys(sentences: Sequence[Segmentation]) -> list[tuple[str, int]]:
    repeats: Counter[str] = Counter()
    keys = []
    for sentence in sentences:
        text = "".join(sentence.text.split())
        repeats[text] += 1
        keys.append((text, repeats[text]))
    return keys
