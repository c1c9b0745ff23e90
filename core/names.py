"""The names that users give to what they store."""

import unicodedata
from collections.abc import Iterable
from itertools import chain, count

from cijie.core.errors import CijieError

LONGEST_NAME = 100


def clean_name(name: str, longest: int = LONGEST_NAME) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not name or len(name) > longest or not name.isprintable():
        raise CijieError("A name needs 1 to {limit} printable characters.", limit=longest)
    return name


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    """A name to propose: the wanted one, numbered if it is taken."""
    stem, folded = wanted.strip()[: LONGEST_NAME - 10], {name.casefold() for name in taken}
    names = chain([stem], (f"{stem} {number}" for number in count(2)))
    return next(name for name in names if name.casefold() not in folded)


def is_renaming(seen: str, current: str, wanted: str) -> bool:
    """Whether there is anything to do. A name that the user has not seen is not replaced."""
    if wanted not in (seen, current) and current != seen:
        raise CijieError("It has been renamed {name} meanwhile. Look again.", name=current)
    return wanted not in (seen, current)
