"""The rows of a whole text that no model gave: its own words, other files of it, and added ones."""

from collections.abc import Sequence
from itertools import groupby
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
    files = [list(file) for _, file in groupby(records, key=lambda record: record.source)]
    cut = [file for file in files if all(record.segmentation is not None for record in file)]
    if len(files) < 2 or cut[1 - len(files) :] != files[1:]:
        return records, []
    rows: list[AlignedRow] = []
    try:
        for file in reversed(cut):  # so that parts of one text are found out at the first try
            wanted = PureWindowsPath(file[0].source).name
            name = proposed_row_name(wanted, [*taken, *(row.name for row in rows)])
            rows.insert(0, align_row(name, files[0], file))
    except CijieError:
        return records, []
    return files[0], rows


def imported_rows(records: Sequence[Record]) -> dict[str, list[Segmentation]]:
    """Those that every line came with. One is [imported], and each of several [imported NAME]."""
    given: dict[str, list[Segmentation]] = {}
    for record in records:
        if record.segmentation is not None:
            given.setdefault(IMPORTED, []).append(record.segmentation)
        for name, row in (record.rows or {}).items():
            given.setdefault(f"[imported {name}]", []).append(row)
    return {name: row for name, row in given.items() if len(row) == len(records)}
