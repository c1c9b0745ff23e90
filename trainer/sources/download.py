"""Fetches an archive. It gets its name only once it is whole and every checksum in it holds."""

import zipfile
import zlib
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from filelock import FileLock

from cijie.core.errors import CijieError
from cijie.core.formats.limits import MEGABYTE
from cijie.core.progress import Progress, unwatched
from cijie.core.storage import cache_folder
from cijie.trainer.sources.catalogue import Source

MOST_BYTES = 1000 * MEGABYTE
MOST_UNPACKED_BYTES = 4000 * MEGABYTE
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)

_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 16


def fetch_source(source: Source, mirror: str | None, progress: Progress = unwatched) -> Path:
    """Its archive in the cache, from its own address or from `mirror`."""
    url = f"{mirror.rstrip('/')}/{source.archive}" if mirror else source.url
    return download(url, cache_folder() / "corpora" / source.archive, progress)


def download(url: str, target: Path, progress: Progress = unwatched) -> Path:
    """An interrupted download goes on from where it stopped, if the server allows that."""
    if not url.startswith(("http://", "https://")):
        raise CijieError("{url} is not an http or https address.", url=url)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_suffix(".partial")
    with FileLock(target.with_suffix(".lock")):
        if is_sound(target):
            return target
        _fetch(url, partial, progress)
        if not is_sound(partial):
            partial.unlink()
            raise CijieError(
                "What came from {url} is damaged or is no ZIP archive, and was discarded. Try "
                "again, or fetch it yourself and use `cijie corpora import`.",
                url=url,
            )
        return partial.replace(target)


def is_sound(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            return size <= MOST_UNPACKED_BYTES and archive.testzip() is None
    except (OSError, *DAMAGE):
        return False


def _fetch(url: str, partial: Path, progress: Progress) -> None:
    done = partial.stat().st_size if partial.exists() else 0
    try:
        request = Request(url, headers={"Range": f"bytes={done}-"} if done else {})
        with urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
            if response.status != HTTPStatus.PARTIAL_CONTENT:
                done = 0
            total = None if response.length is None else done + response.length
            with partial.open("ab" if done else "wb") as file:
                while max(done, total or 0) <= MOST_BYTES and (
                    chunk := response.read1(_CHUNK_BYTES)
                ):
                    done += file.write(chunk)
                    progress(done, total or 0)
    except HTTPError as error:
        # Nothing lies past the end of a file that had in fact arrived whole.
        if not (done and error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE):
            raise _unreachable(url, f"HTTP {error.code}") from None
        return
    except URLError as error:
        raise _unreachable(url, error.reason) from None
    except ValueError as error:
        raise _unreachable(url, error) from None
    except (HTTPException, ConnectionError, TimeoutError):
        raise _interrupted(url, done) from None
    if max(done, total or 0) > MOST_BYTES:
        partial.unlink()
        raise CijieError(
            "{url} is over the limit of {limit} MB, so it is not the archive. Check the address.",
            url=url,
            limit=MOST_BYTES // MEGABYTE,
        )
    if done < (total or 0):
        raise _interrupted(url, done)


def _unreachable(url: str, reason: object) -> CijieError:
    return CijieError(
        "Could not fetch {url} ({reason}). Try again, name a mirror (--mirror), or fetch it "
        "yourself and use `cijie corpora import`.",
        url=url,
        reason=reason,
    )


def _interrupted(url: str, done: int) -> CijieError:
    return CijieError(
        "The download of {url} broke off after {size:,} bytes. Start it again to go on.",
        url=url,
        size=done,
    )
