"""How a stranger becomes a person: by password, passphrase, invitation, cookie or token."""

import hmac
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NamedTuple

from cijie.core.errors import CijieError
from cijie.db.accounts import register
from cijie.db.accounts.credentials import (
    CredentialKind,
    Holder,
    delete_credential,
    find_holder,
    insert_credential,
)
from cijie.db.accounts.invitations import Invitation, Purpose, list_invitations, take_place
from cijie.db.database import Transaction
from cijie.workbench.accounts import open_account, set_password
from cijie.workbench.credentials import looks_like_token
from cijie.workbench.passwords import (
    SHORTEST_PASSWORD,
    Refusal,
    RefusedError,
    as_typed,
    digest_of,
    hash_password,
    is_password,
    new_secret,
    stretched,
)
from cijie.workbench.person import Account, Person
from cijie.workbench.workspace import Storage, StorageError, Workspace

SIGN_IN_LIFETIME = timedelta(days=14)
TRIES_A_MINUTE = 5  # for one name, from one source
STRANGERS_TRIES_A_MINUTE = 30  # for one name, since a client may lie about its address
# A holder is looked up again after this long. Only what another process revokes waits for that.
TRUSTED_SECONDS = 2

_PASSPHRASE = ""  # in the place of a name
_KNOWN_BROWSER = "known browser"  # with its mark, in the place of an address


class Caller(NamedTuple):
    address: str = ""
    browser: str = ""  # what her list of sign-ins will call it
    mark: str = ""  # from this browser's last sign-in


class Admission(NamedTuple):
    secret: str
    mark: str  # with which this browser's tries are counted apart from any other's


class _WrongTries:
    """Those of the last minute. Tries under one name never hold up another name."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._tries: deque[tuple[float, str, str]] = deque()
        self._lock = threading.Lock()

    def judge(self, name: str, source: str, is_right: Callable[[], bool]) -> bool:
        with self._lock:
            while self._tries and self._clock() - self._tries[0][0] >= 60:
                self._tries.popleft()
            sources = [earlier for _, tried, earlier in self._tries if tried == name]
            is_stranger = not source.startswith(_KNOWN_BROWSER)
            is_besieged = is_stranger and len(sources) >= STRANGERS_TRIES_A_MINUTE
            if is_besieged or sources.count(source) >= TRIES_A_MINUTE:
                raise RefusedError(Refusal.WAIT)
            if not (result := is_right()):
                self._tries.append((self._clock(), name, source))
            return result


class Gate:
    """The way into one server. Each method may block, and is safe in any thread."""

    def __init__(
        self, storage: Storage, passphrase: str = "", clock: Callable[[], float] = time.monotonic
    ) -> None:
        if 0 < len(passphrase) < SHORTEST_PASSWORD:
            raise CijieError(
                "CIJIE_PASSPHRASE is too short. Use at least {count} characters.",
                count=SHORTEST_PASSWORD,
            )
        self.has_passphrase = bool(passphrase)
        self._storage, self._passphrase, self._clock = storage, passphrase, clock
        self._key = passphrase and stretched(passphrase)
        self._wrong_tries = _WrongTries(clock)

    def has_accounts(self) -> bool:
        with self._reading() as transaction:
            return bool(register.list_accounts(transaction))

    def knows(self, caller: Caller, name: str | None) -> bool:
        """Whether her browser has signed in under this name or, without one, by the passphrase."""
        if name is None:
            return _is_marked(caller, self._key)
        with self._reading() as transaction:
            return _is_marked(caller, _account_and_hash(transaction, name)[1])

    def sign_in(self, name: str, password: str, caller: Caller) -> Admission:
        with self._reading() as transaction:
            account, key = _account_and_hash(transaction, name)
        tried, source = f"@{register.key_of_name(name)}", _source(caller, key)
        if not self._wrong_tries.judge(tried, source, lambda: is_password(password, key)):
            raise RefusedError(Refusal.WRONG_PASSWORD)
        with self._writing() as transaction:
            if _account_and_hash(transaction, name)[1] != key:  # reset or suspended meanwhile
                raise RefusedError(Refusal.WRONG_PASSWORD)
            return self._admit(transaction, account, caller)

    def sign_in_by_passphrase(self, attempt: str, caller: Caller) -> Admission:
        if not self._is_passphrase(attempt, caller):
            raise RefusedError(Refusal.WRONG_PASSPHRASE)
        with self._writing() as transaction:
            return self._admit(transaction, None, caller)

    def invitation(self, secret: str) -> Invitation:
        with self._reading() as transaction:
            return _invitation(transaction, secret)

    def accept(self, secret: str, name: str, password: str, caller: Caller) -> Admission:
        """Make the account that a link offers, or set its password, and sign in."""
        self.invitation(secret)  # before the work of hashing
        password_hash = hash_password(password)
        with self._writing() as transaction:
            invitation = _invitation(transaction, secret)
            take_place(transaction, invitation)
            if invitation.account_name is None:
                is_administrator = invitation.purpose is not Purpose.MEMBER
                account = open_account(transaction, name, password_hash, is_administrator)
            elif found := _account_and_hash(transaction, invitation.account_name)[0]:
                set_password(transaction, account := found, password_hash)
            else:
                raise RefusedError(Refusal.BAD_LINK)
            return self._admit(transaction, account, caller)

    def sign_out(self, secret: str) -> None:
        if holder := self._holder(CredentialKind.SIGN_IN, secret):
            with self._writing() as transaction:
                account_id = holder.account.id if holder.account else None
                delete_credential(transaction, account_id, holder.credential_id)

    def browser_workspace(self, secret: str) -> Workspace | None:
        return self._workspace(CredentialKind.SIGN_IN, secret)

    def program_workspace(self, bearer: str, caller: Caller) -> Workspace | None:
        """A program presents a personal token, or the passphrase."""
        if looks_like_token(bearer):
            found = self._workspace(CredentialKind.TOKEN, bearer)
            # A mistyped token is no guess at the passphrase, unless that begins like one.
            if found or not looks_like_token(self._passphrase):
                return found
        if self.has_passphrase and self._is_passphrase(bearer, caller):
            return Workspace(self._storage, Person(came_by_passphrase=True))
        return None

    @contextmanager
    def _reading(self) -> Iterator[Transaction]:
        with _discreetly(), self._storage.database.reading() as transaction:
            yield transaction

    @contextmanager
    def _writing(self) -> Iterator[Transaction]:
        with _discreetly(), self._storage.revoking() as transaction:
            yield transaction

    def _workspace(self, kind: CredentialKind, secret: str) -> Workspace | None:
        if (holder := self._holder(kind, secret)) is None:
            return None
        person = Person(
            # Unchanged, so that a page drawn for an administrator loses its powers with her.
            is_signed_in=lambda: self._holder(kind, secret) == holder,
            account=holder.account,
            came_by_passphrase=holder.account is None,
            credential_id=holder.credential_id,
        )
        return Workspace(self._storage, person)

    def _holder(self, kind: CredentialKind, secret: str) -> Holder | None:
        if not secret:
            return None
        recent, now = self._storage.recent_holders, self._clock()
        holder, trusted_until = recent.get((kind, digest := digest_of(secret)), (None, now))
        if now >= trusted_until:
            with self._reading() as transaction:
                holder = find_holder(transaction, kind, [digest, _signed(self._key, secret)])
            if holder:
                recent[kind, digest] = holder, now + TRUSTED_SECONDS
        return holder

    def _is_passphrase(self, attempt: str, caller: Caller) -> bool:
        is_same = hmac.compare_digest(digest_of(attempt), digest_of(self._passphrase))
        source = _source(caller, self._key)
        return self._wrong_tries.judge(_PASSPHRASE, source, lambda: is_same and self.has_passphrase)

    def _admit(
        self, transaction: Transaction, account: Account | None, caller: Caller
    ) -> Admission:
        secret = new_secret()
        if account:
            key, digest = register.read_password_hash(transaction, account.id), digest_of(secret)
        else:  # stored under the passphrase, so that a new one ends it
            key, digest = self._key, _signed(self._key, secret)
        holder = account.id if account else None
        kind = CredentialKind.SIGN_IN
        insert_credential(transaction, digest, kind, holder, caller.browser, SIGN_IN_LIFETIME)
        return Admission(secret, _mark(key, new_secret()))


@contextmanager
def _discreetly() -> Iterator[None]:
    """A database's failure names its host and user, which are no stranger's business."""
    try:
        yield
    except StorageError as error:
        logging.getLogger(__name__).error("%s", error)
        raise StorageError(
            "The server cannot use its database just now. Try again soon."
        ) from error


def _account_and_hash(transaction: Transaction, name: str) -> tuple[Account | None, str | None]:
    account = register.account_named(transaction, name)
    if account is None or account.is_suspended:
        return None, None
    return account, register.read_password_hash(transaction, account.id)


def _invitation(transaction: Transaction, secret: str) -> Invitation:
    if found := list_invitations(transaction, digest=digest_of(secret)):
        return found[0]
    raise RefusedError(Refusal.BAD_LINK)


def _source(caller: Caller, key: str | None) -> str:
    is_known = _is_marked(caller, key)
    return f"{_KNOWN_BROWSER} {caller.mark}" if is_known else f"address {caller.address}"


def _is_marked(caller: Caller, key: str | None) -> bool:
    genuine = _mark(key or new_secret(), caller.mark.partition(".")[0])
    return hmac.compare_digest(as_typed(caller.mark), as_typed(genuine))


def _mark(key: str, nonce: str) -> str:
    return f"{nonce}.{_signed(key, f'{_KNOWN_BROWSER} {nonce}')}"


def _signed(key: str, text: str) -> str:
    return hmac.new(as_typed(key), as_typed(text), "sha256").hexdigest()
