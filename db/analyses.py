"""Finished analyses. Only their cuts are kept, since all the rest is quickly counted from those."""

import io
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection, delete, insert, select

from cijie.core.comparison.corpus import SegmentedCorpus
from cijie.core.formats.provenance import Provenance
from cijie.core.models.terms import Terms
from cijie.core.outside.changes import TextChange
from cijie.db.schema.jobs import analyses

_BITS = ("opens", "closes")


class AnalysisPlace(NamedTuple):
    """Each holds one analysis: the latest."""

    text_id: int
    owner_id: int | None
    key: str


class StoredAnalysis(NamedTuple):
    id: str
    provenance: Provenance
    engine_version: str
    corpus: SegmentedCorpus


def encode_analysis(stored: StoredAnalysis) -> dict[str, Any]:
    corpus, file = stored.corpus, io.BytesIO()
    arrays = {name: held for name, held in vars(corpus).items() if isinstance(held, np.ndarray)}
    arrays |= {name: np.packbits(arrays[name], axis=1) for name in _BITS}
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return {
        "id": stored.id,
        "provenance": asdict(stored.provenance),
        "engine_version": stored.engine_version,
        "layout": {"rows": corpus.criteria, "added": corpus.added, "left_out": corpus.left_out},
        "arrays": file.getvalue(),
    }


def write_analysis(connection: Connection, place: AnalysisPlace, encoded: dict[str, Any]) -> None:
    connection.execute(delete(analyses).filter_by(**place._asdict()))
    connection.execute(insert(analyses).values(**place._asdict(), **encoded))


def find_analysis(connection: Connection, place: AnalysisPlace) -> str | None:
    found: str | None = connection.scalar(select(analyses.c.id).filter_by(**place._asdict()))
    return found


def read_analysis(
    connection: Connection, place: AnalysisPlace, lines: Sequence[str]
) -> StoredAnalysis:
    """`lines` are those of its text."""
    row = connection.execute(select(analyses).filter_by(**place._asdict())).one()
    with np.load(io.BytesIO(row.arrays), allow_pickle=False) as file:
        arrays = dict(file)
    offsets, left_out = arrays["offsets"], set(row.layout["left_out"])
    for name in _BITS:
        arrays[name] = np.unpackbits(arrays[name], axis=1, count=offsets[-1]).view(np.bool_)
    kept = [line for number, line in enumerate(lines) if number not in left_out]
    corpus = SegmentedCorpus(
        text="\n".join([*kept[: len(offsets) - 1], ""]),
        criteria=tuple(row.layout["rows"]),
        added={
            name: [TextChange(*c) for c in found] for name, found in row.layout["added"].items()
        },
        left_out=tuple(sorted(left_out)),
        **arrays,
    )
    made = row.provenance
    terms = Terms(made["terms"]) if made["terms"] else None
    provenance = Provenance(made["model"], tuple(made["dictionaries"]), made["checksum"], terms)
    return StoredAnalysis(row.id, provenance, row.engine_version, corpus)
