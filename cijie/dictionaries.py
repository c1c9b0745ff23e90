"""The dictionaries that a command, a `Segmenter` or a request is given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.errors import CijieError, CijieWarning, warn
from cijie.core.formats.paths import DASH
from cijie.own_criteria import known_criteria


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


def typed_dictionaries(
    suggest: Sequence[str],
    force: Sequence[str],
    say: Callable[[Sequence[CijieWarning]], None] = warn,
) -> list[Dictionary]:
    """Each entry is written as a line of a dictionary file. `say` hears of those left out."""
    lists = ((Kind.SUGGEST, suggest), (Kind.FORCE, force))
    return [Dictionary(_parsed(lines, kind, say), f"{kind} list") for kind, lines in lists if lines]


def _parsed(
    lines: Sequence[str], kind: Kind, say: Callable[[Sequence[CijieWarning]], None]
) -> Iterator[Entry]:
    from cijie.core.dictionary.lines import parse_line

    for line in filter(str.strip, lines):
        try:
            yield parse_line(line, kind)
        except CijieWarning as reason:
            say([CijieWarning("{text!r} is left out. {reason}", text=line, reason=reason)])


def _open_file(path: Path, kind: Kind, criteria: Sequence[str], encoding: str | None) -> Dictionary:
    from cijie.core.dictionary.reading import load_dictionary

    if path == DASH:
        raise CijieError("Standard input is for the text. Give the dictionary as a file.")
    return load_dictionary(path, kind, criteria, encoding, known_criteria)
