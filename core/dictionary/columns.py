"""Entries from the rows of a spreadsheet, whatever its author called the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from cijie.core.criteria import ALL, resolve
from cijie.core.dictionary.entry import Entry, Kind, kind_of, make_entry
from cijie.core.dictionary.lines import from_fields
from cijie.core.errors import CijieError
from cijie.core.formats.headers import column_names, find_text_column
from cijie.core.formats.tables import Row
from cijie.core.text.folding import fold

HEADER = ("word", "kind", "criteria", "note", "frequency", "tag")

_SPELLINGS = {
    "word": "word words entry term terms text chinese "
    "词 词语 词条 词汇 单词 术语 词目 中文 中文术语",
    "kind": "kind 方式",
    "criteria": "criteria criterion 标准 分词标准",
    "note": "note notes comment comments remark 备注 注释 说明",
    "frequency": "frequency freq count 词频 频次 频率",
    "tag": "tag pos 词性",
}
_ROLES = {fold(name): role for role, names in _SPELLINGS.items() for name in names.split()}
_KINDS = {kind.value: kind for kind in Kind} | {
    fold("建议"): Kind.SUGGEST,
    fold("强制"): Kind.FORCE,
    fold("切开"): Kind.SPLIT,
    fold("拆分"): Kind.SPLIT,
}
_HAN = regex.compile(r"\p{Han}")
_SEPARATORS = re.compile(r"[\s,;，；、]+")
_WHOLE_NUMBER = re.compile(r"(\d{1,18}|\d{1,3}(?:[,' \xa0\u202f]\d{3}){1,5})(?:\.0+)?")
_ROWS_ABOVE_HEADER = 10
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Layout:
    first_row: int  # the rows before it are a title and a header
    names: list[str]  # of every column: its header, or else its number
    roles: dict[str, int]
    has_header: bool

    def entry(self, cells: Sequence[str], default: Kind, criteria: Sequence[str]) -> Entry:
        named = {role: cells[i].strip() if i < len(cells) else "" for role, i in self.roles.items()}
        word = named["word"]
        if not self.has_header:
            return from_fields(word, cells[self.roles["word"] + 1 :], default)
        kind = _kind(named["kind"]) if named.get("kind") else kind_of(word, default)
        scope = parse_criteria(named.get("criteria", ""), criteria)
        note, count = named.get("note", ""), named.get("frequency", "")
        frequency = _whole_number(count)
        if count and frequency is None:  # it changes no cut, so it is no reason to lose the entry
            note = f"{note} ({self.names[self.roles['frequency']]}: {count})"
        return make_entry(word, kind, scope, note, frequency, named.get("tag", ""))


def parse_criteria(text: str, available: Sequence[str]) -> tuple[str, ...]:
    """Names with any usual separator. None, or `all`, gives the empty tuple that means all."""
    names = [name for name in _SEPARATORS.split(text) if name]
    if not names or any(name.casefold() in (ALL, "全部") for name in names):
        return ()
    return resolve(names, available)


def is_header(cells: Sequence[str]) -> bool:
    names_word = any(_ROLES.get(_plain(cell)) == "word" for cell in cells)
    return names_word and not any(cell.strip().isdecimal() for cell in cells)


def find_layout(name: str, rows: Sequence[Row], column: str | None) -> Layout:
    """`column` names the column of words, by its header or its number from 1."""
    sample = [row.cells for row in rows[:_SAMPLE_ROWS]]
    header = _find_header(sample, column)
    first_row = _count_title_rows(sample) if header is None else header + 1
    titles = [] if header is None else [cell.strip() for cell in sample[header]]
    width = max(map(len, sample), default=1)
    names = column_names(titles, width)
    roles: dict[str, int] = {}
    for index, title in enumerate(titles):
        if role := _ROLES.get(_plain(title)):
            roles.setdefault(role, index)
    if column is not None:
        roles["word"] = find_text_column(name, names, rows, column)
    elif "word" not in roles:
        roles["word"] = _most_chinese(sample[first_row:], width)
    return Layout(first_row, names, roles, header is not None)


def _find_header(sample: Sequence[list[str]], column: str | None) -> int | None:
    for index, cells in enumerate(sample[:_ROWS_ABOVE_HEADER]):
        is_asked_for = column and not column.isdecimal() and _plain(column) in map(_plain, cells)
        if is_asked_for or is_header(cells):
            # Further down a one-column list, 术语 is more likely a word than a header.
            above_are_titles = all(_filled(above) < _filled(cells) for above in sample[:index])
            if is_asked_for or above_are_titles:
                return index
    first = _count_title_rows(sample)
    if len(sample) > first + 1 and _filled(sample[first]) > 1:
        top, below = sample[first], sample[first + 1 :]
        tops_numbers = any(
            cell.strip() and all(row[i:] and row[i].strip().isdecimal() for row in below)
            for i, cell in enumerate(top)
        )
        has_known_name = any(_plain(cell) in _ROLES for cell in top)
        if (tops_numbers or has_known_name) and not any(c.strip().isdecimal() for c in top):
            return first
    return None


def _count_title_rows(sample: Sequence[list[str]]) -> int:
    """Lone cells at the top of a table whose other rows all have more."""
    widths = [_filled(cells) for cells in sample]
    lone = next((index for index, width in enumerate(widths) if width > 1), 0)
    return lone if lone <= 3 and len(widths) - lone > 2 and min(widths[lone:]) > 1 else 0


def _most_chinese(sample: Sequence[list[str]], width: int) -> int:
    """The first column in which most cells hold Chinese."""
    chinese = Counter(i for cells in sample for i, cell in enumerate(cells) if _HAN.search(cell))
    filled = {i for cells in sample for i, cell in enumerate(cells) if cell.strip()}
    return next((i for i in range(width) if chinese[i] * 2 > len(sample)), min(filled, default=0))


def _kind(cell: str) -> Kind:
    if _plain(cell) not in _KINDS:
        raise CijieError("Unknown kind {name!r}. Choose from suggest, force, split.", name=cell)
    return _KINDS[_plain(cell)]


def _whole_number(cell: str) -> int | None:
    number = _WHOLE_NUMBER.fullmatch(cell)
    return int("".join(filter(str.isdecimal, number[1]))) if number else None


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _plain(cell: str) -> str:
    return fold(cell).strip()
