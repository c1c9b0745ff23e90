"""The texts that commands hold in memory."""

from pathlib import Path

from cijie.core.formats.reading import read_file
from cijie.core.formats.records import TABLE_FORMATS, Format, ReadOptions, Record
from cijie.core.formats.sources import no_columns


def read_records(path: Path, reading: ReadOptions) -> list[Record]:
    """All the records of a file whose format is detected."""
    document = read_file(path, reading)
    if (reading.column or reading.sheet) and document.format not in (*TABLE_FORMATS, Format.JSONL):
        raise no_columns()
    return document.records
