"""`cijie corpora`: fetch or import corpora, and count what is in them."""

import json
import sys
import textwrap
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from cijie.commands.options import EncodingOption, InputFormatOption, JsonOption
from cijie.commands.progress import progress_bar
from cijie.core.errors import CijieError
from cijie.trainer.data.corpora import Corpus, find_corpora
from cijie.trainer.sources.catalogue import SOURCES, Original, Source, choose_sources
from cijie.trainer.sources.conversion import Files, convert, known_corpora, open_files, own_corpus
from cijie.trainer.sources.download import fetch_source
from cijie.trainer.sources.statistics import statistics

command = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Download, import and count corpora.\n\nExample: cijie corpora download --out corpora",
)

Out = Annotated[
    Path,
    typer.Option(
        "--out", "-o", metavar="DIR", help="The folder that gets a folder for each corpus."
    ),
]

_ROW = "{:<8} {:<5} {:>10} {:>9} {:>10} {:>6} {:>8} {:>6} {:>7}"


@command.command()
def sources() -> None:
    """List the public sources, their corpora and their terms.

    Example: cijie corpora sources
    """
    print("\n".join(map(_describe, SOURCES)), end="")


@command.command("download")
def download_sources(
    out: Out,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="By default, those of the ten criteria."),
    ] = None,
    accept_terms: Annotated[
        bool, typer.Option("--accept-terms", help="Accept the terms without being asked.")
    ] = False,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="Fetch URL/SOURCE.zip instead.")
    ] = None,
) -> None:
    """Show the terms, then download and convert. Run it again to resume.

    Example: cijie corpora download sighan2005 --out corpora
    """
    chosen = choose_sources(names or ())
    print("\n".join(map(_describe, chosen)), file=sys.stderr)
    if not accept_terms and not (
        sys.stdin.isatty() and typer.confirm("Do you accept these terms?", err=True)
    ):
        raise CijieError("Nothing was downloaded. To accept the terms, give --accept-terms.")
    for source in chosen:
        if missing := _not_yet_in(out, source.corpora):
            with open_files(_fetch(source, mirror)) as files:
                _convert(missing, files, out)
    _print_table(Corpus(out / original.name) for source in chosen for original in source.corpora)


@command.command("import")
def import_(
    place: Annotated[Path, typer.Argument(help="A folder or a ZIP archive.")],
    out: Out,
    name: Annotated[
        str | None,
        typer.Option(help="Import a corpus of your own, from files named train, dev and test."),
    ] = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Convert corpora that you already have.

    Example: cijie corpora import icwb2-data.zip --out corpora
    """
    if input_format and not name:
        raise CijieError("--input-format is for a corpus of your own. Give --name too.")
    with open_files(place) as files:
        if name:
            found = [own_corpus(files, place, name, input_format)]
        else:
            found = known_corpora(files, place)
        _convert(_not_yet_in(out, found), files, out, encoding)
    _print_table(Corpus(out / original.name) for original in found)


@command.command()
def stats(
    folder: Annotated[Path, typer.Argument(help="A folder of corpora, or one corpus.")],
    as_json: JsonOption = False,
) -> None:
    """Print the statistics of Chou et al.'s Table 7.

    Example: cijie corpora stats corpora
    """
    corpora = find_corpora(folder)
    if as_json:
        rows = [asdict(row) for corpus in corpora for row in statistics(corpus)]
        print(json.dumps(rows, ensure_ascii=False))
    else:
        _print_table(corpora)


def _describe(source: Source) -> str:
    corpora = ", ".join(original.name for original in source.corpora)
    terms = textwrap.fill(source.terms, 88, initial_indent="  ", subsequent_indent="  ")
    return f"{source.name}: {corpora}\n  {source.url}\n{terms}\n"


def _not_yet_in(out: Path, originals: Iterable[Original]) -> list[Original]:
    missing = []
    for original in originals:
        if (out / original.name).exists():
            print(f"Keeping {out / original.name}. Delete it to convert it anew.", file=sys.stderr)
        else:
            missing.append(original)
    return missing


def _fetch(source: Source, mirror: str | None) -> Path:
    with ExitStack() as shown:
        # The bar waits for the first bytes, which say whether the size is known.
        bar = cache(lambda total: shown.enter_context(progress_bar(source.archive, total or None)))
        return fetch_source(source, mirror, lambda done, total: bar(total)(done))


def _convert(
    originals: Iterable[Original], files: Files, out: Path, encoding: str | None = None
) -> None:
    for original in originals:
        print(f"Converting {original.name}", file=sys.stderr)
        convert(original, files, Corpus(out / original.name), encoding)


def _print_table(corpora: Iterable[Corpus]) -> None:
    print(_ROW.format("Corpus", "Split", "#C", "#S", "#W", "#UC", "#UW", "OOV%", "Avg.SL"))
    for row in (row for corpus in corpora for row in statistics(corpus)):
        sizes = (row.characters, row.sentences, row.words, row.unique_characters, row.unique_words)
        oov = "n/a" if row.oov_rate is None else f"{row.oov_rate * 100:.2f}"
        length = "n/a" if row.mean_sentence_length is None else f"{row.mean_sentence_length:.2f}"
        print(_ROW.format(row.corpus, row.split, *(f"{size:,}" for size in sizes), oov, length))
