"""Long work: the jobs that have not ended, and the analyses that have."""

from sqlalchemy import JSON, Column, ForeignKey, Integer, LargeBinary, Table, Text

from cijie.db.schema.accounts import account_column
from cijie.db.schema.base import NOT_BACKED_UP, Timestamp, metadata

unfinished_jobs = Table(
    "unfinished_jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", Text, nullable=False),  # a digest of whose job it is, and of its key
    Column("started_at", Timestamp, nullable=False),
    sqlite_autoincrement=True,
    info=NOT_BACKED_UP,
)

analyses = Table(
    "analyses",
    metadata,
    Column("id", Text, primary_key=True),
    Column("text_id", ForeignKey("texts.id", ondelete="CASCADE"), nullable=False, index=True),
    account_column("owner_id"),
    Column("key", Text, nullable=False),  # that of the job that made it, as a digest
    Column("provenance", JSON, nullable=False),
    Column("engine_version", Text, nullable=False),
    Column("layout", JSON, nullable=False),  # which rows and lines the arrays are of
    Column("arrays", LargeBinary, nullable=False),  # those of its `SegmentedCorpus`, as .npz
)
