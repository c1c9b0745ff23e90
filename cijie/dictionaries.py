"""The dictionaries that a command or a `Segmenter` is given."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cijie.core.dictionary.entry import Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.errors import CijieError
from cijie.core.formats.paths import DASH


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
        # SQLAlchemy is slow to import.
        from cijie.workbench.dictionaries import in_memory, named
        from cijie.workbench.workspace import open_workspace

        with open_workspace() as workspace:
            dictionaries += in_memory(workspace, [named(workspace, name).id for name in stored])
    return dictionaries


def _open_file(path: Path, kind: Kind, criteria: Sequence[str], encoding: str | None) -> Dictionary:
    from cijie.core.dictionary.reading import load_dictionary

    if path == DASH:
        raise CijieError("Standard input is for the text. Give the dictionary as a file.")
    return load_dictionary(path, kind, criteria, encoding)
