"""The passphrase check, its limit on tries, and the tokens of those who passed it."""

import hashlib
import hmac
import secrets
import threading
import time
import unicodedata
from collections import deque
from collections.abc import Callable

from cijie.core.errors import CijieError

COOKIE = "cijie_token"
SHORTEST_PASSPHRASE = 12
TRIES_A_MINUTE = 5
TOKEN_SECONDS = 14 * 24 * 3600


class TooManyTriesError(Exception):
    """The passphrase was not looked at."""


class Gate:
    """Tries are counted for the whole server, since a client can claim to be anyone."""

    def __init__(self, passphrase: str, clock: Callable[[], float] = time.monotonic) -> None:
        if 0 < len(passphrase) < SHORTEST_PASSPHRASE:
            raise CijieError(
                "CIJIE_PASSPHRASE is too short. Use at least {count} characters.",
                count=SHORTEST_PASSPHRASE,
            )
        self.has_passphrase = bool(passphrase)
        self._digest = _digest(passphrase)
        self._clock = clock
        self._failures: deque[float] = deque(maxlen=TRIES_A_MINUTE)
        self._expiries: dict[bytes, float] = {}
        self._lock = threading.Lock()

    def sign_in(self, attempt: str) -> str | None:
        """A new token, or None if the attempt is wrong."""
        with self._lock:
            now = self._clock()
            if len(self._failures) == TRIES_A_MINUTE and now - self._failures[0] < 60:
                raise TooManyTriesError
            if not (hmac.compare_digest(_digest(attempt), self._digest) and self.has_passphrase):
                self._failures.append(now)
                return None
            token = secrets.token_urlsafe(32)
            self._expiries[_digest(token)] = now + TOKEN_SECONDS
            return token

    def admits(self, token: str) -> bool:
        return self._clock() < self._expiries.get(_digest(token), float("-inf"))

    def sign_out(self, token: str) -> None:
        self._expiries.pop(_digest(token), None)


def _digest(secret: str) -> bytes:
    """Of one length for any secret, and the same however a keyboard composed it."""
    return hashlib.sha256(unicodedata.normalize("NFC", secret).encode(errors="replace")).digest()
