"""The texts that commands read before they begin."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cijie.core.batching import batches
from cijie.core.errors import CijieError, warn
from cijie.core.formats.paths import file_name, open_file
from cijie.core.formats.reading import Reader, read_file
from cijie.core.formats.records import TABLE_FORMATS, Format, ReadOptions, Record, record_weight
from cijie.core.formats.sources import no_columns
from cijie.core.outside.added import AddedRows, NamedWords
from cijie.core.spool import Spool

_SPOOLED_CHARACTERS = 100_000


def read_records(path: Path, reading: ReadOptions) -> list[Record]:
    """All the records of a file whose format is detected."""
    document = read_file(path, reading)
    _check_columns(document.format, reading)
    return document.records


def spool_records(paths: Sequence[Path], reading: ReadOptions) -> Sequence[Record]:
    """As `read_records` of each, for files of any size."""

    def records() -> Iterator[Record]:
        for path in paths:
            with open_file(path) as file:
                reader = Reader(file_name(path), file, reading)
                try:
                    yield from reader.filled()
                finally:
                    warn(reader.notices)  # they may explain an error
            _check_columns(reader.format, reading)

    return Spool(batches(records(), _SPOOLED_CHARACTERS, record_weight))


def _check_columns(found: Format | None, reading: ReadOptions) -> None:
    if (reading.column or reading.sheet) and found not in (*TABLE_FORMATS, Format.JSONL):
        raise no_columns()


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
