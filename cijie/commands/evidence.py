"""`cijie evidence`: how each corpus cuts a string or a pattern."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from cijie.api.evidence import evidence
from cijie.commands import options
from cijie.core.criteria import ALL
from cijie.core.evidence.atlas_tables import answer_notes, listed
from cijie.core.evidence.search import Answer
from cijie.core.translation import ENGLISH

_ROW = "{:<8} {:>9} {:>9} {:>9}"


def command(
    query: Annotated[
        str,
        typer.Argument(help="A string, or a pattern such as AABB, ?们 or {number}{classifier}."),
    ],
    corpus: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Search these corpora, in place of the installed ones."),
    ] = None,
    criterion: options.CriterionOption = None,
    gold: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A segmented file too. Repeatable.")
    ] = None,
    project: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="An annotation project's gold too. Repeatable."),
    ] = None,
    lines: Annotated[
        int, typer.Option(metavar="N", min=0, help="Concordance lines for each reading.")
    ] = 2,
    as_json: options.JsonOption = False,
) -> None:
    """Ask how each corpus's training text cuts a string or a pattern.

    Without the corpora, the shipped counts answer what they can.

    Example: cijie evidence 两个
    """
    criteria = options.criteria_of(criterion, ALL)
    answer = evidence(
        query, corpus, criteria=criteria, gold=gold or (), projects=project or (), lines=lines
    )
    print(
        json.dumps(answer.as_json(), ensure_ascii=False) if as_json else "\n".join(_lines(answer))
    )


def _lines(answer: Answer) -> Iterator[str]:
    yield _ROW.format("Corpus", "One word", "Inside", "Cut")
    for name, found in answer.criteria.items():
        counts = (found.whole, found.inside, found.cut)
        yield _ROW.format(name, *("?" if count is None else f"{count:,}" for count in counts))
        for reading, count in found.readings.items():
            strings = found.strings[reading]
            yield f"  {reading} {count:,}" + (
                f": {listed(strings)}" if strings.keys() - {reading, answer.query.source} else ""
            )
            for line in (line for line in found.lines if line.reading == reading):
                yield f"  {line.number:>8}  {line.left} 【{line.match}】 {line.right}".rstrip()
    yield ""
    yield from answer_notes(answer, ENGLISH)
    for construction in answer.query.related:
        yield f"See also {construction.title()}: cijie atlas {construction.name}"
