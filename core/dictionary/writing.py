"""Dictionary files out, with word of what the format could not hold."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from cijie.core.dictionary.columns import HEADER
from cijie.core.dictionary.entry import Entry, Kind, kind_of
from cijie.core.dictionary.lines import DictionaryFormat, parse
from cijie.core.errors import CijieError
from cijie.core.formats.table_writers import write_csv, write_xlsx

ExportFormat = Literal["list", "jieba", "pkuseg", "csv", "tsv", "xlsx"]
SUFFIXES = {
    form: f".{form}" if form.is_table else ".txt"
    for form in map(DictionaryFormat, get_args(ExportFormat))
}
# How jieba reads a line of a user's dictionary, and the only stretches in which it seeks words.
_JIEBA_LINE = re.compile("(.+?)( [0-9]+)?( [a-z]+)?")
_JIEBA_WORD = re.compile("[\u4e00-\u9fd5a-zA-Z0-9+#&._%-]+")


class Export(NamedTuple):
    data: bytes
    written: int
    losses: list[CijieError]  # never raised: messages that can be translated


def format_for(file: str) -> DictionaryFormat:
    """A table's format by its suffix; any other file is a plain list."""
    tables = (form for form in DictionaryFormat if form.is_table)
    return next(
        (form for form in tables if file.lower().endswith(SUFFIXES[form])), DictionaryFormat.LIST
    )


def export_entries(entries: Sequence[Entry], form: DictionaryFormat) -> Export:
    if form is DictionaryFormat.XLSX:
        return Export(write_xlsx(HEADER, map(_row, entries), "Dictionary"), len(entries), [])
    if form.is_table:
        delimiter = "\t" if form is DictionaryFormat.TSV else ","
        return Export(write_csv(HEADER, map(_row, entries), delimiter), len(entries), [])
    write = _LINE_WRITERS[form]
    lines = [(entry, write(entry)) for entry in entries]
    kept = [entry for entry, line in lines if line is not None]
    losses = _losses(kept, form)
    if left_out := [entry for entry, line in lines if line is None]:
        reason = CijieError(
            "Entries left out, since the format cannot express them: {count}, such as {entry}.",
            count=len(left_out),
            entry=left_out[0].text,
        )
        losses.insert(0, reason)
    data = "".join(f"{line}\n" for _, line in lines if line is not None).encode()
    return Export(data, len(kept), losses)


def _row(entry: Entry) -> tuple[object, ...]:
    criteria = ",".join(sorted(entry.criteria))
    frequency = "" if entry.frequency is None else entry.frequency
    return entry.text, entry.kind.value, criteria, entry.note, frequency, entry.tag


def _list_line(entry: Entry) -> str | None:
    if kind_of(entry.text, entry.kind) is not entry.kind:
        return None
    # The tab keeps 小米 14 from being read back with a count, and #话题 as a comment.
    return f"{entry.text}\t" if " " in entry.text or entry.text[0] == "#" else entry.text


def _pkuseg_line(entry: Entry) -> str | None:
    if kind_of(entry.text, entry.kind) is Kind.SPLIT:
        return None
    return f"{entry.text}\t{'_'.join(entry.tag.split())}" if entry.tag else _list_line(entry)


def _jieba_line(entry: Entry) -> str | None:
    if kind_of(entry.text, entry.kind) is Kind.SPLIT:
        return None
    count = str(entry.frequency or "")  # a 0 would take the word away
    line = " ".join(filter(None, (entry.text, count, _jieba_tag(entry))))
    return line if " " not in entry.text or _reads_back(line, entry) else None


def _reads_back(line: str, entry: Entry) -> bool:
    """Whether both jieba and Cijie find the whole entry on the line."""
    theirs = _JIEBA_LINE.fullmatch(line)
    try:
        (ours,) = parse(line, DictionaryFormat.JIEBA, entry.kind)
    except CijieError:
        return False
    return theirs is not None and theirs[1] == ours.text == entry.text


def _jieba_tag(entry: Entry) -> str:
    """jieba would take any tag but lower-case letters for a part of the word."""
    return entry.tag if entry.tag.isascii() and entry.tag.isalpha() and entry.tag.islower() else ""


_LINE_WRITERS = {
    DictionaryFormat.LIST: _list_line,
    DictionaryFormat.JIEBA: _jieba_line,
    DictionaryFormat.PKUSEG: _pkuseg_line,
}


def _losses(entries: Sequence[Entry], form: DictionaryFormat) -> list[CijieError]:
    is_jieba, is_pkuseg = form is DictionaryFormat.JIEBA, form is DictionaryFormat.PKUSEG
    kinds = Counter(entry.kind for entry in entries)
    scoped, notes = sum(bool(e.criteria) for e in entries), sum(bool(e.note) for e in entries)
    counts = sum(e.frequency is not None and not (is_jieba and e.frequency) for e in entries)
    unmatched = [e.text for e in entries if is_jieba and not _JIEBA_WORD.fullmatch(e.text)]
    tags = sum(bool(e.tag) and not (is_pkuseg or (is_jieba and _jieba_tag(e))) for e in entries)
    losses = [
        CijieError("Suggestions that pkuseg will force: {count}.", count=kinds[Kind.SUGGEST])
        if is_pkuseg
        else CijieError("Forced entries written as plain words: {count}.", count=kinds[Kind.FORCE]),
        CijieError(
            "Entries that jieba reads but never finds, for a space, a symbol or a rare character: "
            "{count}, such as {entry}.",
            count=len(unmatched),
            entry="".join(unmatched[:1]),
        ),
        CijieError("Entries that lose their criteria: {count}.", count=scoped),
        CijieError("Notes left out: {count}.", count=notes),
        CijieError("Frequencies left out: {count}.", count=counts),
        CijieError("Tags left out: {count}.", count=tags),
    ]
    return [loss for loss in losses if loss.values["count"]]
