"""What `cijie dict` prints: data as tab-separated rows, and remarks on standard error."""

import sys
from pathlib import Path

from cijie.core.dictionary.entry import Entry
from cijie.core.dictionary.report import ImportReport
from cijie.core.formats.paths import file_name
from cijie.core.steering.effects import Effect
from cijie.workbench.dictionaries import Change

_ONE_CELL = str.maketrans("\t\r\n", "   ")


def print_entry(entry: Entry) -> None:
    scope = ",".join(sorted(entry.criteria)) or "all"
    print_row(entry.text, entry.kind, scope, entry.note, entry.frequency, entry.tag)


def print_effect(found: Effect) -> None:
    print_row("entry", "kind", "hits", "took", "changed", "broken")
    for entry, tally in found.ranked():
        broken = " ".join(word for word, _ in tally.broken.most_common())
        print_row(entry.text, entry.kind, tally.hits, tally.held, tally.changed, broken)
    print(
        f"Hits: {found.hits:,}. Sentences changed: {found.sentences_changed:,} of "
        f"{found.sentences:,}. Words broken: {found.broken.total():,}.",
        file=sys.stderr,
    )


def print_report(path: Path, report: ImportReport, limit: int) -> None:
    file = file_name(path)
    remarks = report.gravest(limit or None)
    lines = [f"{file}, line {r.line}: {r.status} {r.text!r}. {r.reason}" for r in remarks]
    if left_out := len(report.remarks) - len(remarks):
        lines.append(f"… and {left_out:,} more; --limit 0 prints all.")
    counts = f"{report.accepted:,} accepted, {report.duplicates:,} duplicate"
    print(*lines, f"{file}: {counts}, {report.rejected:,} rejected.", sep="\n", file=sys.stderr)


def announce(change: Change | None) -> None:
    if change:
        print(f"Change {change.id} to {change.dictionary}: {describe(change)}")
    else:
        print("Nothing to change.")


def describe(change: Change) -> str:
    subject = f"change {change.undoes}" if change.undoes else change.subject
    return " ".join(filter(None, (change.action, subject, change.amounts)))


def print_row(*cells: object) -> None:
    texts = ("" if cell is None else str(cell) for cell in cells)
    print("\t".join(text.translate(_ONE_CELL) for text in texts).rstrip("\t"))
