"""Saved runs. A run keeps its counts and its commonest mistakes, and not the gold itself."""

import zlib
from dataclasses import asdict, dataclass
from datetime import datetime

import numpy as np
from sqlalchemy import Connection, delete, insert, select

from cijie.core.scoring.bootstrap import Estimate
from cijie.core.scoring.mistakes import Mistake
from cijie.core.scoring.scorecard import Score, Scorecard, Setting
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


def insert_run(connection: Connection, setup: Setup, card: Scorecard) -> Run:
    created_at = now()
    rows = [
        {
            "position": position,
            "name": score.name,
            "setting": score.setting.value,
            "by_sentence": zlib.compress(score.by_sentence.astype(_COUNT_TYPE).tobytes()),
            "estimates": dict(score.estimates),
            "mistakes": list(score.mistakes),
        }
        for position, score in enumerate(card.scores)
    ]
    values = asdict(setup) | {"created_at": created_at, "gold_checksum": card.gold_checksum}
    run_id = connection.execute(insert(runs).returning(runs.c.id), values).scalar_one()
    connection.execute(insert(scores).values(run_id=run_id), rows)
    return Run(run_id, created_at, card.gold_checksum, setup)


def list_runs(connection: Connection) -> list[Run]:
    rows = connection.execute(select(runs).order_by(runs.c.id.desc()))
    return [
        Run(number, made, digest, Setup(gold, model, checksum, tuple(dictionaries), word_list))
        for number, made, gold, digest, model, checksum, dictionaries, word_list in rows
    ]


def read_scores(connection: Connection, run_id: int) -> list[Score]:
    query = select(scores).filter_by(run_id=run_id).order_by(scores.c.position)
    return [
        Score(
            row.name,
            Setting(row.setting),
            np.frombuffer(zlib.decompress(row.by_sentence), _COUNT_TYPE).reshape(-1, 5),
            {measure: Estimate(*numbers) for measure, numbers in row.estimates.items()},
            [Mistake(tuple(gold), tuple(out), *rest) for gold, out, *rest in row.mistakes],
        )
        for row in connection.execute(query)
    ]


def delete_run(connection: Connection, run_id: int) -> None:
    connection.execute(delete(runs).filter_by(id=run_id))
