"""The files that are to be segmented, as one stream of records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, TypeVar

from cijie.core.errors import CijieError, warn
from cijie.core.formats.detection import format_of_name
from cijie.core.formats.paths import DASH, check_readable, file_name, open_file
from cijie.core.formats.reading import Reader
from cijie.core.formats.records import Format, ReadOptions, Record

T = TypeVar("T")

_RECORDS_A_STEP = 50


class Gauge:
    """Reports how many bytes of the input are finished, though reading may run far ahead."""

    def __init__(self, advance: Callable[[float], None]) -> None:
        self._advance = advance
        self._bytes_read = self._records_read = self._records_finished = 0

    def reading(self, records: Iterable[Record], file: IO[bytes]) -> Iterator[Record]:
        before, tell = self._bytes_read, file.tell if file.seekable() else lambda: 0
        for number, record in enumerate(records):
            self._records_read += 1
            if number % _RECORDS_A_STEP == 0:
                self._bytes_read = before + tell()
            yield record
        self._bytes_read = before + tell()

    def following(self, results: Iterable[T]) -> Iterator[T]:
        """Passes on one result for each record."""
        for number, result in enumerate(results, 1):
            yield result
            if number % _RECORDS_A_STEP == 0:
                self.finish(_RECORDS_A_STEP)

    def finish(self, records: int) -> None:
        self._records_finished += records
        self._advance(self._bytes_read * self._records_finished / self._records_read)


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
    paths: Iterable[Path], options: ReadOptions, gauge: Gauge | None = None
) -> Iterator[Record]:
    for path in paths:
        with open_file(path) as file:
            # Only its suffix makes a file more than lines of text, so that no line is ever changed.
            is_plain = not (options.format or format_of_name(path.name))
            own = replace(options, format=Format.TEXT) if is_plain else options
            reader = Reader(file_name(path), file, own)
            for record in gauge.reading(reader, file) if gauge else reader:
                yield (
                    record if path != DASH else Record(record.text, "", record.line, record.columns)
                )
        warn(reader.notices)
