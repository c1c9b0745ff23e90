"""Accounts: making them, their passwords, and what an administrator decides about them."""

from cijie.core.errors import CijieError
from cijie.core.names import clean_name
from cijie.db.accounts import register
from cijie.db.accounts.credentials import delete_credentials
from cijie.db.accounts.invitations import Purpose, delete_invitations
from cijie.db.database import Transaction
from cijie.db.dictionaries.catalogue import inherit_switches
from cijie.workbench.passwords import (
    LONGEST_ACCOUNT_NAME,
    Refusal,
    RefusedError,
    hash_password,
    is_password,
)
from cijie.workbench.person import Account, Permission
from cijie.workbench.workspace import Workspace


def listed(workspace: Workspace) -> list[Account]:
    """By name. Every account may know the others, to ask them into a project."""
    needed = Permission.ACCOUNT if workspace.person.account else Permission.ADMINISTER
    with workspace.reading(needed) as transaction:
        return register.list_accounts(transaction)


def named(workspace: Workspace, name: str) -> Account:
    with workspace.reading(Permission.ADMINISTER) as transaction:
        if found := register.account_named(transaction, name):
            return found
    raise CijieError("There is no account called {name}.", name=name)


def add(workspace: Workspace, name: str, password: str, is_administrator: bool = False) -> Account:
    workspace.require(Permission.ADMINISTER)
    password_hash = hash_password(password)
    with workspace.writing(Permission.ADMINISTER) as transaction:
        return open_account(transaction, name, password_hash, is_administrator)


def change_password(workspace: Workspace, old: str, new: str) -> None:
    """Her tokens and her other sign-ins end."""
    account = workspace.require_account()
    with workspace.reading() as transaction:
        old_hash = register.read_password_hash(transaction, account.id)
    if not is_password(old, old_hash):
        raise CijieError("That is not your present password, so nothing was changed.")
    new_hash = hash_password(new)
    with workspace.revoking(Permission.ACCOUNT) as transaction:
        set_password(transaction, account, new_hash, workspace.person.credential_id)


def set_administrator(workspace: Workspace, account: Account, is_administrator: bool) -> None:
    with workspace.revoking(Permission.ADMINISTER) as transaction:
        _require_another(workspace, account)
        register.update_account(transaction, account.id, is_administrator=is_administrator)
        if not is_administrator:
            delete_invitations(transaction, made_by=account.id)


def set_suspended(workspace: Workspace, account: Account, is_suspended: bool) -> None:
    """Her work stays. Her sign-ins, her tokens and the links that she made end."""
    with workspace.revoking(Permission.ADMINISTER) as transaction:
        _require_another(workspace, account)
        register.update_account(transaction, account.id, is_suspended=is_suspended)
        if is_suspended:
            delete_credentials(transaction, account.id)
            delete_invitations(transaction, made_by=account.id)
            delete_invitations(transaction, account_id=account.id)


def open_account(
    transaction: Transaction, name: str, password_hash: str, is_administrator: bool
) -> Account:
    try:
        name = clean_name(name, LONGEST_ACCOUNT_NAME)
    except CijieError:
        raise RefusedError(Refusal.BAD_NAME) from None
    if register.account_named(transaction, name):
        raise RefusedError(Refusal.NAME_TAKEN)
    account = register.insert_account(transaction, name, password_hash, is_administrator)
    inherit_switches(transaction, account.id)
    delete_invitations(transaction, purpose=Purpose.FIRST_ACCOUNT)
    return account


def set_password(
    transaction: Transaction, account: Account, password_hash: str, kept: int | None = None
) -> None:
    """All that the old password opened is closed, but for the credential that is `kept`."""
    register.update_account(transaction, account.id, password_hash=password_hash)
    delete_credentials(transaction, account.id, but=kept)
    delete_invitations(transaction, account_id=account.id)


def _require_another(workspace: Workspace, account: Account) -> None:
    if account.id == workspace.person.account_id:
        raise CijieError("Ask another administrator to change your own account.")
