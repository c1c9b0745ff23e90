"""The names of the criteria. A model's manifest says which of them, or which others, it has."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from cijie.core.errors import CijieError

BUILT_IN = ("AS", "CITYU", "CNC", "CTB6", "MSRA", "PKU", "SXU", "UD", "WTB", "ZX")
OPEN = ("CFL", "GSD", "HK", "HKCANCOR", "KYOTO")  # openly licensed, and rows of the model `open`
UNC = "UNC"
ALL = "all"


def label(criterion: str) -> str:
    """The name as printed: the unknown criterion is no standard, so it keeps its brackets."""
    return f"[{UNC}]" if criterion == UNC else criterion


def resolve(names: str | Iterable[str], available: Sequence[str]) -> tuple[str, ...]:
    """The criteria that `names` mean, in any letter case; `all` stands for every one."""
    spellings = _spellings(tuple(available))
    found: list[str] = []
    for name in [names] if isinstance(names, str) else names:
        key = name.strip().casefold()
        if key != ALL and key not in spellings:
            raise _unknown_criterion(name, available)
        found.extend(available if key == ALL else [spellings[key]])
    return tuple(dict.fromkeys(found))


def resolve_one(name: str, available: Sequence[str]) -> str:
    criterion, *others = resolve(name, available)
    if others:
        raise CijieError("Name one criterion, from {choices}.", choices=", ".join(available))
    return criterion


def unknown(names: Iterable[str], available: Sequence[str]) -> list[str]:
    """The names that `resolve` would refuse."""
    known = {ALL, *_spellings(tuple(available))}
    return [name for name in names if name.strip().casefold() not in known]


def _unknown_criterion(name: str, available: Sequence[str]) -> CijieError:
    choices = ", ".join(available)
    if name.strip().upper() in OPEN:
        return CijieError(
            "Unknown criterion {name!r}: it is a row of the model open (--model). This one "
            "has {choices}.",
            name=name,
            choices=choices,
        )
    return CijieError(
        "Unknown criterion {name!r}. Choose from {choices}.", name=name, choices=choices
    )


@lru_cache
def _spellings(available: tuple[str, ...]) -> dict[str, str]:
    return {form.casefold(): name for name in available for form in (name, label(name))}
