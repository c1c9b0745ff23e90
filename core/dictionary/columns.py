"""Entries from the rows of a spreadsheet, whatever its author called the columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cijie.core.criteria import ALL, resolve
from cijie.core.dictionary.entry import Entry, Kind, kind_of, make_entry
from cijie.core.dictionary.lines import from_fields
from cijie.core.errors import CijieError
from cijie.core.formats.decoding import HAN
from cijie.core.formats.headers import (
    Heading,
    Subject,
    cells_of,
    column_names,
    find_text_column,
    plain,
)
from cijie.core.formats.tables import Row
from cijie.core.text.folding import fold

HEADER = ("word", "kind", "criteria", "note", "frequency", "tag")

_SPELLINGS = {
    "word": "word words entry term terms text chinese "
    "词 词语 词条 词汇 单词 术语 词目 "
    "词组 短语 名词 专有名词 生词 概念 关键词 名称 中文 中文术语 中文名称 中文名 术语名称",
    "kind": "kind 方式",
    "criteria": "criteria criterion 标准 分词标准",
    "note": "note notes comment comments remark definition 备注 注释 说明 释义 定义 解释",
    "frequency": "frequency freq count 词频 频次 频率",
    "tag": "tag pos 词性",
}
_ROLES = {fold(name): role for role, names in _SPELLINGS.items() for name in names.split()}
WORDS = Subject({name for name, role in _ROLES.items() if role == "word"}, is_prose=False)
_KINDS = {kind.value: kind for kind in Kind} | {
    fold("建议"): Kind.SUGGEST,
    fold("强制"): Kind.FORCE,
    fold("切开"): Kind.SPLIT,
    fold("拆分"): Kind.SPLIT,
}
_WORD_COLUMN = re.compile("词|术语|名|概念|中文|word|term|name")
_OTHER_COLUMN = re.compile("类|领域|学科|来源|category")
_SEPARATORS = re.compile(r"[\s,;，；、]+")
_WHOLE_NUMBER = re.compile(r"(\d{1,18}|\d{1,3}(?:[,' \xa0\u202f]\d{3}){1,5})(?:\.0+)?")


@dataclass(frozen=True)
class Layout:
    names: list[str]  # of every column: its header, or else its number
    roles: dict[str, int]
    has_header: bool
    unread: list[str]  # the columns that have no role

    def criteria_in(self, cells: Sequence[str]) -> list[str]:
        at = self.roles.get("criteria", len(cells))
        return _names(cells[at]) if at < len(cells) else []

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
    names = _names(text)
    if not names or any(name.casefold() in (ALL, "全部") for name in names):
        return ()
    return resolve(names, available)


def _names(text: str) -> list[str]:
    return [name for name in _SEPARATORS.split(text) if name]


def find_layout(name: str, heading: Heading, column: str | None) -> Layout:
    """`column` names the column of words, by its header or its number from 1."""
    labels = heading.header.cells if heading.header else []
    names = column_names(labels, max((len(row.cells) for row in heading.body), default=1))
    roles: dict[str, int] = {}
    for index, label in enumerate(labels):
        if role := _ROLES.get(plain(label)):
            roles.setdefault(role, index)
    if column is not None:
        roles["word"] = find_text_column(name, names, heading.body, column)
    else:
        roles["word"] = max(range(len(names)), key=lambda i: _merit(names[i], i, heading.body))
    unread = [
        n for i, n in enumerate(names) if i not in roles.values() and cells_of(heading.body, i)
    ]
    return Layout(names, roles, heading.header is not None, unread)


def _merit(name: str, index: int, body: Sequence[Row]) -> tuple[bool, ...]:
    """What speaks for a column as that of the words, the weightiest first."""
    cells, role = cells_of(body, index), _ROLES.get(plain(name))
    return (
        role == "word",
        role is None,
        sum(bool(HAN.search(cell)) for cell in cells) * 2 > len(body),
        not _OTHER_COLUMN.search(plain(name)),
        len(set(cells)) * 2 > len(cells),  # categories repeat
        bool(_WORD_COLUMN.search(plain(name))),
        bool(cells),
    )


def _kind(cell: str) -> Kind:
    if plain(cell) not in _KINDS:
        raise CijieError("Unknown kind {name!r}. Choose from suggest, force, split.", name=cell)
    return _KINDS[plain(cell)]


def _whole_number(cell: str) -> int | None:
    number = _WHOLE_NUMBER.fullmatch(cell)
    return int("".join(filter(str.isdecimal, number[1]))) if number else None
