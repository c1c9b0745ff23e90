"""`cijie dict`: the stored dictionaries, which are the same as in the app."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cijie.commands import options
from cijie.commands.dict_output import (
    announce,
    describe,
    print_effect,
    print_entry,
    print_report,
    print_row,
)
from cijie.commands.dict_preview import SampleCriterionOption, SampleOption, describe_changes
from cijie.commands.inputs import read_records
from cijie.core.criteria import UNC, resolve
from cijie.core.dictionary.columns import parse_criteria
from cijie.core.dictionary.entry import Kind, kind_of, make_entry
from cijie.core.dictionary.lines import DictionaryFormat
from cijie.core.dictionary.reading import ImportOptions, read_dictionary_file
from cijie.core.dictionary.report import EntriesRead, read_entries
from cijie.core.dictionary.writing import ExportFormat, export_entries, format_for
from cijie.core.errors import CijieError
from cijie.core.formats.destinations import check_destination, open_destination
from cijie.core.formats.paths import file_name
from cijie.core.formats.records import ReadOptions
from cijie.core.steering.effects import measure_effect
from cijie.own_criteria import known_criteria
from cijie.workbench import dictionaries, entries
from cijie.workbench.dictionaries import named
from cijie.workbench.workspace import open_workspace

command = typer.Typer(
    no_args_is_help=True,
    help="""Keep dictionaries. They are the same as in the app.

    \b
    Example:
      cijie dict import terms terms.xlsx
      cijie dict add terms 青霜釉 --kind force
      cijie segment --use terms text.txt
    """,
)

Name = Annotated[str, typer.Argument(help="A dictionary's name.")]
NewName = Annotated[str, typer.Argument(help="A name that no dictionary has.")]
Words = Annotated[list[str], typer.Argument(help="Entries. A bar makes a split: '好|吃'.")]
File = Annotated[Path, typer.Argument(help="A word list, a table, or another tool's dictionary.")]
KindOption = Annotated[
    Kind, typer.Option("--kind", case_sensitive=False, help="The kind of entries that state none.")
]
FormatOption = Annotated[
    DictionaryFormat | None,
    typer.Option("--input-format", case_sensitive=False, help="Detected if left out."),
]
Limit = Annotated[int, typer.Option(min=0, max=10**9, help="The most lines to print; 0 for all.")]


@command.command("list")
def list_all() -> None:
    """Print each dictionary's name, size, and whether the app uses it."""
    with open_workspace() as workspace:
        for stored in dictionaries.listed(workspace):
            print_row(stored.name, stored.size, "on" if stored.active else "off")


@command.command()
def create(name: NewName) -> None:
    """Make an empty dictionary."""
    with open_workspace() as workspace:
        announce(dictionaries.create(workspace, name))


@command.command()
def rename(name: Name, new_name: NewName) -> None:
    """Rename a dictionary."""
    with open_workspace() as workspace:
        announce(dictionaries.rename(workspace, named(workspace, name), new_name))


@command.command()
def copy(name: Name, new_name: NewName) -> None:
    """Copy a dictionary. The copy starts switched off."""
    with open_workspace() as workspace:
        announce(dictionaries.copy(workspace, named(workspace, name).id, new_name))


@command.command()
def delete(name: Name) -> None:
    """Delete a dictionary. It can be undone."""
    with open_workspace() as workspace:
        announce(dictionaries.delete(workspace, named(workspace, name)))


@command.command()
def on(name: Name) -> None:
    """Have the app use a dictionary."""
    with open_workspace() as workspace:
        announce(dictionaries.switch(workspace, named(workspace, name).id, on=True))


@command.command()
def off(name: Name) -> None:
    """Have the app leave a dictionary out."""
    with open_workspace() as workspace:
        announce(dictionaries.switch(workspace, named(workspace, name).id, on=False))


@command.command()
def add(
    name: Name,
    words: Words,
    kind: KindOption = Kind.SUGGEST,
    criterion: options.CriterionOption = None,
    note: Annotated[str, typer.Option(help="A note on each entry.")] = "",
) -> None:
    """Add entries, in place of any for the same string. The dictionary is made if need be."""
    scope = parse_criteria(",".join(criterion), known_criteria()) if criterion else ()
    new = [make_entry(word, kind_of(word, kind), scope, note) for word in words]
    with open_workspace() as workspace:
        for change in entries.add(workspace, name, new):
            announce(change)


@command.command()
def remove(name: Name, words: Words) -> None:
    """Remove every entry for these strings."""
    with open_workspace() as workspace:
        target = named(workspace, name)
        found = {word: entries.for_word(workspace, target.id, word) for word in words}
        if missing := [word for word in words if not found[word]]:
            raise CijieError(
                "{name} has no entry {word!r}, so nothing was removed. See cijie dict show.",
                name=target.name,
                word=missing[0],
            )
        announce(entries.remove(workspace, target.id, [e for word in words for e in found[word]]))


@command.command()
def show(
    name: Name,
    search: Annotated[str, typer.Argument(help="A part of a word or a note.")] = "",
    limit: Limit = 0,
) -> None:
    """Print entries, newest first: word, kind, criteria, note, frequency and tag."""
    with open_workspace() as workspace:
        for _, entry in entries.search(
            workspace, named(workspace, name).id, search, limit=limit or None
        ).entries:
            print_entry(entry)


@command.command("import")
def import_file(
    name: Name,
    file: File,
    kind: KindOption = Kind.SUGGEST,
    form: FormatOption = None,
    encoding: options.EncodingOption = None,
    sheet: options.SheetOption = None,
    column: options.ColumnOption = None,
    header_row: options.HeaderRowOption = None,
    limit: Limit = 20,
    sample: SampleOption = None,
    sample_criterion: SampleCriterionOption = UNC,
) -> None:
    """Add a file's entries as one change, and report on its lines. Bad lines are left out."""
    reading = _read(
        file, ImportOptions(kind, known_criteria(), form, encoding, sheet, column, header_row)
    )
    changes = describe_changes(reading.entries, sample, sample_criterion)
    source = Path(file_name(file)).name
    with open_workspace() as workspace:
        change, already_present = entries.import_entries(workspace, name, reading.entries, source)
    report = reading.report(already_present)
    print_report(file, report, limit)
    sys.stderr.write(changes)
    announce(change)
    raise typer.Exit(bool(report.rejected and not reading.entries))


@command.command()
def check(
    file: File,
    kind: KindOption = Kind.SUGGEST,
    form: FormatOption = None,
    encoding: options.EncodingOption = None,
    sheet: options.SheetOption = None,
    column: options.ColumnOption = None,
    header_row: options.HeaderRowOption = None,
    limit: Limit = 0,
    sample: SampleOption = None,
    sample_criterion: SampleCriterionOption = UNC,
) -> None:
    """Preview an import: print the entries and the report, and store nothing."""
    reading = _read(
        file, ImportOptions(kind, known_criteria(), form, encoding, sheet, column, header_row)
    )
    changes = describe_changes(reading.entries, sample, sample_criterion)
    for entry in reading.entries[: limit or None]:
        print_entry(entry)
    report = reading.report()
    print_report(file, report, limit)
    sys.stderr.write(changes)
    raise typer.Exit(bool(report.rejected))


@command.command()
def export(
    name: Name,
    file: Annotated[Path, typer.Argument(help="The file to write, or - for standard output.")],
    form: Annotated[
        ExportFormat | None,
        typer.Option("--format", case_sensitive=False, help="Follows the file's suffix."),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace FILE.")] = False,
) -> None:
    """Write a dictionary to a file, and say what the format cannot hold."""
    check_destination(file, overwrite=overwrite)
    with open_workspace() as workspace:
        held = entries.listed(workspace, named(workspace, name).id)
    exported = export_entries(held, DictionaryFormat(form) if form else format_for(file.name))
    with open_destination(file) as stream:
        stream.write(exported.data)
    print(f"Entries written: {exported.written:,}.", *exported.losses, sep="\n", file=sys.stderr)


@command.command()
def history(
    name: Annotated[str | None, typer.Argument(help="By default, every dictionary.")] = None,
    limit: Limit = 20,
) -> None:
    """Print changes, newest first, with the numbers that undo takes."""
    with open_workspace() as workspace:
        for change in dictionaries.history(
            workspace, named(workspace, name).id if name else None, limit or None
        ):
            made_at = f"{change.made_at.astimezone():%Y-%m-%d %H:%M}"
            state = "undone" if change.undone else ""
            print_row(
                change.id, made_at, change.dictionary, describe(change), state, change.made_by
            )


@command.command()
def undo(
    number: Annotated[
        int | None, typer.Argument(min=1, max=2**31 - 1, help="By default, the latest in force.")
    ] = None,
) -> None:
    """Undo a change. Undoing an undo redoes."""
    with open_workspace() as workspace:
        announce(dictionaries.undo(workspace, number))


@command.command()
def effect(
    file: Annotated[Path, typer.Argument(help="A text, in any format that segment reads.")],
    stored: options.UseOption = None,
    dict_files: options.DictOption = None,
    force_files: options.ForceOption = None,
    criterion: Annotated[str, typer.Option("--criterion", "-c", help="One criterion.")] = UNC,
    model: options.ModelOption = "lstm",
    encoding: options.EncodingOption = None,
    input_format: options.InputFormatOption = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    header_row: options.HeaderRowOption = None,
) -> None:
    """Print each entry's hits, how many took, how many changed a cut, and the words it broke."""
    engine = options.open_engine(model, dict_files, force_files, stored, encoding, [criterion])
    names = resolve(criterion, engine.model.criteria)
    if not engine.dictionaries or len(names) > 1:
        raise CijieError("Name one criterion, and a dictionary with --use, --dict or --force.")
    records = read_records(file, ReadOptions(input_format, encoding, column, sheet, header_row))
    print_effect(measure_effect(engine, [record.text for record in records], names[0]))


def _read(file: Path, importing: ImportOptions) -> EntriesRead:
    return read_entries(read_dictionary_file(file, importing))
