"""The files that a user names, opened with one message for every failure."""

import os
from pathlib import Path
from typing import IO

from cijie.core.errors import CijieError
from cijie.core.formats.limits import MAX_BYTES, check_size

DASH = Path("-")  # stands for standard input or output


def file_name(path: Path) -> str:
    """The path as text that can be written out, whatever the bytes of its name."""
    return "standard input" if path == DASH else os.fsencode(path).decode(errors="replace")


def open_file(path: Path) -> IO[bytes]:
    try:
        return open(0, "rb", closefd=False) if path == DASH else path.open("rb")
    except OSError as error:
        raise CijieError(
            "Cannot read {file}: {reason}. Check the path.",
            file=file_name(path),
            reason=error.strerror,
        ) from None


def check_readable(path: Path) -> None:
    if not path.is_fifo():  # a pipe can be opened only once
        open_file(path).close()


def read_whole(path: Path) -> tuple[str, bytes]:
    """The name and the bytes of a file or a pipe that is within the limit."""
    name = file_name(path)
    with open_file(path) as file:
        check_size(name, os.fstat(file.fileno()).st_size)
        data = file.read(MAX_BYTES + 1)
    check_size(name, len(data))
    return name, data
