"""Turns corpora in their original formats into the trainer's layout. No character changes."""

import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from cijie.core.errors import CijieError
from cijie.core.formats.reading import Reader
from cijie.core.formats.records import Format, ReadOptions
from cijie.core.storage import replacing
from cijie.trainer.data.corpora import SPLITS, WORD_LIST, Corpus
from cijie.trainer.sources.catalogue import SOURCES, Original
from cijie.trainer.sources.download import DAMAGE

# For each file's path, a way to open it. An archive's own paths are never used to write.
Files = Mapping[str, Callable[[], IO[bytes]]]

_DEV_SHARE = 10  # where a corpus has no dev set, the last tenth of its training lines
_NAME = re.compile(r"\w[\w-]{0,39}")
_ROLES = {
    WORD_LIST: re.compile(r"(?<![a-z])words(?![a-z])"),
    "train": re.compile(r"(?<![a-z])train(?:ing)?(?![a-z])"),
    "dev": re.compile(r"(?<![a-z])(?:dev|valid(?:ation)?)(?![a-z])"),
    "test": re.compile(r"(?<![a-z])test(?:ing)?(?![a-z])"),
}


@contextmanager
def open_files(place: Path) -> Iterator[Files]:
    """The files of a folder or of a ZIP archive."""
    if place.is_dir():
        paths = filter(Path.is_file, sorted(place.absolute().rglob("*")))
        yield {path.as_posix(): partial(_open_bytes, path) for path in paths}
        return
    try:
        with zipfile.ZipFile(place) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            yield {f"{place.name}/{name}": partial(archive.open, name) for name in names}
    except DAMAGE:
        raise CijieError(
            "{file} is neither a folder nor a sound ZIP archive. Fetch it again, or unpack it.",
            file=place,
        ) from None


def _open_bytes(path: Path) -> IO[bytes]:
    return path.open("rb")


def known_corpora(files: Files, place: Path) -> list[Original]:
    """The published corpora of which at least one file is here."""
    originals = [original for source in SOURCES for original in source.corpora]
    found = [o for o in originals if any(_matching(files, end) for end in o.files.values())]
    if not found:
        raise CijieError(
            "{place} holds none of the published corpora. For a corpus of your own, give --name.",
            place=place,
        )
    return found


def own_corpus(files: Files, place: Path, name: str, kind: Format | None) -> Original:
    """A corpus whose files say in their names which split they are."""
    if not _NAME.fullmatch(name):
        raise CijieError(
            "{name!r} cannot name a corpus. Use up to 40 letters, digits, - and _.", name=name
        )
    chosen: dict[str, str] = {}
    for path in files:
        file_name = path.rpartition("/")[2].lower()
        role = next((role for role, pattern in _ROLES.items() if pattern.search(file_name)), None)
        if role and not file_name.startswith(".") and chosen.setdefault(role, path) != path:
            raise _ambiguous(chosen[role], path)
    if not chosen.keys() & SPLITS:
        raise CijieError(
            "{place} has no file with train, dev or test in its name. Rename the files.",
            place=place,
        )
    return Original(name, kind, chosen)


def convert(original: Original, files: Files, corpus: Corpus, encoding: str | None = None) -> None:
    """The corpus's folder appears whole or not at all."""
    lines = {}
    for split, end in original.files.items():
        kind = Format.SIGHAN if split == WORD_LIST else original.format
        lines[split] = _read(_only_match(files, end, original), files, ReadOptions(kind, encoding))
    if "dev" not in lines and (held := len(lines.get("train", ())) // _DEV_SHARE):
        lines["train"], lines["dev"] = lines["train"][:-held], lines["train"][-held:]
    with replacing(corpus.folder) as draft:
        draft.mkdir()
        for split, sentences in lines.items():
            Corpus(draft).path(split).write_bytes("".join(sentences).encode())


def _read(path: str, files: Files, options: ReadOptions) -> list[str]:
    with files[path]() as file:
        sentences = (record.segmentation for record in Reader(path, file, options, words=True))
        # A space inside a word would cut it in this layout.
        lines = [" ".join("".join(w.split()) for w in s.words) + "\n" for s in sentences if s]
    if not lines:
        raise CijieError("{file} has no words. Fetch it again, or leave it out.", file=path)
    return lines


def _matching(files: Files, end: str) -> Sequence[str]:
    return [path for path in files if path == end or path.endswith(f"/{end}")]


def _only_match(files: Files, end: str, original: Original) -> str:
    paths = _matching(files, end)
    if not paths:
        raise CijieError(
            "The file {file} of {name} is missing. Fetch the source again.",
            file=end,
            name=original.name,
        )
    if len(paths) > 1:
        raise _ambiguous(*paths[:2])
    return paths[0]


def _ambiguous(first: str, second: str) -> CijieError:
    return CijieError(
        "{first} and {second} could be the same split. Give a folder with only one of them.",
        first=first,
        second=second,
    )
