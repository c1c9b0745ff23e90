"""Saved runs. A run keeps its counts and its commonest mistakes, and not the gold itself."""

import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import Connection, delete, insert, select

from cijie.core.outside.changes import TextChange
from cijie.core.scoring.bootstrap import Estimate
from cijie.core.scoring.closest import Closest
from cijie.core.scoring.mistakes import Mistake
from cijie.core.scoring.scorecard import Score, Scorecard, Setting
from cijie.db.accounts.ownership import Ownership, ownership_of, select_owned, set_private
from cijie.db.schema.base import now
from cijie.db.schema.runs import runs, scores

_COUNT_TYPE = "<i4"


@dataclass(frozen=True)
class Setup:
    """What was scored with what, by the names that the user knows."""

    gold: str
    model: str
    model_checksum: str
    dictionaries: tuple[str, ...] = ()
    word_list: str | None = None


@dataclass(frozen=True)
class Run:
    id: int
    created_at: datetime
    gold_checksum: str
    setup: Setup
    ownership: Ownership


def insert_run(connection: Connection, setup: Setup, card: Scorecard, ownership: Ownership) -> Run:
    created_at = now()
    rows = [
        {
            "position": position,
            "name": score.name,
            "setting": score.setting.value,
            "by_sentence": zlib.compress(score.by_sentence.astype(_COUNT_TYPE).tobytes()),
            "estimates": dict(score.estimates),
            "mistakes": list(score.mistakes),
            "comparison": {"closest": score.closest, "changes": list(score.changes)},
        }
        for position, score in enumerate(card.scores)
    ]
    values = asdict(setup) | {"created_at": created_at, "gold_checksum": card.gold_checksum}
    values |= ownership.columns
    run_id = connection.execute(insert(runs).returning(runs.c.id), values).scalar_one()
    connection.execute(insert(scores).values(run_id=run_id), rows)
    return Run(run_id, created_at, card.gold_checksum, setup, ownership)


def list_runs(connection: Connection) -> list[Run]:
    found = []
    for row in connection.execute(select_owned(runs).order_by(runs.c.id.desc())):
        model = row.model, row.model_checksum
        setup = Setup(row.gold, *model, tuple(row.dictionaries), row.word_list)
        found.append(Run(row.id, row.created_at, row.gold_checksum, setup, ownership_of(row)))
    return found


def read_scores(connection: Connection, run_id: int) -> list[Score]:
    query = select(scores).filter_by(run_id=run_id).order_by(scores.c.position)
    return [
        Score(
            row.name,
            Setting(row.setting),
            np.frombuffer(zlib.decompress(row.by_sentence), _COUNT_TYPE).reshape(-1, 5),
            {measure: Estimate(*numbers) for measure, numbers in row.estimates.items()},
            [Mistake(tuple(gold), tuple(out), *rest) for gold, out, *rest in row.mistakes],
            *_comparison(row.comparison or {}),
        )
        for row in connection.execute(query)
    ]


def _comparison(stored: Mapping[str, Any]) -> tuple[Closest | None, list[TextChange]]:
    closest = Closest(*stored["closest"]) if stored.get("closest") else None
    return closest, [TextChange(*change) for change in stored.get("changes", ())]


def share_run(connection: Connection, run_id: int, is_shared: bool) -> None:
    set_private(connection, runs, run_id, not is_shared)


def delete_run(connection: Connection, run_id: int) -> None:
    connection.execute(delete(runs).filter_by(id=run_id))
