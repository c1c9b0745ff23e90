"""The dictionaries that a command or a `Segmenter` is given."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cijie.core.dictionary.entry import Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.errors import CijieError
from cijie.core.formats.decoding import Lines
from cijie.core.formats.paths import DASH, check_readable, open_file


def open_dictionaries(
    suggest_files: Iterable[Path],
    force_files: Iterable[Path],
    stored: Sequence[str],
    criteria: Sequence[str],
    encoding: str | None = None,
) -> list[Dictionary]:
    dictionaries = [
        _open_file(path, kind, criteria, encoding)
        for kind, paths in ((Kind.SUGGEST, suggest_files), (Kind.FORCE, force_files))
        for path in paths
    ]
    if stored:
        from cijie.db.dictionaries.cache import open_stored  # SQLAlchemy is slow to import

        dictionaries += open_stored(stored)
    return dictionaries


def _open_file(path: Path, kind: Kind, criteria: Sequence[str], encoding: str | None) -> Dictionary:
    from cijie.core.dictionary.reading import load_dictionary

    if path == DASH:
        raise CijieError("Standard input is for the text. Give the dictionary as a file.")
    check_readable(path)
    # A UTF-8 dictionary often goes with a GBK text, so the text's encoding only settles a doubt.
    if encoding and path.is_file() and _has_plain_encoding(path):
        encoding = None
    return load_dictionary(path, kind, criteria, encoding)


def _has_plain_encoding(path: Path) -> bool:
    with open_file(path) as file:
        try:
            for _ in Lines(file, path.name).chunks():
                pass
        except CijieError:
            return False
    return True
