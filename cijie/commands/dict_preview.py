"""What `cijie dict check` and `import` say of a list's effect on a sample text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cijie.commands import options
from cijie.commands.inputs import read_records
from cijie.core.criteria import label, resolve
from cijie.core.dictionary.entry import Entry
from cijie.core.errors import CijieError
from cijie.core.formats.paths import file_name
from cijie.core.formats.records import ReadOptions
from cijie.own_criteria import with_own_criteria

SampleOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A text to try the list on, in place of the built-in one."),
]
SampleCriterionOption = Annotated[
    str, typer.Option(metavar="NAME", help="The criterion to try it under.")
]


def describe_changes(entries: Sequence[Entry], sample: Path | None, criterion: str) -> str:
    from cijie.core.steering.preview import preview_list

    if not entries:
        return ""
    model = with_own_criteria(options.open_model("lstm"), [criterion])
    name, *others = resolve(criterion, model.criteria)
    if others:
        raise CijieError("Name one criterion to try the list under.")
    lines = [record.text for record in read_records(sample, ReadOptions())] if sample else None
    preview = preview_list(model, entries, name, lines)
    text = file_name(sample) if sample else "a sample of everyday text"
    said = [
        f"Under {label(name)}, this list changes {preview.changed:,} of the "
        f"{preview.words:,} words ({preview.share:.1%}) in {text}.",
        *(f"  {'|'.join(old)} → {'|'.join(new)}" for old, new in preview.examples),
    ]
    if preview.is_many:
        said.append(
            "Warning: that is many. A general word list follows a standard of its own and pulls "
            "every row towards it. Unless you want that, keep only the words that the model lacks."
        )
    return "".join(f"{line}\n" for line in said)
