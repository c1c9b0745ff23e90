"""Finds a table's header, below any title, and the column that holds the text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from cijie.core.errors import CijieError
from cijie.core.formats.tables import Row

TEXT_NAMES = (
    *("text", "sentence", "content", "utterance", "paragraph", "body"),
    *("文本", "句子", "正文", "原文", "内容", "內容", "语料", "語料", "例句", "语句", "語句"),
)
_TITLE_ROWS = 20
HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")
_NUMBER = re.compile(r"[-+]?\d[-\d.,:/ ]*")
_PROSE = re.compile("[，。！？；]|.{40}")


def find_header(sample: Sequence[Row]) -> Row | None:
    """The header among the first rows. Whatever stands above it is a title."""
    for index, row in enumerate(sample[:_TITLE_ROWS]):
        if _names_the_text(row, sample[:index]):
            return row
    widths = Counter(_filled(row) for row in sample)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    for index, row in enumerate(sample[: _TITLE_ROWS if usual > 1 else 1]):
        if _filled(row) >= usual:
            if _heads(row, sample[index + 1 :]):
                return row
            # Notes such as "Date, 2024" may be as wide as the table, but they hold no prose.
            if any(map(_PROSE.search, row.cells)):
                break
    return None


def _names_the_text(row: Row, above: Sequence[Row]) -> bool:
    names = [cell for cell in row.cells if cell.strip().lower() in TEXT_NAMES]
    if not names or (above and not _is_labels(row)):
        return False
    # In a list of words, 句子 may be one of them.
    if above and _filled(row) == 1 and not names[0].isascii() and above[-1].line == row.line - 1:
        return False
    peers = [other for other in above if _filled(other) >= _filled(row)]
    return not any(_PROSE.search(cell) for other in peers for cell in other.cells if len(peers) > 1)


def _is_labels(row: Row) -> bool:
    return not any(_NUMBER.fullmatch(cell.strip()) or _PROSE.search(cell) for cell in row.cells)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _heads(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row is made of labels, and unlike the rows under it in some column."""
    if not _is_labels(row):
        return False
    for index, label in enumerate(row.cells):
        cells = cells_of(body, index)
        if not (cells and label.strip()):
            continue
        if _mostly(_NUMBER.fullmatch, cells):
            return True
        if not HAN.search(label) and _mostly(HAN.search, cells):
            return True
        if len(row.cells) > 1 and len(label) <= 6 and all(len(c) > len(label) + 1 for c in cells):
            return True
    return False


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return sum(bool(test(cell)) for cell in cells) > 0.8 * len(cells)


def cells_of(rows: Iterable[Row], index: int) -> list[str]:
    return [cell for row in rows if (cell := "".join(row.cells[index : index + 1]).strip())]


def column_names(labels: Sequence[str], width: int = 0) -> list[str]:
    """Distinct names for the columns. One with no label is called by its number."""
    names: list[str] = []
    for number, label in enumerate([*labels, *[""] * (width - len(labels))], 1):
        name = base = label.strip() or str(number)
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names.append(name)
    return names


def find_text_column(
    file: str, names: Sequence[str], body: Sequence[Row], asked: str | None
) -> int:
    folded = [name.casefold() for name in names]
    if asked is not None:
        if asked in names:
            return names.index(asked)
        if asked.casefold() in folded:
            return folded.index(asked.casefold())
        if asked.isdecimal() and 1 <= int(asked) <= len(names):
            return int(asked) - 1
        raise CijieError(
            "{file} has no column {name!r}. Choose from {choices}.",
            file=file,
            name=asked,
            choices=", ".join(map(repr, names)),
        )
    if named := [folded.index(name) for name in TEXT_NAMES if name in folded]:
        return named[0]
    columns = ["".join(cells_of(body, index)) for index in range(len(names))]
    sizes = [len(HAN.findall(column)) for column in columns]
    likely = [index for index, size in enumerate(sizes) if size * 2 >= max(sizes)]
    if len(likely) > 1 and body:
        raise CijieError(
            "{file}: the text could be in any of the columns {choices}. Choose one (--column).",
            file=file,
            choices=", ".join(repr(names[index]) for index in likely),
        )
    return likely[0]
