"""From records to an export: the one way that commands, the Python API and pages segment a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import tee
from pathlib import Path

from cijie.core.batching import batches, batches_as_they_come
from cijie.core.cluster import ClusterEngine
from cijie.core.engine import Engine
from cijie.core.errors import warn
from cijie.core.formats import sources, writing
from cijie.core.formats.destinations import Destination, open_destination
from cijie.core.formats.line_writers import Results
from cijie.core.formats.paths import DASH
from cijie.core.formats.records import Output, ReadOptions, Record, record_weight
from cijie.core.rows import ModelRows, RowSource, cut_lines

_LINE_FOR_LINE = (Output.TEXT, Output.JSONL)  # no line of these depends on another
_CHARACTERS_READ_AHEAD = 320_000  # several of the engine's batches, which it overlaps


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
        self, engine: Engine, criteria: Sequence[str], gauge: sources.Gauge | None = None
    ) -> None:
        records = sources.read_paths(self.paths, self.reading, gauge)
        if isinstance(engine, ClusterEngine) and self.output in _LINE_FOR_LINE:
            self._write_on_cluster(engine, criteria, records, gauge)
            return
        cut = self._answer_at_once if self._is_awaited(engine) else cut_records
        results = cut(records, [ModelRows(engine, criteria)])
        results = gauge.following(results) if gauge else results
        warn(writing.save(self.output, results, engine.provenance, self.target))

    def _is_awaited(self, engine: Engine) -> bool:
        """Whether a person or a program may wait for each answer before it sends more."""
        is_live = any(path == DASH or not path.is_file() for path in self.paths)
        return is_live and not (isinstance(self.target, Path) or isinstance(engine, ClusterEngine))

    def _answer_at_once(
        self, records: Iterable[Record], row_sources: Sequence[RowSource]
    ) -> Results:
        """All that has been read is written before more is waited for."""
        for batch in batches_as_they_come(records, _CHARACTERS_READ_AHEAD, record_weight):
            yield from cut_records(batch, row_sources)
            if not isinstance(self.target, Path):
                self.target.flush()

    def _write_on_cluster(
        self,
        engine: ClusterEngine,
        criteria: Sequence[str],
        records: Iterable[Record],
        gauge: sources.Gauge | None,
    ) -> None:
        """The workers write the lines too: one process could not keep up with many of them."""
        work = partial(_exported, ModelRows(engine.local, criteria), self.output)
        tasks = batches(records, engine.task_characters, record_weight)
        with open_destination(self.target) as file:
            for count, lines in engine.cluster.map(work, tasks):
                file.write(lines)
                if gauge:
                    gauge.finish(count)


def _exported(rows: ModelRows, output: Output, records: list[Record]) -> tuple[int, bytes]:
    results = cut_records(records, [rows])
    return len(records), writing.export(output, results, rows.engine.provenance)
