"""Which accounts there are. None is ever deleted or renamed, so history keeps its names."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import starmap

from sqlalchemy import ColumnElement, Connection, insert, select, update

from cijie.db.schema.accounts import accounts
from cijie.db.schema.base import now

ACCOUNT_COLUMNS = accounts.c["id", "name", "is_administrator", "is_suspended"]


@dataclass(frozen=True)
class Account:
    id: int
    name: str
    is_administrator: bool = field(compare=False)
    is_suspended: bool = field(compare=False)


def key_of_name(name: str) -> str:
    """Names that differ only in case, width or spacing are one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def list_accounts(connection: Connection, *conditions: ColumnElement[bool]) -> list[Account]:
    query = select(*ACCOUNT_COLUMNS).where(*conditions).order_by(accounts.c.key)
    return list(starmap(Account, connection.execute(query)))


def account_named(connection: Connection, name: str) -> Account | None:
    return next(iter(list_accounts(connection, accounts.c.key == key_of_name(name))), None)


def name_of(account_id: ColumnElement[int]) -> ColumnElement[str]:
    """For a query: the name of the account that a column refers to, or null."""
    return select(accounts.c.name).where(accounts.c.id == account_id).scalar_subquery()


def read_password_hash(connection: Connection, account_id: int) -> str:
    query = select(accounts.c.password_hash).filter_by(id=account_id)
    return str(connection.execute(query).scalar_one())


def insert_account(
    connection: Connection, name: str, password_hash: str, is_administrator: bool
) -> Account:
    new_account = insert(accounts).values(
        name=name,
        key=key_of_name(name),
        password_hash=password_hash,
        is_administrator=is_administrator,
        is_suspended=False,
        created_at=now(),
    )
    return Account(*connection.execute(new_account.returning(*ACCOUNT_COLUMNS)).one())


@contextmanager
def keeping_standing(connection: Connection) -> Iterator[None]:
    """Around a restore, which must bring back no old password, power or suspended account."""
    standing = accounts.c["password_hash", "is_administrator", "is_suspended"]
    before = connection.execute(select(accounts)).mappings().all()
    yield
    for row in before:
        same = update(accounts).filter_by(key=row["key"], created_at=row["created_at"])
        connection.execute(same.values({column: row[column] for column in standing}))


def update_account(connection: Connection, account_id: int, **columns: object) -> None:
    connection.execute(update(accounts).filter_by(id=account_id).values(columns))
