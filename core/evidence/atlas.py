"""How each corpus cuts each construction, as counted in its training text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from cijie.core.evidence.constructions import Construction, shipped_inventory
from cijie.core.evidence.cut_text import CutText
from cijie.core.evidence.matching import NO_READING

SHIPPED_COUNTS = Path(__file__).with_name("atlas.jsonl")
FEWEST_TO_SAY = 5
_STRINGS_A_READING = 5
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
    codes, spans = matches.readings(text.cuts), matches.word_spans(text.cuts)
    is_short = spans[:, 1] - spans[:, 0] <= _LONGEST_STRING
    found, counts = np.unique(codes[codes != NO_READING], return_counts=True)
    readings, strings = {}, {}
    for row in np.argsort(-counts, kind="stable"):
        label = construction.reading(int(found[row]))
        readings[label] = int(counts[row])
        strings[label] = text.commonest(spans[is_short & (codes == found[row])], _STRINGS_A_READING)
    return Cell(readings, strings)


def count_agreement(construction: Construction, gold: CutText, cut: CutText) -> tuple[int, int]:
    """How often the gold has the construction, and how often another cut of it reads the same."""
    matches = construction.find(gold.folded)
    codes = matches.readings(gold.cuts)
    is_seen = codes != NO_READING
    return int(is_seen.sum()), int((is_seen & (codes == matches.readings(cut.cuts))).sum())
