"""The files that a conversion writes, for the command and the Python API alike."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from cijie.core.errors import CijieError, warn
from cijie.core.formats.destinations import check_destination, open_destination
from cijie.core.formats.paths import check_readable, file_name
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Output
from cijie.core.formats.rewriting import SegmentedFile
from cijie.core.formats.table_writers import write_csv, write_xlsx
from cijie.core.gold.changes import LOG_COLUMNS, Conversion
from cijie.core.gold.files import output_named, recut_file
from cijie.core.gold.review import read_corrections, save_task, with_corrections


@dataclass(frozen=True)
class ConversionOutputs:
    out: Path | None = None
    format: Output | None = None
    log: Path | None = None
    review: Path | None = None
    corrections: Path | None = None  # read, not written

    def check(self, inputs: Sequence[Path]) -> None:
        """Fail before the work."""
        if self.corrections:
            check_readable(self.corrections)
        targets = [path for path in (self.out, self.log, self.review) if path]
        if len(set(map(os.path.realpath, targets))) < len(targets):
            raise CijieError("The gold, the log and the task each need a file of their own.")
        for target in targets:
            check_destination(target, filter(None, [*inputs, self.corrections]))

    def for_gold(self, file: SegmentedFile) -> Self:
        """With the format that the name of `out` asks for, unless one was given."""
        if self.format or not self.out:
            return self
        return replace(self, format=output_named(self.out, file))

    def save(
        self, conversion: Conversion, file: SegmentedFile | None, made_by: Provenance
    ) -> Conversion:
        """Returns the conversion with the corrections in it."""
        warn(conversion.notices)
        if self.corrections:
            settled = read_corrections(self.corrections)
            conversion = with_corrections(conversion, settled, file_name(self.corrections))
        if self.out and file:
            data, notices = recut_file(file, conversion.sentences, made_by, self.format)
            _write(self.out, data)
            warn(notices)
        if self.log:
            _write(self.log, _table(conversion, self.log.suffix.lower()))
        if self.review:
            name = f"{conversion.source} → {conversion.target}"
            save_task(self.review, name, conversion.by_line, conversion.doubts)
        return conversion


def _table(conversion: Conversion, suffix: str) -> bytes:
    if suffix in (".json", ".jsonl"):
        changes = [dict(zip(LOG_COLUMNS, row, strict=True)) for row in conversion.log_rows]
        lines = [changes] if suffix == ".json" else changes
        return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()
    if suffix == ".xlsx":
        return write_xlsx(LOG_COLUMNS, conversion.log_rows)
    return write_csv(LOG_COLUMNS, conversion.log_rows, "\t" if suffix == ".tsv" else ",")


def _write(path: Path, data: bytes) -> None:
    with open_destination(path) as file:
        file.write(data)
