"""The account of an import: which lines were accepted, duplicate or rejected, and why."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from cijie.core.dictionary.entry import Entry, Identity, first_invisible
from cijie.core.errors import CijieError


class LineStatus(StrEnum):
    """The gravest first. An accepted line has a remark only if it may never fire."""

    REJECTED = "rejected"
    SKIPPED = "skipped"
    ACCEPTED = "accepted"
    DUPLICATE = "duplicate"


class Remark(NamedTuple):
    line: int
    text: str
    status: LineStatus
    reason: CijieError  # never raised: it is a message that can be translated

    def as_cells(self) -> tuple[int, str, str, str]:
        return self.line, self.text, self.status.value, str(self.reason)


@dataclass
class EntriesRead:
    """The distinct entries of a file, and a remark on each line that calls for one."""

    entries: list[Entry] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)

    def report(self, already_present: Collection[int] = ()) -> "ImportReport":
        """`already_present` holds the indices of the entries that the dictionary had before."""
        reason = CijieError("The dictionary has it already.")
        known = {
            self.lines[i]: Remark(self.lines[i], self.entries[i].text, LineStatus.DUPLICATE, reason)
            for i in already_present
        }
        by_line = {remark.line: remark for remark in self.remarks} | known
        remarks = [by_line[line] for line in sorted(by_line)]
        statuses = [remark.status for remark in remarks]
        accepted = len(self.entries) - len(already_present)
        return ImportReport(
            accepted,
            statuses.count(LineStatus.DUPLICATE),
            statuses.count(LineStatus.REJECTED),
            remarks,
        )


class ImportReport(NamedTuple):
    accepted: int
    duplicates: int
    rejected: int
    remarks: list[Remark]

    def gravest(self, limit: int | None) -> list[Remark]:
        by_status = (r for status in LineStatus for r in self.remarks if r.status is status)
        return list(islice(by_status, limit))


def read_entries(file: Iterable[tuple[int, Entry | Remark]]) -> EntriesRead:
    reading = EntriesRead()
    first_lines: dict[Identity, int] = {}
    for line, found in file:
        if isinstance(found, Remark):
            reading.remarks.append(found)
        elif (first := first_lines.setdefault(found.identity, line)) != line:
            reason = CijieError("It repeats line {line}.", line=first)
            reading.remarks.append(Remark(line, found.text, LineStatus.DUPLICATE, reason))
        else:
            reading.entries.append(found)
            reading.lines.append(line)
            if doubt := _doubt(found):
                reading.remarks.append(Remark(line, found.text, LineStatus.ACCEPTED, doubt))
    return reading


def _doubt(entry: Entry) -> CijieError | None:
    """Why an entry that is valid may still never fire."""
    if character := first_invisible(entry.text):
        return CijieError(
            "It holds the invisible character {character}, and matches only text that does too.",
            character=character,
        )
    if " " in entry.text:
        return CijieError("It holds a space, and matches only text with a space there.")
    return None
