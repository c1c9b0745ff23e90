"""The atlas and searches as tables. The page, the terminal and each export say the same things."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import NamedTuple

from cijie.core.evidence.atlas import FEWEST_TO_SAY, OTHER, Atlas, Cell
from cijie.core.evidence.constructions import Construction
from cijie.core.evidence.search import Answer
from cijie.core.translation import Translator

_SECOND_READING_SHARE = 0.25

Table = tuple[list[str], list[list[object]]]


class CellText(NamedTuple):
    """A cell in a few words. One with too few to say has no readings."""

    readings: dict[str, str]  # the usual one, and any that is nearly as common, with their shares
    size: str
    example: str
    agreement: str


def describe_cell(cell: Cell, t: Translator) -> CellText:
    count = f"n = {cell.total:,}"
    if cell.usual is None:
        return CellText({}, count, t("too few to say"), "")
    readings = {
        reading: percent(cell.share(reading))
        for reading in cell.readings
        if reading == cell.usual or cell.share(reading) >= _SECOND_READING_SHARE
    }
    agreement = "" if cell.agreement is None else t("model {share}", share=percent(cell.agreement))
    return CellText(readings, count, next(iter(cell.strings[cell.usual]), ""), agreement)


def percent(share: float) -> str:
    """Never rounded to all or to none, since a single exception matters."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def describe_precision(construction: Construction, t: Translator) -> str:
    if construction.checked is None:
        return t("The pattern's matches have not been checked.")
    right, read = construction.checked
    return t(
        "Of {read} random matches, {right} are this construction (model-labelled).",
        read=read,
        right=right,
    )


def atlas_notes(atlas: Atlas, t: Translator) -> list[str]:
    notes = [
        t(
            "Counted in each corpus's training text. A cell gives the usual cut with its share, "
            "the number of occurrences and the commonest string. A bar is a cut. Fewer than "
            "{fewest} occurrences are too few to say.",
            fewest=FEWEST_TO_SAY,
        )
    ]
    if atlas.model:
        notes.append(
            t(
                "“Model” is how often {model} cuts the construction as the corpus's test set does, "
                "where that has {fewest} or more.",
                model=atlas.model,
                fewest=FEWEST_TO_SAY,
            )
        )
    sizes = ", ".join(f"{name} {size:,}" for name, size in atlas.characters.items())
    return [*notes, t("Characters counted: {sizes}.", sizes=sizes)]


def atlas_json(atlas: Atlas) -> dict[str, object]:
    def entry(construction: Construction) -> dict[str, object]:
        cells = {name: atlas.cell(construction.name, name) for name in atlas.criteria}
        right, read = construction.checked or (None, None)
        return {
            "name": construction.name,
            "title": construction.title(),
            "group": construction.group,
            "pattern": construction.pattern.source,
            "example": construction.example,
            "precision": {"right": right, "sample": read, "labels": "model-labelled"}
            if read
            else None,
            "criteria": {
                name: {"total": cell.total, "usual": cell.usual, "too_few": cell.usual is None}
                | asdict(cell)
                | {"agreement": cell.agreement}
                for name, cell in cells.items()
            },
        }

    constructions = list(map(entry, atlas.constructions))
    return {"model": atlas.model, "characters": atlas.characters, "constructions": constructions}


def atlas_table(atlas: Atlas, language: str = "en") -> Table:
    """A row for each reading of each cell, and one for a cell that has none."""
    header = ["construction", "title", "criterion", "reading", "count", "total", "too_few"]
    header += ["strings", "model", "held_out", "model_agrees", "precision"]
    rows: list[list[object]] = []
    for construction in atlas.constructions:
        precision = "{} of {}".format(*construction.checked) if construction.checked else None
        for name in atlas.criteria:
            cell = atlas.cell(construction.name, name)
            names = [construction.name, construction.title(language), name]
            model = [atlas.model, cell.held_out, cell.agreed] if atlas.model else [None] * 3
            for reading, count in (cell.readings or {"": 0}).items():
                counts = [reading, count, cell.total, cell.usual is None]
                rows.append(
                    [*names, *counts, listed(cell.strings.get(reading, {})), *model, precision]
                )
    return header, rows


def answer_table(answer: Answer) -> Table:
    """A row for each corpus's reading, and one for a corpus that has none."""
    header = ["criterion", "basis", "whole", "inside", "cut", "reading", "count", "strings"]
    return header, [
        [
            *(name, found.basis.value, found.whole, found.inside, found.cut, reading, count),
            listed(found.strings.get(reading, {})),
        ]
        for name, found in answer.criteria.items()
        for reading, count in (found.readings or {"": 0}).items()
    ]


def lines_table(answer: Answer) -> Table:
    header = ["criterion", "line", "reading", "left", "match", "right"]
    return header, [
        [name, *line] for name, found in answer.criteria.items() for line in found.lines
    ]


def answer_notes(answer: Answer, t: Translator) -> Iterator[str]:
    bases = {name: found.basis for name, found in answer.criteria.items()}
    for basis in dict.fromkeys(bases.values()):
        names = [name for name in bases if bases[name] is basis]
        yield (f"{', '.join(names)}: " if len(names) < len(bases) else "") + basis.describe(t)
    if any(OTHER in found.readings for found in answer.criteria.values()):
        yield t("“Other” matches lie in a longer word, or across words.")
    if answer.query.may_mean_a_cut:
        yield t("In a search, a bar means “or”. To see how a string is cut, write it without one.")


def listed(strings: Mapping[str, int]) -> str:
    return "; ".join(f"{string} {count:,}" for string, count in strings.items())
