"""What holds for a whole server: who must sign in, its models and its stored work."""

import ipaddress
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from starlette.requests import HTTPConnection

from cijie.core.models.loading import SHIPPED
from cijie.webapp.server.callers import SIGN_IN_COOKIE, bearer_of, caller_of
from cijie.webapp.server.handouts import Handouts
from cijie.webapp.server.offered_models import OfferedModels
from cijie.workbench.gate import Gate
from cijie.workbench.workspace import Person, Storage, Workspace


@dataclass(frozen=True)
class Hosting:
    needs_sign_in: bool
    gate: Gate
    models: OfferedModels
    storage: Storage
    handouts: Handouts = field(default_factory=Handouts)

    def browser_workspace(self, cookies: Mapping[str, str]) -> Workspace | None:
        """None for a stranger."""
        if not self.needs_sign_in:
            return Workspace(self.storage, Person())
        return self.gate.browser_workspace(cookies.get(SIGN_IN_COOKIE, ""))

    def workspace_of(self, request: HTTPConnection) -> Workspace | None:
        """By its bearer, or else its cookie. Too many wrong passphrases raise `RefusedError`."""
        if self.needs_sign_in and (bearer := bearer_of(request)):
            return self.gate.program_workspace(bearer, caller_of(request))
        return self.browser_workspace(request.cookies)


_current: Hosting | None = None


def configure(host: str, models: Sequence[str] = SHIPPED, *, sign_in: bool = False) -> Hosting:
    """The address that the server binds decides on sign-in. Nothing that a client sends does."""
    global _current
    needs_sign_in = sign_in or not is_loopback(host)
    passphrase = os.environ.get("CIJIE_PASSPHRASE", "") if needs_sign_in else ""
    storage = Storage()
    _current = Hosting(needs_sign_in, Gate(storage, passphrase), OfferedModels(models), storage)
    return _current


def current() -> Hosting:
    if _current is None:
        raise RuntimeError("Start the app with `cijie serve`.")
    return _current


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def loses_data_on_restart() -> bool:
    """Whether SQLite is in use on a platform known to wipe its disk: Heroku, Cloud Run, Render."""
    is_sqlite = (os.environ.get("DATABASE_URL") or "sqlite").startswith("sqlite")
    if "DYNO" in os.environ:
        return is_sqlite
    # These two can mount a lasting disk, and a chosen location is taken to be one.
    is_placed = bool(os.environ.get("CIJIE_HOME") or os.environ.get("DATABASE_URL"))
    return is_sqlite and not is_placed and ("K_SERVICE" in os.environ or "RENDER" in os.environ)
