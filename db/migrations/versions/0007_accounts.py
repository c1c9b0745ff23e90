"""Accounts, and whose each thing is. What was stored before is shared, and nobody's."""

import sqlalchemy as sa
from alembic import op

revision = "0007_accounts"
down_revision = "0006_folding"

_OWNED = ("dictionaries", "texts", "runs")
_ACCOUNT_COLUMNS = {
    **dict.fromkeys((*_OWNED, "projects"), "owner_id"),
    "annotators": "account_id",
    "annotation_changes": "made_by",
    "dictionary_changes": "made_by",
    "rulings": "made_by",
}


def upgrade() -> None:
    for table in ("texts", "projects"):
        _let_names_repeat(table)
    _create_accounts()
    for table, column in _ACCOUNT_COLUMNS.items():
        # Alembic would add the key in a statement of its own, which SQLite lacks.
        key = f"CONSTRAINT fk_{table}_{column} REFERENCES accounts (id)"
        op.execute(f"ALTER TABLE {table} ADD COLUMN {column} INTEGER {key}")
    for table in _OWNED:
        is_private = sa.Column("is_private", sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column(table, is_private)
    op.create_table(
        "dictionary_switches",
        _reference("account_id", "accounts", primary_key=True),
        _reference("dictionary_id", "dictionaries", primary_key=True),
    )
    _create_teams()


def _create_accounts() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("password_hash", sa.Text, nullable=False),
        sa.Column("is_administrator", sa.Boolean, nullable=False),
        sa.Column("is_suspended", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "credentials",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("kind", sa.Text, nullable=False),
        _reference("account_id", "accounts"),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("expires_at", sa.DateTime),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "invitations",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column("purpose", sa.Text, nullable=False),
        _reference("account_id", "accounts"),
        sa.Column("places", sa.Integer, nullable=False),
        _reference("made_by", "accounts"),
        sa.Column("expires_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )


def _create_teams() -> None:
    op.create_index(None, "annotators", ["project_id", "account_id"], unique=True)
    op.add_column("projects", sa.Column("overlap_annotators", sa.Integer))
    op.add_column("projects", sa.Column("overlap_percent", sa.Integer))
    op.create_table(
        "adjudicators",
        _reference("project_id", "projects", primary_key=True),
        _reference("account_id", "accounts", primary_key=True),
    )
    op.create_table(
        "assignments",
        _reference("annotator_id", "annotators", primary_key=True),
        sa.Column("line", sa.Integer, primary_key=True),
    )
    op.create_table(
        "project_events",
        sa.Column("id", sa.Integer, primary_key=True),
        _reference("project_id", "projects", nullable=False, index=True),
        _reference("made_by", "accounts"),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
    )


def _reference(name: str, table: str, **options: bool) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{table}.id"), **options)  # type: ignore[arg-type]


def _let_names_repeat(name: str) -> None:
    """Two people may give their own things one name. SQLite must build the table anew for that."""
    connection = op.get_bind()
    if connection.dialect.name != "sqlite":
        op.drop_constraint(f"uq_{name}_name", name)
        return
    table = sa.Table(name, sa.MetaData(), autoload_with=connection, sqlite_autoincrement=True)
    table.constraints -= {c for c in table.constraints if isinstance(c, sa.UniqueConstraint)}
    op.execute("PRAGMA defer_foreign_keys = ON")
    op.execute(f"CREATE TEMPORARY TABLE kept AS SELECT * FROM {name}")
    op.execute(f"UPDATE sqlite_sequence SET name = 'kept' WHERE name = '{name}'")  # the last id
    table.drop(connection)
    table.create(connection)
    op.execute(f"UPDATE sqlite_sequence SET name = '{name}' WHERE name = 'kept'")
    op.execute(f"INSERT INTO {name} SELECT * FROM kept")
    op.execute("DROP TABLE kept")
