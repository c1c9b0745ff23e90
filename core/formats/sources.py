"""The files that are to be segmented, as one stream of records and then of results."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from core.errors import CijieError
from core.formats.detection import format_of_name
from core.formats.line_writers import Results
from core.formats.reading import Reader
from core.formats.records import Format, Output, ReadOptions, Record

if TYPE_CHECKING:
    from core.engine import Engine

DASH = Path("-")  # stands for standard input

# Passes on the records of each open file, and may report on them.
Watcher = Callable[[Reader, IO[bytes]], Iterable[Record]]


def raw_reader(name: str, file: IO[bytes], options: ReadOptions) -> Reader:
    """Only its suffix makes a file more than lines of text, so that no line is ever changed."""
    if options.format is None and format_of_name(name) is None:
        options = replace(options, format=Format.TEXT)
    return Reader(name, file, options)


def open_file(path: Path) -> IO[bytes]:
    try:
        return open(0, "rb", closefd=False) if path == DASH else path.open("rb")
    except OSError as error:
        raise CijieError(
            "Cannot read {file}: {reason}. Check the path.",
            file=file_name(path),
            reason=error.strerror,
        ) from None


def file_name(path: Path) -> str:
    """The path as text that can be written out, whatever the bytes of its name."""
    return "standard input" if path == DASH else os.fsencode(path).decode(errors="replace")


def check_readable(path: Path) -> None:
    if not path.is_fifo():  # a pipe can be opened only once
        open_file(path).close()


def check_inputs(paths: Sequence[Path], options: ReadOptions, out: Path | None) -> None:
    """Fail before the work, and never write over an input."""
    is_plain = not options.format and not any(format_of_name(path.name) for path in paths)
    if is_plain and (options.column or options.sheet or options.header_row is not None):
        raise CijieError(
            "The input is read as plain text, which has no columns. "
            "Name its format (--input-format)."
        )
    for path in paths:
        check_readable(path)
        if out and out.is_file() and path != DASH and path.samefile(out):
            raise CijieError("{file} is also an input. Write to another file.", file=out)


def output_for(out: Path | None) -> Output:
    """The format that a file's suffix asks for."""
    suffix = out.suffix.lower() if out else ""
    return next((output for output in Output if output.suffix == suffix), Output.TEXT)


def read_paths(
    paths: Iterable[Path], options: ReadOptions, watcher: Watcher | None = None
) -> Iterator[Record]:
    for path in paths:
        with open_file(path) as file:
            reader = raw_reader(file_name(path), file, options)
            for record in watcher(reader, file) if watcher else reader:
                yield (
                    record if path != DASH else Record(record.text, "", record.line, record.columns)
                )


def segment_records(
    engine: "Engine", records: Iterable[Record], criteria: Sequence[str]
) -> Results:
    waiting: deque[Record] = deque()

    def texts() -> Iterator[str]:
        for record in records:
            waiting.append(record)
            yield record.text

    return ((waiting.popleft(), rows) for rows in engine.stream(texts(), criteria))
