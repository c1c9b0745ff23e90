"""`cijie reformat`, for programs."""

import os
from pathlib import Path
from typing import IO

from cijie.api.arguments import StrPath, choice
from cijie.core.formats.records import Format, Output, ReadOptions
from cijie.core.formats.rewriting import reformat_file


def reformat(
    file: StrPath,
    out: StrPath | IO[bytes],
    *,
    format: str | None = None,
    criterion: str | None = None,
    input_format: str | None = None,
    encoding: str | None = None,
    column: str | int | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
) -> None:
    """Write a segmented file's words, ids and tags in another format, at a path or into a file."""
    options = ReadOptions(
        choice(Format, input_format) if input_format else None,
        encoding,
        None if column is None else str(column),
        sheet,
        header_row,
        criterion,
    )
    target = Path(out) if isinstance(out, str | os.PathLike) else out
    reformat_file(Path(file), target, choice(Output, format) if format else None, options)
