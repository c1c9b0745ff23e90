"""`cijie atlas`: how each corpus cuts each construction."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from cijie.commands import options
from cijie.commands.progress import progress_bar
from cijie.core.criteria import ALL
from cijie.core.errors import CijieError
from cijie.core.evidence.atlas import Atlas, shipped_atlas
from cijie.core.evidence.atlas_export import AtlasOutput, export_atlas
from cijie.core.evidence.atlas_tables import atlas_notes, describe_cell, describe_precision
from cijie.core.evidence.constructions import choose_constructions, read_inventory
from cijie.core.formats.destinations import check_destination, open_destination, unwritable_suffix
from cijie.core.formats.paths import DASH
from cijie.core.translation import ENGLISH


def command(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]...", help="Constructions or groups. By default, all."),
    ] = None,
    criterion: options.CriterionOption = None,
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="FILE", help="Its suffix gives the format.")
    ] = DASH,
    output: Annotated[AtlasOutput | None, typer.Option("--format", case_sensitive=False)] = None,
    as_json: options.JsonOption = False,
    corpus: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Count in these corpora, in place of the shipped counts."),
    ] = None,
    constructions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Count your own constructions.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option("--model", "-m", metavar="NAME|DIR", help="Measure it on the test sets."),
    ] = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Replace the shipped counts. The model is lstm.")
    ] = False,
) -> None:
    """Show how each corpus cuts each construction, as counted in its training text.

    Example: cijie atlas plural-men reduplication names --out table.tex
    """
    if as_json and _output_for(out) not in (None, AtlasOutput.JSON):
        raise CijieError("Give --json or --out, not both. A file named .json holds the same.")
    output = AtlasOutput.JSON if as_json else output or _output_for(out)
    options.check_showable(out, output)
    check_destination(out, [constructions] if constructions else [])
    names, criteria = names or [], options.criteria_of(criterion, ALL)
    if rebuild and (names or criterion or constructions or not corpus):
        raise CijieError(
            "--rebuild counts the whole atlas. Give it --corpus, and nothing to choose."
        )
    if corpus or constructions or model:
        atlas = _count(names, criteria, corpus, constructions, model, rebuild, out)
    else:
        atlas = shipped_atlas().narrowed(names, criteria)
    text = "".join(f"{line}\n" for line in _lines(atlas)) if output is None else ""
    with open_destination(out) as file:
        file.write(export_atlas(output, atlas) if output else text.encode())


def _output_for(out: Path) -> AtlasOutput | None:
    """None stands for plain text."""
    suffix = out.suffix.lower().removeprefix(".")
    if suffix not in ("", "txt", *AtlasOutput):
        raise unwritable_suffix(out.suffix, (f".{name}" for name in ("txt", *AtlasOutput)))
    return next((output for output in AtlasOutput if output == suffix), None)


def _count(
    names: list[str],
    criteria: list[str],
    folder: Path | None,
    file: Path | None,
    model: str | None,
    rebuild: bool,
    out: Path,
) -> Atlas:
    from cijie.trainer.atlas import count_atlas, rebuild_shipped_atlas
    from cijie.trainer.data.corpora import corpus_files
    from cijie.trainer.data.index import chosen_corpora

    known = list(read_inventory(file).constructions.values()) if file else None
    chosen = choose_constructions(known or shipped_atlas().constructions, names)
    corpora = chosen_corpora(folder, criteria)
    check_destination(out, corpus_files([folder] if folder else [one.folder for one in corpora]))
    engine = None
    if model or rebuild:
        check_destination(out, options.engine_files(model := model or "lstm"))
        engine = options.open_engine(model)
    with progress_bar("Counting", len(corpora)) as advance:
        if rebuild:
            return rebuild_shipped_atlas(corpora, engine, lambda done, _: advance(done))
        return count_atlas(chosen, corpora, engine, lambda done, _: advance(done))


def _lines(atlas: Atlas) -> Iterator[str]:
    for construction in atlas.constructions:
        yield f"{construction.title()}  [{construction.name}]  {construction.pattern.source}"
        for name in atlas.criteria:
            readings, *rest = describe_cell(atlas.cell(construction.name, name), ENGLISH)
            shares = ", ".join(f"{reading} {share}" for reading, share in readings.items())
            yield f"  {name:<6} " + "  ".join(filter(None, [shares, *rest]))
        yield f"  {describe_precision(construction, ENGLISH)}\n"
    yield from atlas_notes(atlas, ENGLISH)
