"""How each corpus cuts each construction, as counted in its training text."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from cijie.core.arrays import Ints
from cijie.core.criteria import ALL, resolve
from cijie.core.evidence.constructions import Construction, choose_constructions, shipped_inventory
from cijie.core.evidence.cut_text import CutText
from cijie.core.evidence.matching import NO_READING, PatternMatches

SHIPPED_COUNTS = Path(__file__).with_name("atlas.jsonl")
FEWEST_TO_SAY = 5
MOST_STRINGS = 5  # for each reading
OTHER = "other"  # in place of a reading: the match lies in a longer word, or across words
_LONGEST_STRING = 16  # counts may be shipped, but not a corpus's sentences


@dataclass(frozen=True)
class Cell:
    """One construction in one corpus. Readings and their strings come commonest first.

    Of `held_out` occurrences in the test set, the model cuts `agreed` as the gold does.
    """

    readings: Mapping[str, int] = field(default_factory=dict)
    strings: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    held_out: int = 0
    agreed: int = 0

    @property
    def total(self) -> int:
        return sum(self.readings.values())

    @property
    def usual(self) -> str | None:
        """The commonest reading, unless there are too few to say."""
        return next(iter(self.readings)) if self.total >= FEWEST_TO_SAY else None

    @property
    def agreement(self) -> float | None:
        return self.agreed / self.held_out if self.held_out >= FEWEST_TO_SAY else None

    def share(self, reading: str) -> float:
        return self.readings.get(reading, 0) / (self.total or 1)


@dataclass(frozen=True)
class Atlas:
    """`model` names the one whose agreement was measured. `characters` is each corpus's size."""

    constructions: Sequence[Construction]
    characters: Mapping[str, int]
    cells: Mapping[str, Mapping[str, Cell]]
    model: str | None

    @property
    def criteria(self) -> list[str]:
        return list(self.characters)

    def narrowed(self, names: Iterable[str], criteria: str | Iterable[str] = ALL) -> "Atlas":
        """To some criteria, and to the constructions and groups with these names, if any."""
        chosen = choose_constructions(self.constructions, names)
        sizes = {name: self.characters[name] for name in resolve(criteria, self.criteria)}
        return replace(self, constructions=chosen, characters=sizes)

    def cell(self, construction: str, criterion: str) -> Cell:
        return self.cells.get(construction, {}).get(criterion, Cell())

    def save(self, path: Path) -> None:
        """A cell a line, so that a change of the counts can be read as a diff."""
        head = {"model": self.model, "characters": self.characters}
        cells = (
            {"construction": name, "criterion": criterion, **asdict(cell)}
            for name, row in self.cells.items()
            for criterion, cell in row.items()
        )
        lines = (json.dumps(line, ensure_ascii=False) + "\n" for line in (head, *cells))
        path.write_bytes("".join(lines).encode())


@cache
def shipped_atlas() -> Atlas:
    head, *lines = map(json.loads, SHIPPED_COUNTS.read_bytes().splitlines())
    cells: dict[str, dict[str, Any]] = {}
    for line in lines:
        name, criterion = line.pop("construction"), line.pop("criterion")
        cells.setdefault(name, {})[criterion] = Cell(**line)
    constructions = list(shipped_inventory().constructions.values())
    return Atlas(constructions, head["characters"], cells, head["model"])


def count_cell(construction: Construction, text: CutText) -> Cell:
    matches = construction.find(text.folded)
    places = places_by_reading(construction, matches, text)
    places.pop(OTHER, None)
    return cell_of(places, text)


def places_by_reading(
    construction: Construction, matches: PatternMatches, text: CutText
) -> dict[str, Ints]:
    """The matches, widened to whole words. The commonest reading is first, and `OTHER` is last."""
    codes, spans = matches.readings(text.cuts), matches.word_spans(text.cuts)
    order = np.argsort(codes, kind="stable")
    found, firsts = np.unique(codes[order], return_index=True)
    groups = dict(zip(found.tolist(), np.split(spans[order], firsts[1:]), strict=False))
    return {
        OTHER if code == NO_READING else construction.reading(code): groups[code]
        for code in sorted(groups, key=lambda code: (code == NO_READING, -len(groups[code])))
    }


def cell_of(places: Mapping[str, Ints], text: CutText) -> Cell:
    strings = {
        reading: text.commonest(spans[spans[:, 1] - spans[:, 0] <= _LONGEST_STRING], MOST_STRINGS)
        for reading, spans in places.items()
    }
    return Cell({reading: len(spans) for reading, spans in places.items()}, strings)


def count_agreement(construction: Construction, gold: CutText, cut: CutText) -> tuple[int, int]:
    """How often the gold has the construction, and how often another cut of it reads the same."""
    matches = construction.find(gold.folded)
    codes = matches.readings(gold.cuts)
    is_seen = codes != NO_READING
    return int(is_seen.sum()), int((is_seen & (codes == matches.readings(cut.cuts))).sum())
