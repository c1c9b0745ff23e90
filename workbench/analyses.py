"""Long work on a whole text: its analysis, its export, and a dictionary's effect on it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from uuid import uuid4

from cijie.core.comparison.analysis import Analysis, analyse
from cijie.core.comparison.export import Package, package
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.evidence.grading import GradingEngine
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Output
from cijie.core.progress import Progress
from cijie.core.steering.effects import Effect, measure_effect
from cijie.workbench import outside_rows, texts
from cijie.workbench.jobs import Job
from cijie.workbench.outside_rows import NO_ROWS, RowChoice
from cijie.workbench.texts import StoredText
from cijie.workbench.workspace import Permission, Workspace

MOST_GUEST_CHARACTERS = 2_000


@dataclass(frozen=True)
class AnalysedText:
    """A finished analysis and what it was made from."""

    id: str
    text: StoredText
    provenance: Provenance
    engine_version: Hashable
    has_imported_words: bool
    analysis: Analysis


def start_analysis(
    workspace: Workspace, key: Hashable, text: StoredText, engine: Engine, rows: RowChoice = NO_ROWS
) -> Job[AnalysedText]:
    def work(granted: Workspace, report: Progress) -> AnalysedText:
        records = texts.records(granted, text)
        has_words = any(record.segmentation is not None for record in records)
        grading = GradingEngine(engine.model, engine.dictionaries)
        found = analyse(grading, records, report=report, added=outside_rows.load(granted, rows))
        return AnalysedText(uuid4().hex, text, engine.provenance, engine.version, has_words, found)

    return workspace.start_job(key, work, lambda done: done.analysis.size)


def start_export(
    workspace: Workspace,
    key: Hashable,
    done: AnalysedText,
    output: Output,
    rows: Sequence[str],
    *,
    with_grades: bool = False,
) -> Job[Package]:
    def work(granted: Workspace, report: Progress) -> Package:
        records = texts.records(granted, done.text)
        return package(
            done.analysis.corpus,
            records,
            rows,
            output,
            done.provenance,
            report,
            with_grades=with_grades,
        )

    return workspace.start_job(key, work, lambda made: len(made.data))


def start_effect(
    workspace: Workspace, key: Hashable, lines: Sequence[str], engine: Engine, criterion: str
) -> Job[Effect]:
    if workspace.person.is_guest and sum(map(len, lines)) > MOST_GUEST_CHARACTERS:
        raise CijieError(
            "The demo previews up to {limit:,} characters.", limit=MOST_GUEST_CHARACTERS
        )
    return workspace.start_job(
        key,
        lambda _, report: measure_effect(engine, lines, criterion, report),
        lambda effect: 500 * len(effect.entries),
        Permission.ENTRIES,
    )
