"""The files that are to be segmented, as one stream of records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from cijie.core.errors import CijieError, warn
from cijie.core.formats.detection import format_of_name
from cijie.core.formats.paths import DASH, check_readable, file_name, open_file
from cijie.core.formats.reading import Reader
from cijie.core.formats.records import Format, Output, ReadOptions, Record

# Plain text under such a name would not open, or would be misread.
_FOREIGN_SUFFIXES = (".doc", ".docx", ".xls", ".xlsm", ".json", ".ndjson", ".conll", ".bmes")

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


def check_output(out: Path | None, inputs: Iterable[Path]) -> None:
    """Never write over a text or a dictionary that is being read."""
    if out and out.is_file() and any(path.is_file() and path.samefile(out) for path in inputs):
        raise CijieError("{file} is also an input. Write to another file.", file=out)


def output_for(out: Path | None) -> Output:
    """The format that a file's suffix asks for."""
    suffix = out.suffix.lower() if out else ""
    if suffix in _FOREIGN_SUFFIXES:
        raise CijieError(
            "Cannot write {suffix} files. End the name in one of {choices}, or give --format.",
            suffix=suffix,
            choices=", ".join(output.suffix for output in Output),
        )
    return next((output for output in Output if output.suffix == suffix), Output.TEXT)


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
