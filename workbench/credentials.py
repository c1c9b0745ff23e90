"""A person's own sign-ins and API tokens."""

from cijie.core.errors import CijieError
from cijie.core.names import clean_name
from cijie.db.accounts.credentials import Credential as Credential
from cijie.db.accounts.credentials import CredentialKind as CredentialKind
from cijie.db.accounts.credentials import delete_credential, insert_credential, list_credentials
from cijie.workbench.passwords import digest_of, new_secret
from cijie.workbench.person import Permission
from cijie.workbench.workspace import Workspace

MOST_TOKENS = 20

_PREFIX = "cijie_"


def listed(workspace: Workspace, kind: CredentialKind) -> list[Credential]:
    """Newest first."""
    account = workspace.require_account()
    with workspace.reading() as transaction:
        return list_credentials(transaction, account.id, kind)


def make_token(workspace: Workspace, name: str) -> str:
    """It acts as she does until it is revoked. It is not stored, and cannot be shown again."""
    account, token = workspace.require_account(), _PREFIX + new_secret()
    name = clean_name(name)
    with workspace.writing() as transaction:
        held = list_credentials(transaction, account.id, CredentialKind.TOKEN)
        if any(credential.label == name for credential in held):
            raise CijieError("You have a token called {name}. Choose another name.", name=name)
        if len(held) >= MOST_TOKENS:
            raise CijieError("An account has up to {limit} tokens. Revoke one.", limit=MOST_TOKENS)
        insert_credential(transaction, digest_of(token), CredentialKind.TOKEN, account.id, name)
    return token


def looks_like_token(text: str) -> bool:
    return text.startswith(_PREFIX)


def revoke(workspace: Workspace, credential: Credential) -> None:
    with workspace.revoking(Permission.ACCOUNT) as transaction:
        delete_credential(transaction, workspace.person.account_id, credential.id)
