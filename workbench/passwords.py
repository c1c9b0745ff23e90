"""Passwords, which people choose, and secrets, which the server draws."""

import hashlib
import secrets
import threading
import unicodedata
from enum import StrEnum
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from cijie.core.errors import CijieError

SHORTEST_PASSWORD, LONGEST_PASSWORD = 12, 256
LONGEST_ACCOUNT_NAME = 40

# OWASP's least for argon2id. One hash at a time, so that no crowd takes more than its 19 MiB.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_hashing = threading.Lock()


class Refusal(StrEnum):
    """Why a form at the door was refused. It travels back to the page in the URL."""

    WRONG_PASSPHRASE = "wrong"
    WRONG_PASSWORD = "password"
    WAIT = "wait"
    CROWDED = "crowded"
    BAD_LINK = "link"
    BAD_NAME = "name"
    NAME_TAKEN = "taken"
    BAD_PASSWORD = "short"


_REASONS = {
    Refusal.WRONG_PASSPHRASE: CijieError("That is not the passphrase."),
    Refusal.WRONG_PASSWORD: CijieError("The name or the password is wrong."),
    Refusal.WAIT: CijieError("Too many wrong tries. Wait a minute, then try again."),
    Refusal.CROWDED: CijieError("Too many are signing in from your address at once. Try again."),
    Refusal.BAD_LINK: CijieError(
        "This link has been used, has expired or was withdrawn. Ask an administrator for another."
    ),
    Refusal.BAD_NAME: CijieError(
        "A name needs 1 to {limit} printable characters.", limit=LONGEST_ACCOUNT_NAME
    ),
    Refusal.NAME_TAKEN: CijieError("Another account has that name. Choose another."),
    Refusal.BAD_PASSWORD: CijieError(
        "A password needs {least} to {most} characters.",
        least=SHORTEST_PASSWORD,
        most=LONGEST_PASSWORD,
    ),
}


class RefusedError(CijieError):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(_REASONS[refusal].template, **_REASONS[refusal].values)
        self.refusal = refusal


def hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise RefusedError(Refusal.BAD_PASSWORD)
    with _hashing:
        return _hasher.hash(as_typed(password))


def is_password(attempt: str, password_hash: str | None) -> bool:
    """Without a hash it takes as long, so that the time does not tell which names exist."""
    password_hash = password_hash or _nobodys_hash()
    try:
        with _hashing:
            return _hasher.verify(password_hash, as_typed(attempt))
    except (VerificationError, InvalidHashError):
        return False


@cache
def stretched(passphrase: str) -> str:
    """A key from which the passphrase is as slow to guess as a password is from its hash."""
    with _hashing:
        return _hasher.hash(as_typed(passphrase), salt=b"cijie passphrase")


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest_of(secret: str) -> str:
    """A drawn secret is too long to guess, so a quick hash keeps it."""
    return hashlib.sha256(as_typed(secret)).hexdigest()


def as_typed(text: str) -> bytes:
    """The same however a keyboard composed it."""
    return unicodedata.normalize("NFC", text).encode(errors="replace")


@cache
def _nobodys_hash() -> str:
    return hash_password(new_secret())
