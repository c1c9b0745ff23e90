"""A model with its dictionaries, for programs."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Literal

from cijie.api.arguments import (
    OutsideRows,
    StrPath,
    added_rows,
    checked_texts,
    choice,
    numbered_records,
    one_text,
    paths,
    strings,
)
from cijie.api.comparison import TextComparison
from cijie.core.cluster import on_cluster
from cijie.core.comparison.table_names import USUAL_TABLES, ReportTable
from cijie.core.criteria import ALL, UNC, resolve, unknown
from cijie.core.engine import Engine
from cijie.core.errors import CijieError, warn
from cijie.core.formats.records import Format, Output, ReadOptions
from cijie.core.formats.writing import output_for
from cijie.core.models.loading import load_model, model_files
from cijie.core.pipeline import FileTask
from cijie.core.text.segmentation import Segmentation
from cijie.dictionaries import open_dictionaries, typed_dictionaries
from cijie.own_criteria import with_own_criteria

if TYPE_CHECKING:
    import pandas as pd


class Segmenter:
    """A model and the dictionaries that steer it. Threads may share one, and it pickles small.

    Args:
        model: `lstm`, `bert`, `open` or a model folder. `bert` and `open` download BERT once.
        suggest: words that the model should know, each as a line of a dictionary file.
        force: words that are always one word, likewise.
        suggest_files: dictionary files, as for `--dict`.
        force_files: dictionary files, as for `--force`.
        stored: the names of dictionaries in the app's database, as for `--use`.
        encoding: that of the dictionary files, where it cannot be detected.
        evidence: give every result its `grades` and `confidence`, as `--evidence` does.

    A mistake in the input raises `CijieError`, and a failure to write `OSError`. What a
    reader leaves out is issued as a `CijieWarning`.
    """

    def __init__(
        self,
        model: StrPath = "lstm",
        *,
        suggest: str | Iterable[str] = (),
        force: str | Iterable[str] = (),
        suggest_files: StrPath | Iterable[StrPath] = (),
        force_files: StrPath | Iterable[StrPath] = (),
        stored: str | Iterable[str] = (),
        encoding: str | None = None,
        evidence: bool = False,
    ) -> None:
        model = model if isinstance(model, str) else Path(model)
        loaded = load_model(model)
        suggest_files, force_files = paths(suggest_files), paths(force_files)
        self._engine_files = (*model_files(model), *suggest_files, *force_files)
        dictionaries = open_dictionaries(
            suggest_files, force_files, strings(stored), loaded.criteria, encoding
        )
        dictionaries += typed_dictionaries(strings(suggest), strings(force))
        engine = Engine(loaded, dictionaries)
        self.engine = _grading(engine) if evidence else engine
        self._engines: dict[tuple[str, ...], Engine] = {(): self.engine}  # by own criteria

    @property
    def criteria(self) -> tuple[str, ...]:
        """The criteria that the model knows, `UNC` last."""
        return self.engine.model.criteria

    def segment(self, text: str, criterion: str = UNC) -> Segmentation:
        """The words of a text under one criterion."""
        return next(self.segment_many([one_text(text)], criterion))

    def segment_many(self, texts: Iterable[str], criterion: str = UNC) -> Iterator[Segmentation]:
        """As `segment` for each text in turn, much faster and in flat memory."""
        engine, (name, *others) = self._resolve(criterion)
        if others:
            raise CijieError("`segment` takes one criterion. For several, use `compare`.")
        return (rows[name] for rows in engine.stream(checked_texts(texts), name))

    def compare(self, text: str, criteria: str | Iterable[str] = ALL) -> TextComparison:
        """The words of a text under each criterion, in the order asked for."""
        return next(self.compare_many([one_text(text)], criteria))

    def compare_many(
        self, texts: Iterable[str], criteria: str | Iterable[str] = ALL
    ) -> Iterator[TextComparison]:
        """As `compare` for each text in turn, much faster and in flat memory."""
        engine, names = self._resolve(criteria)
        results, made_by = engine.stream(checked_texts(texts), names), engine.provenance
        return (TextComparison(rows, made_by) for rows in results)

    def tables(
        self,
        texts: str | Iterable[str],
        criteria: str | Iterable[str] = ALL,
        *,
        rows: OutsideRows = (),
        only: str | Iterable[str] = (),
        search: str = "",
        kind: Literal["nested", "crossing"] | None = None,
        top: int | None = None,
        group_numbers: bool = True,
        punctuation: bool = False,
        sure_only: bool = False,
    ) -> "dict[str, pd.DataFrame]":
        """The tables of `cijie compare` by name, with its options. `only` is its `--table`."""
        from cijie.core.comparison.analysis import analyse
        from cijie.core.comparison.disagreements import Overlap
        from cijie.core.comparison.report import Selection, make_report, outside_tables

        names = [choice(ReportTable, name, "table") for name in strings(only)]
        overlap = choice(Overlap, kind, "kind") if kind else None
        records = numbered_records(strings(texts))
        engine, compared = self._resolve(criteria)
        analysis = analyse(
            _grading(engine) if sure_only else engine,
            records,
            compared,
            added=added_rows(rows),
            in_parts=True,
        )
        warn(analysis.notices)
        names = names or [*USUAL_TABLES, *outside_tables(analysis)]
        selection = Selection(search, overlap, top, group_numbers, punctuation, sure_only)
        return make_report(analysis, engine.provenance, names, selection).tables

    def disagreements(
        self, texts: str | Iterable[str], criteria: str | Iterable[str] = ALL
    ) -> "pd.DataFrame":
        """The strings that the criteria cut differently, the commonest first: one of `tables`."""
        name = ReportTable.DISAGREEMENTS
        return self.tables(texts, criteria, only=name)[name]

    def segment_files(
        self,
        files: StrPath | Iterable[StrPath],
        out: StrPath | IO[bytes],
        criteria: str | Iterable[str] = UNC,
        *,
        format: str | None = None,
        input_format: str | None = None,
        encoding: str | None = None,
        column: str | int | None = None,
        sheet: str | None = None,
        header_row: int | None = None,
        sentences: bool = False,
        join_lines: bool = False,
        cluster: str | None = None,
    ) -> None:
        """What `cijie segment` does, with its options. `out` is a path or a binary file."""
        target = Path(out) if isinstance(out, str | os.PathLike) else out
        output = choice(Output, format) if format else output_for(target)
        options = ReadOptions(
            format=choice(Format, input_format) if input_format else None,
            encoding=encoding,
            column=None if column is None else str(column),
            sheet=sheet,
            header_row=header_row,
            sentences=sentences,
            join_lines=join_lines,
        )
        task = FileTask(paths(files), options, target, output, self._engine_files)
        engine, names = self._resolve(criteria)
        with on_cluster(engine, cluster) as engine:
            task.run(engine, names)

    def _resolve(self, criteria: str | Iterable[str]) -> tuple[Engine, tuple[str, ...]]:
        """The rows that the names mean, and an engine that has any own criteria among them."""
        names = ",".join(strings(criteria)).split(",")
        own = tuple(name.strip().casefold() for name in unknown(names, self.criteria))
        if (engine := self._engines.get(own)) is None:
            model = with_own_criteria(self.engine.model, names)
            engine = type(self.engine)(model, self.engine.dictionaries)
        rows = resolve(names, engine.model.criteria)
        self._engines[own] = engine
        return engine, rows

    def __repr__(self) -> str:
        return f"Segmenter({self.engine.model.name!r})"


def _grading(engine: Engine) -> Engine:
    from cijie.core.evidence.grading import GradingEngine

    return GradingEngine(engine.model, engine.dictionaries)
