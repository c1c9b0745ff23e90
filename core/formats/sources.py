"""The files that are to be segmented, as one stream of records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from cijie.core.errors import CijieError, warn
from cijie.core.formats.detection import format_of_name
from cijie.core.formats.paths import DASH, check_readable, file_name, open_file
from cijie.core.formats.reading import Reader
from cijie.core.formats.records import Format, ReadOptions, Record

# Passes on the records of each open file, and may report on them.
Watcher = Callable[[Reader, IO[bytes]], Iterable[Record]]


def check_inputs(paths: Sequence[Path], options: ReadOptions) -> None:
    """Fail before the work, not at the file that is wrong."""
    is_plain = not options.format and not any(format_of_name(path.name) for path in paths)
    if is_plain and (options.column or options.sheet or options.header_row is not None):
        raise no_columns()
    for path in paths:
        check_readable(path)


def no_columns() -> CijieError:
    return CijieError(
        "The input is read as plain text, which has no columns. Name its format (--input-format)."
    )


def read_paths(
    paths: Iterable[Path], options: ReadOptions, watcher: Watcher | None = None
) -> Iterator[Record]:
    for path in paths:
        with open_file(path) as file:
            # Only its suffix makes a file more than lines of text, so that no line is ever changed.
            is_plain = not (options.format or format_of_name(path.name))
            own = replace(options, format=Format.TEXT) if is_plain else options
            reader = Reader(file_name(path), file, own)
            for record in watcher(reader, file) if watcher else reader:
                yield (
                    record if path != DASH else Record(record.text, "", record.line, record.columns)
                )
        warn(reader.notices)
