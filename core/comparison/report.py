"""The tables of an analysis together, as JSON, a workbook or CSV."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from cijie.core.comparison import tables
from cijie.core.comparison.analysis import Analysis
from cijie.core.comparison.candidates import select_candidates
from cijie.core.comparison.concordance import concordance
from cijie.core.comparison.disagreements import Overlap
from cijie.core.comparison.table_names import ReportTable
from cijie.core.errors import CijieError
from cijie.core.formats.destinations import is_stream, open_destination
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.table_writers import write_csv, write_sheets
from cijie.core.rows import is_imported

REPORT_VERSION = 1
EXAMPLES = 3  # concordance lines for each disagreement, unless a search narrows them


@dataclass(frozen=True)
class Selection:
    search: str = ""
    kind: Overlap | None = None
    top: int | None = None
    group_numbers: bool = True
    punctuation: bool = False
    sure_only: bool = False


@dataclass(frozen=True)
class AnalysisReport:
    provenance: Provenance
    criteria: tuple[str, ...]
    lines: int
    characters: int
    tables: dict[str, pd.DataFrame]
    left_out: int = 0  # lines that an outside row lacks

    def to_json(self) -> str:
        listed = {
            name: [dict(zip(table.columns, row, strict=True)) for row in _rows(table)]
            for name, table in self.tables.items()
        }
        return json.dumps(self._about() | listed, ensure_ascii=False)

    def save(self, path: Path) -> None:
        """The suffix chooses the format; see `check_suffix`."""
        sheets = {name: (list(table.columns), _rows(table)) for name, table in self.tables.items()}
        if _suffix(path) == ".json":
            data = f"{self.to_json()}\n".encode()
        elif _suffix(path) == ".csv":
            (sheet,) = sheets.values()
            data = write_csv(*sheet)
        else:
            about = [
                [key, ", ".join(value) if isinstance(value, tuple) else value]
                for key, value in self._about().items()
            ]
            data = write_sheets(sheets | {"about": (["key", "value"], about)})
        with open_destination(path) as file:
            file.write(data)

    def _about(self) -> dict[str, Any]:
        return {
            "version": REPORT_VERSION,
            "model": self.provenance.model,
            "model_checksum": self.provenance.checksum,
            **self.provenance.terms_field,
            "dictionaries": self.provenance.dictionaries,
            "criteria": self.criteria,
            "lines": self.lines,
            "characters": self.characters,
            **({"lines_left_out": self.left_out} if self.left_out else {}),
        }


def check_suffix(path: Path, names: Sequence[str]) -> None:
    """Called before the work, so that a mistake in the name costs none of it."""
    if _suffix(path) not in (".xlsx", ".json", ".csv"):
        raise CijieError(
            "Cannot write a report to {file}. Name an .xlsx, .json or .csv file.", file=path
        )
    if _suffix(path) == ".csv" and len(names) != 1:
        raise CijieError("A CSV file holds one table. Name it with --table, or write .xlsx.")


def outside_tables(analysis: Analysis) -> list[ReportTable]:
    """Those that a report has, unless tables are named, for the outside rows that have a name."""
    is_named = not all(map(is_imported, analysis.closest))
    has_changes = any(analysis.corpus.added.values())
    return [ReportTable.CLOSEST] * is_named + [ReportTable.CHANGES] * has_changes


def make_report(
    analysis: Analysis, provenance: Provenance, names: Sequence[str], selection: Selection
) -> AnalysisReport:
    search, top, punctuation = selection.search, selection.top, selection.punctuation
    words, disagreements = (
        analysis.words,
        analysis.disagreements(
            group_numbers=selection.group_numbers, sure_only=selection.sure_only
        ),
    )
    disputed = disagreements.select(search, selection.kind)[:top]

    def examples() -> pd.DataFrame:
        spans = disagreements.spans(*disputed.tolist(), most=None if search else EXAMPLES)
        return tables.concordance_table(concordance(analysis, spans, analysis.criteria))

    makers: dict[str, Callable[[], pd.DataFrame]] = {
        "disagreements": lambda: tables.disagreements_table(analysis, disagreements, disputed),
        "agreement": lambda: tables.agreement_table(analysis),
        "statistics": lambda: tables.statistics_table(words, punctuation=punctuation),
        "words": lambda: tables.words_table(
            words, words.ranked(punctuation=punctuation, search=search)[:top]
        ),
        "candidates": lambda: tables.candidates_table(
            select_candidates(analysis.candidates, search)[:top]
        ),
        "concordance": examples,
        "closest": lambda: tables.closest_table(analysis),
        "changes": lambda: tables.changes_table(analysis).groupby("row").head(top or sys.maxsize),
    }
    made = {str(name): makers[name]() for name in names}
    return AnalysisReport(
        provenance,
        analysis.criteria,
        len(analysis.corpus),
        analysis.corpus.characters,
        made,
        len(analysis.corpus.left_out),
    )


def _suffix(path: Path) -> str:
    return path.suffix.lower() or (".json" if is_stream(path) else "")


def _rows(table: pd.DataFrame) -> list[list[object]]:
    rows: list[list[object]] = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    return rows
