"""Scoring a user's gold, and the runs that keep the scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.formats.records import Document, Record
from cijie.core.outside.aligned import AlignedRow, align_row
from cijie.core.outside.peers import peer_row
from cijie.core.progress import Progress, unwatched
from cijie.core.rows import ToolRow
from cijie.core.scoring.counts import KnownWords
from cijie.core.scoring.inputs import sentences_of
from cijie.core.scoring.scorecard import Score, require_scorable, score_gold
from cijie.db import runs
from cijie.db.database import Transaction
from cijie.db.runs import Run as Run
from cijie.workbench.person import Ownership
from cijie.workbench.workspace import Workspace


@dataclass(frozen=True)
class Scoring:
    """A gold, and other tools' output for its text. Making one says at once if they do not fit."""

    name: str
    gold: Sequence[Record]
    outputs: Sequence[Document] = ()
    word_list: tuple[str, KnownWords] | None = None  # its name and its words
    peers: Sequence[str] = ()
    tools: list[ToolRow | AlignedRow] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        require_scorable(sentences_of(self.gold))
        self.tools.extend(map(peer_row, self.peers))
        self.tools.extend(align_row(file.name, self.gold, file.records) for file in self.outputs)


def score(
    workspace: Workspace, scoring: Scoring, engine: Engine, report: Progress = unwatched
) -> Run:
    workspace.require()
    list_name, known = scoring.word_list or (None, None)
    card = score_gold(sentences_of(scoring.gold), engine, scoring.tools, known, report)
    model, names = engine.model, engine.provenance.dictionaries
    setup = runs.Setup(scoring.name, model.name, model.manifest.checksum, names, list_name)
    with workspace.writing() as transaction:
        return runs.insert_run(transaction, setup, card, workspace.person.ownership)


def listed(workspace: Workspace) -> list[Run]:
    """The newest first."""
    with workspace.reading() as transaction:
        return [run for run in runs.list_runs(transaction) if workspace.person.sees(run.ownership)]


def scores(workspace: Workspace, run_id: int) -> list[Score]:
    with workspace.reading() as transaction:
        workspace.person.require_seeing(_ownership(transaction, run_id))
        return runs.read_scores(transaction, run_id)


def share(workspace: Workspace, run_id: int, is_shared: bool) -> None:
    """A run quotes its gold, in its examples of errors."""
    with workspace.writing() as transaction:
        workspace.person.require_sharing(_ownership(transaction, run_id))
        runs.share_run(transaction, run_id, is_shared)


def delete(workspace: Workspace, run_id: int) -> None:
    with workspace.writing() as transaction:
        for run in runs.list_runs(transaction):
            if run.id == run_id:
                workspace.person.require_managing(run.ownership)
                runs.delete_run(transaction, run_id)


def _ownership(transaction: Transaction, run_id: int) -> Ownership:
    for run in runs.list_runs(transaction):
        if run.id == run_id:
            return run.ownership
    raise CijieError("This run has been deleted. Choose another.")
