"""Where a user asks for output to go: one guard before the work, and one way to write after it.

A file is replaced only when the new one is complete. A stream (`-`, `/dev/stdout`, a pipe, a
device) is written to as it stands.
"""

import errno
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, TypeGuard

from cijie.core.errors import CijieError
from cijie.core.formats.paths import DASH, file_name
from cijie.core.storage import database_files, replacing, scratch_folder

Destination = Path | IO[bytes]

_STDIN, _STDOUT = 0, 1
_MOST_LINKS = 40
_SQLITE_HEADER = b"SQLite format 3\0"
_SQLITE_COMPANIONS = ("", "-wal", "-shm", "-journal")


def check_destination(
    target: Destination,
    inputs: Iterable[Path] = (),
    *,
    overwrite: bool = True,
    folder: bool = False,
) -> None:
    """Refuse what would destroy stored work or an input, and what could not be written at last."""
    written = _regular_file(target, _STDOUT)
    for path in _with_companions(database_files()):
        is_named = _is_path(target) and os.path.realpath(target) == os.path.realpath(path)
        if is_named or _is_same(written, _regular_file(path, _STDIN)):
            raise _holds_stored_work(path)
    for path in inputs:
        if _is_same(written, _regular_file(path, _STDIN)):
            name = file_name(target if path == DASH and _is_path(target) else path)
            raise CijieError("{file} is also an input. Write to another file.", file=name)
    if _is_path(target):
        _check_path(target, overwrite, folder)
    elif folder:
        raise CijieError("A folder cannot be written to a stream. Name a new or empty folder.")


def unwritable_suffix(suffix: str, choices: Iterable[str]) -> CijieError:
    """For a name that promises another kind of file than can be written."""
    return CijieError(
        "Cannot write {suffix} files. End the name in one of {choices}, or give --format.",
        suffix=suffix,
        choices=", ".join(dict.fromkeys(choices)),
    )


def is_stream(path: Path) -> bool:
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return is_special or _descriptor(path) is not None


@contextmanager
def open_destination(target: Destination) -> Iterator[IO[bytes]]:
    if not isinstance(target, Path):
        yield target
    elif target == DASH and sys.stdout is not sys.__stdout__:  # a caller has redirected it
        yield sys.stdout.buffer
    elif is_stream(target):
        # Opening /dev/stdout by name would empty a file that the shell opened to append to.
        descriptor = _descriptor(target)
        place = target if descriptor is None else descriptor
        with open(place, "wb", closefd=descriptor is None) as stream:
            yield stream
    else:
        with drafting(target) as draft, draft.open("wb") as file:
            yield file


@contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """For a writer that needs a path. What it leaves there goes to the target, if it succeeds."""
    if not is_stream(target):
        with replacing(target) as draft:
            yield draft
        return
    with scratch_folder(Path(tempfile.gettempdir())) as scratch:
        yield (draft := scratch / "output")
        if draft.exists():
            with draft.open("rb") as file, open_destination(target) as stream:
                shutil.copyfileobj(file, stream)


def resumable(target: Path) -> AbstractContextManager[Path]:
    """For a file that is read back and saved after each step. A stream gets only the last state."""
    return drafting(target) if is_stream(target) else nullcontext(target)


@contextmanager
def spooled(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """For an archive, which goes back to amend its headers: a pipe or an appended file cannot."""
    with tempfile.TemporaryFile() as spool:
        yield spool
        spool.seek(0)
        shutil.copyfileobj(spool, file)


def _check_path(path: Path, overwrite: bool, folder: bool) -> None:
    real = Path(os.path.realpath(path))
    if any(_is_sqlite(real.parent / real.name.removesuffix(end)) for end in _SQLITE_COMPANIONS):
        raise _holds_stored_work(path)
    if real.is_dir() and not folder:
        raise CijieError("{path} is a folder. Name a file to write.", path=path)
    if real.exists() and not overwrite:
        raise CijieError(
            "{file} exists already. Choose another name, or add --overwrite.", file=path
        )
    nearest = next(parent for parent in (*real.parents, real) if parent.exists())
    if not nearest.is_dir():
        raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), str(nearest))
    for place in (real, nearest):
        if place.exists() and not os.access(place, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(place))


def _is_path(target: Destination) -> TypeGuard[Path]:
    """Whether it names a file or a folder to make or to replace."""
    return isinstance(target, Path) and not is_stream(target)


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    if path == DASH:
        return _STDOUT
    for _ in range(_MOST_LINKS):
        is_listed = os.path.realpath(path.parent) == os.path.realpath("/dev/fd")
        if is_listed and path.name.isdecimal():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _regular_file(place: Destination, standard: int) -> os.stat_result | None:
    """What a path, an open file or the standard stream behind `-` leads to, if it is on a disk."""
    with suppress(OSError, AttributeError):  # nothing is there yet, or the file is in memory
        if isinstance(place, Path):
            found = os.fstat(standard) if place == DASH else place.stat()
        else:
            found = os.fstat(place.fileno())
        if stat.S_ISREG(found.st_mode):
            return found
    return None


def _is_same(one: os.stat_result | None, other: os.stat_result | None) -> bool:
    return bool(one and other and os.path.samestat(one, other))


def _with_companions(databases: Iterable[Path]) -> list[Path]:
    return [Path(os.path.realpath(path) + end) for path in databases for end in _SQLITE_COMPANIONS]


def _is_sqlite(path: Path) -> bool:
    """It may be the database of a server that was started with other settings."""
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _holds_stored_work(path: Path) -> CijieError:
    return CijieError(
        "{file} belongs to a database, and was left as it is. Write to another file.",
        file=file_name(path),
    )
