"""Recuts and imports that can be undone, whom a ruling was about, and ids that are never reused."""

import sqlalchemy as sa
from alembic import op

from cijie.core.annotation.adjudication import adjudicate
from cijie.core.annotation.work import Annotation, SentenceStatus
from cijie.core.text.cuts import with_cuts
from cijie.db.schema.base import UserText

revision = "0005_annotation_history"
down_revision = "0004_annotations"

_WORK = sa.text(
    "SELECT name, line, text, cuts, status FROM annotators"
    " JOIN project_sentences USING (project_id)"
    " JOIN annotations USING (line) WHERE annotator_id = id AND project_id = :project"
).columns(name=UserText, text=UserText)


def upgrade() -> None:
    connection = op.get_bind()
    if connection.dialect.name == "sqlite":
        for name in ("texts", "projects", "annotators"):
            _never_reuse_ids(connection, name)
    op.create_table(
        "annotation_changes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("annotator_id", sa.Integer, sa.ForeignKey("annotators.id"), nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("sentences", sa.Integer, nullable=False),
        sa.Column("revision", sa.Text, nullable=False),
        sa.Column("replaced", sa.JSON, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
        sqlite_autoincrement=True,
    )
    op.add_column("rulings", sa.Column("parties", sa.JSON, nullable=False, server_default="[]"))
    for project in connection.scalars(sa.text("SELECT DISTINCT project_id FROM rulings")).all():
        _name_parties(connection, project)


def _never_reuse_ids(connection: sa.Connection, name: str) -> None:
    """SQLite cannot alter a key. Rows that refer to the table are satisfied when it is refilled."""
    table = sa.Table(name, sa.MetaData(), autoload_with=connection, sqlite_autoincrement=True)
    op.execute("PRAGMA defer_foreign_keys = ON")
    op.execute(f"CREATE TEMPORARY TABLE kept AS SELECT * FROM {name}")
    table.drop(connection)
    table.create(connection)
    op.execute(f"INSERT INTO {name} SELECT * FROM kept")
    op.execute("DROP TABLE kept")


def _name_parties(connection: sa.Connection, project: int) -> None:
    """A ruling that holds now, or will once a draft is accepted, is about those who dispute now.

    One that has lapsed keeps no parties.
    """
    rows = connection.execute(_WORK, {"project": project}).all()
    rulings = sa.Table("rulings", sa.MetaData(), autoload_with=connection)
    for left_out in (["unseen"], ["unseen", "draft"]):
        work: dict[str, list[Annotation]] = {}
        for name, line, text, cuts, _ in (row for row in rows if row.status not in left_out):
            words = with_cuts(text, map(int, cuts.split()))
            work.setdefault(name, []).append(Annotation(line, words, words, SentenceStatus.UNSURE))
        for dispute in adjudicate(work, {}).disputes:
            ruling = rulings.update().filter_by(project_id=project, dispute=dispute.key)
            connection.execute(ruling.values(parties=sorted(dispute.versions)))
