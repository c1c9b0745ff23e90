"""The rows that a user adds to a model's, as she names them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from cijie.core.criteria import ALL, BUILT_IN, UNC
from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.names import clean_name, unused_name
from cijie.core.nesting.extremes import EXTREMES
from cijie.core.outside.aligned import AlignedRow, align_row
from cijie.core.outside.peers import PEERS, peer_row
from cijie.core.rows import ToolRow

_RESERVED = (*BUILT_IN, UNC, ALL)
_KEYWORDS = {name.strip("[]").casefold(): name for name in (*PEERS, *EXTREMES)}


class NamedWords(NamedTuple):
    name: str
    records: Sequence[Record]


@dataclass(frozen=True)
class AddedRows:
    peers: Sequence[str] = ()
    given: Sequence[NamedWords] = ()
    extremes: Sequence[str] = ()

    @classmethod
    def of(cls, keywords: Iterable[str] = (), given: Iterable[NamedWords] = ()) -> Self:
        """A keyword is a peer, `finest` or `coarsest`, in any case."""
        names = list(dict.fromkeys(map(_known, keywords)))
        return cls(
            [name for name in names if name in PEERS],
            [NamedWords(clean_name(name), records) for name, records in given],
            [name for name in EXTREMES if name in names],
        )

    @property
    def names(self) -> list[str]:
        return [*self.peers, *(words.name for words in self.given), *self.extremes]

    def sources(
        self, text: Sequence[Record], criteria: Iterable[str]
    ) -> list[ToolRow | AlignedRow]:
        """All but the extremes, which are made of the other rows. No name may be a criterion's."""
        taken = [*criteria, *self.peers]
        for name, _ in self.given:
            taken.append(free_row_name(name, taken))
        aligned = (align_row(name, text, records) for name, records in self.given)
        return [*map(peer_row, self.peers), *aligned]


NO_ADDED_ROWS = AddedRows()


def free_row_name(wanted: str, taken: Iterable[str]) -> str:
    """Commas part the names in a list, and brackets mark the rows that Cijie names."""
    name = clean_name(wanted)
    if "," in name or name.startswith("["):
        raise CijieError(
            "A row cannot be called {name!r}. Use no comma, and no bracket at the start.",
            name=name,
        )
    if name.casefold() in {other.casefold() for other in (*_RESERVED, *taken)}:
        raise CijieError("{name} is the name of another row. Choose another name.", name=name)
    return name


def proposed_row_name(wanted: str, taken: Iterable[str]) -> str:
    """One that `free_row_name` accepts, from a file's name, say."""
    usable = "".join(c if c.isprintable() and c not in ",[]" else " " for c in wanted)
    return unused_name(" ".join(usable.split()) or "row", [*_RESERVED, *taken])


def keyword_row(keyword: str) -> str | None:
    return _KEYWORDS.get(keyword.strip(" []").casefold())


def _known(keyword: str) -> str:
    if name := keyword_row(keyword):
        return name
    raise CijieError(
        "Unknown row {name!r}. Choose from {choices}, or give a name with its words, as NAME=FILE.",
        name=keyword,
        choices=", ".join(name.strip("[]") for name in _KEYWORDS.values()),
    )
