"""How large a file may be if it is to be held in memory. Streams of text have no limit."""

import io
import zipfile
from typing import IO

from cijie.core.errors import CijieError

MEGABYTE = 1 << 20
MAX_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_LINES = 5_000_000
MAX_SHEET_ROWS = 1_048_576  # Excel's own
MAX_CELL_CHARACTERS = 32_767  # Excel's own


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise CijieError(
            "{file} is over the limit of {limit} MB. Split it into smaller files.",
            file=name,
            limit=MAX_BYTES // MEGABYTE,
        )


def check_lines(name: str, count: int, limit: int = MAX_LINES) -> None:
    if count > limit:
        raise CijieError(
            "{file} is over the limit of {limit:,} lines. Split it into smaller files.",
            file=name,
            limit=limit,
        )


def within_limits(name: str, data: bytes) -> IO[bytes]:
    """The bytes as a file to read, if they are few enough to be held with all that they become."""
    check_size(name, len(data))
    check_lines(name, max(data.count(b"\n"), data.count(b"\r")))
    return io.BytesIO(data)


def archive_members(name: str, file: IO[bytes]) -> list[str]:
    """The names in an .xlsx or .docx archive, once its size is known to be within the limit."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise damaged(name) from None
    # The stated sizes are binding: `zipfile` never unpacks a member past its own.
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise CijieError(
            "{file} unpacks to more than the limit of {limit} MB. Split it into smaller files.",
            file=name,
            limit=MAX_UNPACKED_BYTES // MEGABYTE,
        )
    return [member.filename for member in members]


def damaged(name: str) -> CijieError:
    return CijieError(
        "{file} is damaged, locked with a password, or not in this format. "
        "Save it again as .xlsx or .docx.",
        file=name,
    )
