"""The sign-ins of browsers and the tokens of programs."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, or_, select

from cijie.db.accounts.register import ACCOUNT_COLUMNS, Account
from cijie.db.schema.accounts import accounts, credentials
from cijie.db.schema.base import now

_SHOWN = credentials.c["id", "label", "created_at"]


class CredentialKind(StrEnum):
    SIGN_IN = "sign-in"
    TOKEN = "token"


@dataclass(frozen=True)
class Credential:
    id: int
    label: str  # the browser, or the name that she gave the token
    created_at: datetime


class Holder(NamedTuple):
    credential_id: int
    account: Account | None  # None for a sign-in by passphrase
    is_administrator: bool


def insert_credential(
    connection: Connection,
    digest: str,
    kind: CredentialKind,
    account_id: int | None,
    label: str,
    lifetime: timedelta | None = None,
) -> None:
    connection.execute(delete(credentials).where(~_in_force()))
    new_credential = insert(credentials).values(
        digest=digest,
        kind=kind,
        account_id=account_id,
        label=label,
        created_at=now(),
        expires_at=None if lifetime is None else now() + lifetime,
    )
    connection.execute(new_credential)


def find_holder(
    connection: Connection, kind: CredentialKind, digests: Collection[str]
) -> Holder | None:
    query = select(credentials.c.id, *ACCOUNT_COLUMNS).outerjoin_from(credentials, accounts)
    query = query.where(credentials.c.kind == kind, credentials.c.digest.in_(digests), _in_force())
    if (row := connection.execute(query).first()) is None:
        return None
    account = None if row[1] is None else Account(*row[1:])
    return Holder(row[0], account, bool(row.is_administrator))


def list_credentials(
    connection: Connection, account_id: int, kind: CredentialKind
) -> list[Credential]:
    """Newest first."""
    query = select(*_SHOWN).filter_by(account_id=account_id, kind=kind).where(_in_force())
    return [Credential(*row) for row in connection.execute(query.order_by(credentials.c.id.desc()))]


def delete_credential(connection: Connection, account_id: int | None, credential_id: int) -> None:
    connection.execute(delete(credentials).filter_by(account_id=account_id, id=credential_id))


def delete_credentials(connection: Connection, account_id: int, but: int | None = None) -> None:
    others = credentials.c.id.is_distinct_from(but)
    connection.execute(delete(credentials).filter_by(account_id=account_id).where(others))


def _in_force() -> ColumnElement[bool]:
    return or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > now())
