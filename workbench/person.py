"""Who acts, and the rules that need no more than that: permissions, and private or shared."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from cijie.core.errors import CijieError
from cijie.db.accounts.ownership import Ownership as Ownership
from cijie.db.accounts.register import Account as Account


class Permission(Enum):
    ENTRIES = auto()  # to keep dictionary entries and try them out
    STORED_WORK = auto()  # texts, projects, runs, criteria and long jobs
    ACCOUNT = auto()  # what only an account has, such as tokens
    ADMINISTER = auto()  # accounts, invitations and backups


class NotPermittedError(CijieError):
    """This person may not do that, whatever she gives."""


class SignedOutError(NotPermittedError):
    """The person's sign-in ended after her page was drawn."""


@dataclass(frozen=True)
class Person:
    """By default whoever runs the process: she has no account, and the database is hers."""

    is_guest: bool = False
    is_signed_in: Callable[[], bool] = lambda: True  # asked anew for each call, from any thread
    account: Account | None = None
    came_by_passphrase: bool = False
    credential_id: int | None = None  # the sign-in or the token that she came with

    @property
    def account_id(self) -> int | None:
        return self.account.id if self.account else None

    @property
    def is_administrator(self) -> bool:
        if self.account:
            return self.account.is_administrator
        return not (self.is_guest or self.came_by_passphrase)

    @property
    def ownership(self) -> Ownership:
        """That of a thing that she makes now."""
        account = self.account
        return Ownership(account.id, account.name, is_private=True) if account else Ownership()

    def refusal(self, permission: Permission) -> NotPermittedError | None:
        if not self.is_signed_in():
            return SignedOutError("You have signed out, so nothing was changed. Sign in again.")
        if self.is_guest and permission is not Permission.ENTRIES:
            return NotPermittedError(
                "The demo cannot use stored data or start long jobs. Sign in first."
            )
        if permission is Permission.ACCOUNT and not self.account:
            return NotPermittedError("This needs an account. Sign in with one.")
        if permission is Permission.ADMINISTER and not self.is_administrator:
            return NotPermittedError("Only an administrator of this server can do that.")
        return None

    def owns(self, thing: Ownership) -> bool:
        """Those without an account own together what nobody does."""
        return thing.owner_id == self.account_id

    def sees(self, thing: Ownership) -> bool:
        return self.owns(thing) or not thing.is_private

    def manages(self, thing: Ownership) -> bool:
        """Whether she may rename or delete it."""
        return self.owns(thing) or (self.is_administrator and not thing.is_private)

    def can_share(self, thing: Ownership) -> bool:
        """Whether she may say if it is private."""
        return self.account is not None and self.owns(thing)

    def require_seeing(self, thing: Ownership) -> None:
        if not self.sees(thing):
            raise NotPermittedError("That is private. Ask its owner to share it.")

    def require_managing(self, thing: Ownership) -> None:
        if not self.manages(thing):
            raise NotPermittedError("Only its owner or an administrator can do that.")

    def require_sharing(self, thing: Ownership) -> None:
        if not self.can_share(thing):
            raise NotPermittedError("Only the account that made it can say whether it is shared.")

    def label(self, name: str, thing: Ownership) -> str:
        """Another's thing goes by its owner's name too, since she may have one of that name."""
        return name if self.owns(thing) or not thing.owner_name else f"{name} · {thing.owner_name}"
