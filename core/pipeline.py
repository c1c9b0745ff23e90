"""From records to an export: the one way that commands, the Python API and pages segment a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import tee
from pathlib import Path

from cijie.core.engine import Engine
from cijie.core.errors import warn
from cijie.core.formats import sources, writing
from cijie.core.formats.destinations import Destination
from cijie.core.formats.line_writers import Results
from cijie.core.formats.records import Output, ReadOptions, Record
from cijie.core.rows import ModelRows, RowSource, cut_lines


def cut_records(records: Iterable[Record], row_sources: Sequence[RowSource]) -> Results:
    own, read = tee(records)
    return zip(own, cut_lines((record.text for record in read), row_sources), strict=True)


@dataclass(frozen=True)
class FileTask:
    """Files to segment, and where to. What is wrong with them is said before any model loads."""

    paths: Sequence[Path]
    reading: ReadOptions
    target: Destination
    output: Output
    engine_files: Sequence[Path] = ()  # the model's and the dictionaries'

    def __post_init__(self) -> None:
        sources.check_inputs(self.paths, self.reading)
        writing.check_output(self.output, self.target, [*self.paths, *self.engine_files])

    def run(
        self,
        engine: Engine,
        criteria: Sequence[str],
        watcher: sources.Watcher | None = None,
        *,
        line_by_line: bool = False,
    ) -> None:
        records = sources.read_paths(self.paths, self.reading, watcher)
        cut = self._answer_each if line_by_line else cut_records
        results = cut(records, [ModelRows(engine, criteria)])
        warn(writing.save(self.output, results, engine.provenance, self.target))

    def _answer_each(self, records: Iterable[Record], row_sources: Sequence[RowSource]) -> Results:
        """Each line's result is written before the next line is waited for."""
        for record in records:
            yield from cut_records([record], row_sources)
            if not isinstance(self.target, Path):
                self.target.flush()
