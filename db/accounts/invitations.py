"""Links that make an account, or give one a new password."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from sqlalchemy import Connection, delete, insert, select, update

from cijie.db.accounts.register import name_of
from cijie.db.schema.accounts import invitations
from cijie.db.schema.base import now


class Purpose(StrEnum):
    MEMBER = "member"
    ADMINISTRATOR = "administrator"
    FIRST_ACCOUNT = "first account"  # an administrator's, for as long as there is no account
    NEW_PASSWORD = "new password"


@dataclass(frozen=True)
class Invitation:
    id: int
    purpose: Purpose
    account_name: str | None  # whose password it replaces
    places: int
    expires_at: datetime


def insert_invitation(
    connection: Connection, digest: str, purpose: Purpose, lifetime: timedelta, **columns: object
) -> None:
    values = {"digest": digest, "purpose": purpose, "expires_at": now() + lifetime}
    connection.execute(insert(invitations).values(values | columns))


def list_invitations(connection: Connection, **wanted: object) -> list[Invitation]:
    """Those that can still be used, newest first."""
    own = invitations.c
    query = select(own.id, own.purpose, name_of(own.account_id), own.places, own.expires_at)
    query = query.filter_by(**wanted).where(own.places > 0, own.expires_at > now())
    rows = connection.execute(query.order_by(own.id.desc()))
    return [Invitation(n, Purpose(why), name, places, end) for n, why, name, places, end in rows]


def take_place(connection: Connection, invitation: Invitation) -> None:
    fewer = update(invitations).values(places=invitations.c.places - 1)
    connection.execute(fewer.filter_by(id=invitation.id))


def delete_invitations(connection: Connection, **wanted: object) -> None:
    connection.execute(delete(invitations).filter_by(**wanted))
