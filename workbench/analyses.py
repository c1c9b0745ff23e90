"""Long work on a whole text: its analysis, its export, and a dictionary's effect on it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from uuid import uuid4

from cijie.core.comparison.analysis import Analysis, analyse, summarise
from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.comparison.export import Package, package
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.evidence.grading import GradingEngine
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Output, Record
from cijie.core.progress import Progress
from cijie.core.steering.effects import Effect, measure_effect
from cijie.db import analyses
from cijie.db.analyses import AnalysisPlace, StoredAnalysis
from cijie.db.database import Transaction
from cijie.workbench import outside_rows, texts
from cijie.workbench.jobs import Job
from cijie.workbench.journal import digest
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
    engine_version: str
    has_imported_words: bool
    corpus: SegmentedCorpus
    analysis: Analysis

    def is_stale(self, engine: Engine) -> bool:
        return self.engine_version != digest(engine.version)


def start_analysis(
    workspace: Workspace, key: Hashable, text: StoredText, engine: Engine, rows: RowChoice = NO_ROWS
) -> Job[AnalysedText]:
    """Once it is finished, it is kept in the place of her last one with this key."""

    def work(granted: Workspace, report: Progress) -> AnalysedText:
        records = texts.records(granted, text)
        grading = GradingEngine(engine.model, engine.dictionaries)
        found = analyse(grading, records, report=report, added=outside_rows.load(granted, rows))
        (whole,) = found.corpus.parts
        made = StoredAnalysis(uuid4().hex, engine.provenance, digest(engine.version), whole)
        encoded = analyses.encode_analysis(made)  # first, so that other writers wait less
        with granted.writing() as transaction:
            analyses.write_analysis(transaction, _place(transaction, granted, key, text), encoded)
        return _analysed(made, text, records, found)

    return workspace.start_job(key, work, _size)


def reopen_analysis(
    workspace: Workspace, key: Hashable, text: StoredText, engine: Engine
) -> Job[AnalysedText] | None:
    """Her last finished analysis with this key, if any. Nothing is cut again."""
    with workspace.reading() as transaction:
        place = _place(transaction, workspace, key, text)
        kept = analyses.find_analysis(transaction, place)

    def work(granted: Workspace, report: Progress) -> AnalysedText:
        records = texts.records(granted, text)
        with granted.reading() as transaction:
            made = analyses.read_analysis(transaction, place, [record.text for record in records])
        found = summarise(made.corpus, records, engine.model.lexicon, report)
        return _analysed(made, text, records, found)

    if kept is None:
        return None
    own_key = ("kept analysis", text.identity, kept)
    job = workspace.find_job(own_key)
    if job is None or job.was_interrupted:
        return workspace.start_job(own_key, work, _size)
    if not (job.is_active or job.result):
        # She is told once why it stopped, and the next call tries again.
        workspace.storage.jobs.forget(lambda other: other == own_key)
    return job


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
            done.corpus,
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


def _place(
    transaction: Transaction, workspace: Workspace, key: Hashable, text: StoredText
) -> AnalysisPlace:
    person = workspace.person
    return AnalysisPlace(
        texts.current(transaction, person, text).id, person.account_id, digest(key)
    )


def _analysed(
    made: StoredAnalysis, text: StoredText, records: Sequence[Record], found: Analysis
) -> AnalysedText:
    has_words = any(record.segmentation is not None for record in records)
    return AnalysedText(
        made.id, text, made.provenance, made.engine_version, has_words, made.corpus, found
    )


def _size(done: AnalysedText) -> int:
    return done.analysis.size
