"""Which format a file is in, by its name and by its first lines."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePath

from cijie.core.formats.decoding import HAN
from cijie.core.formats.headers import TEXTS, find_heading
from cijie.core.formats.records import Format, ReadOptions
from cijie.core.formats.segmented import BMES_TAG, tagged_character
from cijie.core.formats.subtitles import TIMING
from cijie.core.formats.tables import Row

SUFFIXES = {
    ".csv": Format.CSV,
    ".tsv": Format.TSV,
    ".xlsx": Format.XLSX,
    ".xlsm": Format.XLSX,
    ".docx": Format.DOCX,
    ".jsonl": Format.JSONL,
    ".ndjson": Format.JSONL,
    ".conllu": Format.CONLLU,
    ".conll": Format.CONLL,
    ".bmes": Format.BMES,
    ".bies": Format.BMES,
    ".srt": Format.SRT,
}

_PROSE = re.compile(rf"{HAN.pattern}[，。！？；]")
_JSON_OBJECT = re.compile(r'\s*\{\s*".*\}\s*')
_CONLL_WORD = re.compile(r"\d+(?:[-.]\d+)?(?:(?:\t[^\t]+){5,}|(?: +\S+){7,9})\s*")
_WORD_AND_TAGS = re.compile(r"\S{1,20}(?:\t[A-Za-z][!-~]{0,15})+\s*")
_ID = re.compile(r"[-\w.]*\d", re.ASCII)
_INLINE_BMES = re.compile(r".[/_][BMIES]")
_TAGGED = {
    # Several slashes part words, though the last word be English.
    Format.SLASH_TAGS: re.compile(rf"(?!.*{HAN.pattern}/.*/).+/[A-Za-z][-\w\]]{{0,11}}", re.ASCII),
    Format.UNDERSCORE_TAGS: re.compile(r".+_[A-Za-z][-A-Za-z0-9]{0,7}"),
}


def format_of_name(name: str) -> Format | None:
    return SUFFIXES.get(PurePath(name).suffix.lower())


def detect_format(name: str, sample: Sequence[str], options: ReadOptions, *, words: bool) -> Format:
    """The format of a text file. Its contents may overrule only the suffixes that say little."""
    named = format_of_name(name)
    if named in (Format.CSV, Format.JSONL, Format.CONLLU, Format.BMES, Format.SRT):
        return named
    lines = [line for line in sample if line.strip()]
    rows = [line for line in lines if not line.startswith("#")]
    if any(map(TIMING.fullmatch, lines[:2])):
        return Format.SRT
    if _share(lines, _is_tagged_character) > 0.9:
        return Format.BMES
    if named is Format.CONLL or _is_conll(rows):
        is_universal = len(rows) < len(lines) or any("SpaceAfter=" in row for row in rows)
        return Format.CONLLU if is_universal else Format.CONLL
    if named is Format.TSV:
        return named
    if _share(lines, _JSON_OBJECT.fullmatch) > 0.5:
        return Format.JSONL
    if _share(rows, _WORD_AND_TAGS.fullmatch) > 0.9 and len(lines) < len(sample):
        return Format.CONLL
    return _by_tokens(lines, options, words=words)


def _by_tokens(lines: Sequence[str], options: ReadOptions, *, words: bool) -> Format:
    tokens = [token for line in lines for token in line.split()]
    chinese = [token for token in tokens if HAN.search(token)]
    if not chinese:
        return Format.TEXT
    if _share(tokens, _INLINE_BMES.fullmatch) == 1:
        return Format.BMES
    for format, pattern in _TAGGED.items():
        if _share(tokens, pattern.fullmatch) > 0.6 and _share(chinese, pattern.fullmatch) > 0.6:
            return format
    # Words are short, and never run on into the punctuation of a clause. English has spaces too.
    is_cut = (
        _share(chinese, lambda token: len(token) <= 4) > 0.8
        and _share(chinese, _PROSE.search) < 0.02
        and len(tokens) > 1.5 * len(lines)
        and len(chinese) > sum(token.isascii() and token.isalpha() for token in tokens)
    )
    widths = [line.strip().count("\t") for line in lines]
    usual = max(set(widths), key=widths.count)
    has_tabs = (
        usual and len(lines) > 1 and widths.count(usual) > (0.9 if is_cut else 0.5) * len(lines)
    )
    # Where there are words, tabs part them, unless spaces in the cells do.
    if has_tabs and (
        any(" " in line.strip() for line in lines) if words else _is_table(lines, options)
    ):
        return Format.TSV
    return Format.SIGHAN if is_cut else Format.TEXT


def _is_table(lines: Sequence[str], options: ReadOptions) -> bool:
    """A transcript has a tab after each speaker, but no header, ids or further columns."""
    rows = [Row(number, line.rstrip().split("\t")) for number, line in enumerate(lines, 1)]
    header = find_heading(rows, TEXTS, options).header
    if options.column or options.header_row is not None:
        return True
    if header and len(header.cells) > 1:
        # A line with no tab would be lost, unless it goes on a cell that a spreadsheet quoted.
        has_aside = any("\t" not in line and HAN.search(line) for line in lines[header.line :])
        has_quotes = any(cell[:1] == '"' for row in rows for cell in row.cells)
        return len(header.cells) > 2 or has_quotes or not has_aside
    ids = {row.cells[0] for row in rows if _ID.fullmatch(row.cells[0])}
    narrowest = min(line.count("\t") for line in lines)
    return narrowest > 1 or (narrowest == 1 and len(ids) == len(rows))


def _is_tagged_character(line: str) -> bool:
    fields = tagged_character(line)
    is_short = len(line.split()) < 6
    return (
        is_short
        and len(fields) == 2
        and len(fields[0]) == 1
        and bool(BMES_TAG.fullmatch(fields[1]))
    )


def _is_conll(rows: Sequence[str]) -> bool:
    return _share(rows, _CONLL_WORD.fullmatch) > 0.9 and any("_" in row.split() for row in rows)


def _share(items: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(bool(test(item)) for item in items) / max(len(items), 1)
