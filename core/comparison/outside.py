"""The rows of a whole text that no model gave: its own words, other files of it, and added ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, groupby
from pathlib import PureWindowsPath

from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.outside.added import proposed_row_name
from cijie.core.outside.aligned import AlignedRow, align_row
from cijie.core.rows import IMPORTED
from cijie.core.text.segmentation import Segmentation


def parallel_files(
    records: Sequence[Record], taken: Sequence[str]
) -> tuple[Sequence[Record], list[AlignedRow]]:
    """Segmented files of the first file's text are rows of it, each under its file's name.

    Returns the text and those rows. Any other files are the parts of one text.
    """
    files, are_cut, start = [], [], 0
    for _, of_file in groupby(records, key=lambda record: record.source):
        has_words = Counter(record.segmentation is not None for record in of_file)
        files.append(slice(start, start := start + has_words.total()))
        are_cut.append(not has_words[False])
    if len(files) < 2 or not all(are_cut[1:]):
        return records, []
    text = records[files[0]]
    rows: list[AlignedRow] = []
    try:
        # Backwards, so that parts of one text are found out at the first try.
        for file in (records[lines] for lines in reversed([*compress(files, are_cut)])):
            wanted = PureWindowsPath(file[0].source).name
            name = proposed_row_name(wanted, [*taken, *(row.name for row in rows)])
            rows.insert(0, align_row(name, text, file))
    except CijieError:
        return records, []
    return text, rows


def imported_rows(records: Sequence[Record]) -> dict[str, Iterator[Segmentation]]:
    """Those that every line came with. One is [imported], and each of several [imported NAME]."""

    def row(name: str) -> Iterator[Segmentation]:
        return (_imported(record)[name] for record in records)

    lines = Counter(name for record in records for name in _imported(record))
    return {name: row(name) for name, count in lines.items() if count == len(records)}


def _imported(record: Record) -> dict[str, Segmentation]:
    own = {} if record.segmentation is None else {IMPORTED: record.segmentation}
    return own | {f"[imported {name}]": row for name, row in (record.rows or {}).items()}
