"""Links that an administrator hands out, so that no mail server is needed.

A use that makes one returns its secret, which is not stored and cannot be shown again.
"""

from datetime import timedelta

from cijie.core.errors import CijieError
from cijie.db.accounts.invitations import Invitation as Invitation
from cijie.db.accounts.invitations import Purpose as Purpose
from cijie.db.accounts.invitations import delete_invitations, insert_invitation, list_invitations
from cijie.db.accounts.register import list_accounts
from cijie.db.database import Transaction
from cijie.workbench.passwords import digest_of, new_secret
from cijie.workbench.person import Account, Permission
from cijie.workbench.workspace import Workspace

LIFETIME = timedelta(days=7)
MOST_PLACES = 500
PARAMETER = "invitation"


def invite(workspace: Workspace, places: int = 1, as_administrator: bool = False) -> str:
    """One link, with which so many people can each make an account."""
    purpose = Purpose.ADMINISTRATOR if as_administrator else Purpose.MEMBER
    with workspace.writing(Permission.ADMINISTER) as transaction:
        if not 0 < places <= MOST_PLACES:
            raise CijieError("A link is for 1 to {limit} people.", limit=MOST_PLACES)
        if as_administrator and places > 1:
            raise CijieError("An administrator's link is for one person. Make one for each.")
        return _make(workspace, transaction, purpose, places)


def invite_first(workspace: Workspace) -> str | None:
    """For the first administrator, in place of any earlier such link. None once there is one."""
    with workspace.writing(Permission.ADMINISTER) as transaction:
        if list_accounts(transaction):
            return None
        delete_invitations(transaction, purpose=Purpose.FIRST_ACCOUNT)
        return _make(workspace, transaction, Purpose.FIRST_ACCOUNT)


def reset_password(workspace: Workspace, account: Account) -> str:
    """The old password holds until the link is used."""
    with workspace.writing(Permission.ADMINISTER) as transaction:
        if any(other == account and other.is_suspended for other in list_accounts(transaction)):
            raise CijieError("{name} is suspended. Reinstate the account first.", name=account.name)
        delete_invitations(transaction, account_id=account.id)
        return _make(workspace, transaction, Purpose.NEW_PASSWORD, account_id=account.id)


def listed(workspace: Workspace) -> list[Invitation]:
    """Those that can still be used, newest first."""
    with workspace.reading(Permission.ADMINISTER) as transaction:
        return list_invitations(transaction)


def withdraw(workspace: Workspace, invitation: Invitation) -> None:
    with workspace.writing(Permission.ADMINISTER) as transaction:
        delete_invitations(transaction, id=invitation.id)


def link(server_url: str, secret: str) -> str:
    return f"{server_url.rstrip('/')}/sign-in?{PARAMETER}={secret}"


def _make(
    workspace: Workspace,
    transaction: Transaction,
    purpose: Purpose,
    places: int = 1,
    account_id: int | None = None,
) -> str:
    secret = new_secret()
    columns = {"places": places, "account_id": account_id, "made_by": workspace.person.account_id}
    insert_invitation(transaction, digest_of(secret), purpose, LIFETIME, **columns)
    return secret
