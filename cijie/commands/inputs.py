"""The texts that commands read, with a note where a part of one is left out."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from cijie.core.formats.paths import read_whole
from cijie.core.formats.reading import Reader, attempt_document
from cijie.core.formats.records import ReadOptions, Record
from cijie.core.formats.sources import no_columns

if TYPE_CHECKING:
    from cijie.core.dictionary.reading import DictionaryFile


def read_records(path: Path, reading: ReadOptions) -> list[Record]:
    """All the records of a file whose format is detected. It must hold some text."""
    reader, document, error = attempt_document(*read_whole(path), reading)
    if document is None:
        raise error or AssertionError
    if (reading.column or reading.sheet) and not reader.column_names:
        raise no_columns()
    note_other_sheets(reader, reading.sheet)
    return document.records


def note_other_sheets(file: "Reader | DictionaryFile", asked: str | None) -> None:
    if len(file.sheets) > 1 and not asked:
        note = f"reading only the sheet {file.sheet!r}. Name another with --sheet."
        print(f"cijie: {file.name}: {note}", file=sys.stderr)
