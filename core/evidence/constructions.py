"""Constructions: named patterns in a data file, and how a row cuts them."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cijie.core.arrays import Symbols, code_points
from cijie.core.cores import give_way
from cijie.core.errors import CijieError
from cijie.core.evidence.cut_text import BAR
from cijie.core.evidence.matching import PatternMatches, span_keys
from cijie.core.evidence.patterns import BUILT_IN_CLASSES, JOINT, Pattern, parse_pattern
from cijie.core.evidence.steps import Step, Strings, is_among
from cijie.core.text.folding import fold
from cijie.core.text.printable import printable

SHIPPED_CONSTRUCTIONS = Path(__file__).with_name("constructions.toml")
COMMON_WORDS = Path(__file__).with_name("common_words.txt")
CUT_SOMEWHERE = f"…{BAR}…"


@dataclass(frozen=True)
class Construction:
    """The fields are those of an entry of constructions.toml, which explains them."""

    name: str
    pattern: Pattern
    shape: str
    titles: Mapping[str, str] = field(default_factory=dict)
    group: str = ""
    example: str = ""
    only: Pattern | None = None
    unless: Pattern | None = None
    checked: tuple[int, int] | None = None

    def title(self, language: str = "en") -> str:
        return self.titles.get(language, self.name)

    def find(self, folded: Symbols) -> PatternMatches:
        give_way()
        matches = self.pattern.find(folded)
        for sieve, is_wanted in ((self.only, True), (self.unless, False)):
            if sieve and len(matches):
                others = span_keys(sieve.find(folded).edges)
                matches = matches.select(is_among(others, span_keys(matches.edges)) == is_wanted)
        return matches

    def reading(self, code: int) -> str:
        """What a code of `PatternMatches.readings` is called: 数量 or 数|量."""
        parts = self.shape.split(JOINT)
        if len(parts) == 1 and code:
            return CUT_SOMEWHERE
        return "".join(part + BAR * (code >> joint & 1) for joint, part in enumerate(parts))


class Inventory(NamedTuple):
    """What a data file holds: the lists that patterns may name, and the constructions."""

    classes: Mapping[str, Step]
    constructions: Mapping[str, Construction]


@cache
def shipped_inventory() -> Inventory:
    words = Strings(COMMON_WORDS.read_text(encoding="utf-8").split())
    return _read(SHIPPED_CONSTRUCTIONS, {**BUILT_IN_CLASSES, "word": words})


def read_inventory(path: Path) -> Inventory:
    """A user's own constructions, which may name the shipped lists."""
    return _read(path, shipped_inventory().classes)


def choose_constructions(known: Sequence[Construction], names: Iterable[str]) -> list[Construction]:
    """Those with these names or in these groups. With no name, all."""
    wanted = {name.strip().casefold() for name in names}
    spellings = [{one.name.casefold(), one.group.casefold()} for one in known]
    if unknown := wanted.difference(*spellings):
        groups = dict.fromkeys(one.group for one in known)
        raise CijieError(
            "Unknown construction {name!r}. `cijie atlas` lists them. The groups are {choices}.",
            name=min(unknown),
            choices=", ".join(groups),
        )
    return [one for one, its in zip(known, spellings, strict=True) if not wanted or wanted & its]


def find_constructions(text: str) -> list[tuple[Construction, PatternMatches]]:
    """The shipped constructions that may occur in a text of any number of lines."""
    folded = code_points(fold(text))
    found = ((one, one.find(folded)) for one in shipped_inventory().constructions.values())
    return [(construction, matches) for construction, matches in found if len(matches)]


def _read(path: Path, known: Mapping[str, Step]) -> Inventory:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise CijieError("{file} is not TOML in UTF-8: {cause}.", file=path, cause=error) from None
    classes, constructions = dict(known), {}
    for name, entry in sorted(tables.items(), key=lambda table: table[0] != "lists"):
        try:
            if not isinstance(entry, dict):
                raise CijieError("Begin each construction with its name in square brackets.")
            if name == "lists":
                classes |= {key: Strings(fold(_text(entry, key)).split()) for key in entry}
            else:
                constructions[name] = _construction(name, entry, classes)
        except CijieError as error:
            raise CijieError(
                "{file}, [{name}]: {cause}", file=path, name=name, cause=error
            ) from None
    if not constructions:
        raise CijieError("{file} has no construction.", file=path)
    return Inventory(classes, constructions)


_KEYS: Sequence[str] = (
    "pattern", "only", "except", "shape", "title", "title-zh", "group", "example", "checked",
)  # fmt: skip


def _construction(name: str, entry: dict[str, Any], classes: Mapping[str, Step]) -> Construction:
    def parsed(key: str) -> Pattern:
        return parse_pattern(_text(entry, key), classes, joints_only=True)

    if unknown := entry.keys() - _KEYS:
        raise CijieError(
            "Unknown key {name!r}. Choose from {choices}.",
            name=min(unknown),
            choices=", ".join(_KEYS),
        )
    pattern = parsed("pattern")
    shape, joints = _text(entry, "shape", pattern.shape), len(pattern.parts) - 1
    if shape.count(JOINT) not in (joints, joints or 1):
        raise CijieError("Its shape needs {count} of the sign +.", count=joints)
    title = _text(entry, "title", name)
    right, _, read = _text(entry, "checked", "-").partition(" of ")
    return Construction(
        name,
        pattern,
        shape,
        titles={"en": title, "zh": _text(entry, "title-zh", title)},
        group=_text(entry, "group", "own"),
        example=_text(entry, "example") if "example" in entry else "",
        only=parsed("only") if "only" in entry else None,
        unless=parsed("except") if "except" in entry else None,
        checked=(int(right), int(read)) if right.isdecimal() and read.isdecimal() else None,
    )


def _text(entry: dict[str, Any], key: str, default: str = "") -> str:
    value = entry.get(key, default)
    if not isinstance(value, str) or not value.strip():
        raise CijieError("Give {key} as a text in quotation marks.", key=key)
    return printable(value)
