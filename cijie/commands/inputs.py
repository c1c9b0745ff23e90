"""The texts that commands hold in memory."""

from collections.abc import Sequence
from pathlib import Path

from cijie.core.errors import CijieError
from cijie.core.formats.reading import read_file
from cijie.core.formats.records import TABLE_FORMATS, Format, ReadOptions, Record
from cijie.core.formats.sources import no_columns
from cijie.core.outside.added import AddedRows, NamedWords


def read_records(path: Path, reading: ReadOptions) -> list[Record]:
    """All the records of a file whose format is detected."""
    document = read_file(path, reading)
    if (reading.column or reading.sheet) and document.format not in (*TABLE_FORMATS, Format.JSONL):
        raise no_columns()
    return document.records


def row_files(rows: Sequence[str] | None) -> list[Path]:
    named = [row.partition("=") for row in rows or () if "=" in row]
    if unnamed := [name for name, _, file in named if not file]:
        raise CijieError("The row {name!r} has no file. Write --row NAME=FILE.", name=unnamed[0])
    return [Path(file).expanduser() for *_, file in named]


def read_added_rows(rows: Sequence[str] | None) -> AddedRows:
    """The values of --row. Each file's format and encoding are detected."""
    keywords = [word for row in rows or () if "=" not in row for word in row.split(",")]
    names = [row.partition("=")[0] for row in rows or () if "=" in row]
    reading = ReadOptions(may_be_uncut=True)
    files = (read_file(path, reading, words=True).records for path in row_files(rows))
    return AddedRows.of(keywords, map(NamedWords, names, files))
