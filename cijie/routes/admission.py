"""Who calls, and whether she may now. All is settled before a request's body is read."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, TypeVar

import anyio
from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cijie.routes.limits import Limits
from cijie.routes.refusals import REFUSED, refuse
from cijie.webapp.server import hosting
from cijie.webapp.server.doorkeeper import API_PATH
from cijie.workbench.workspace import Workspace

T = TypeVar("T")

_PUBLIC = (f"{API_PATH}/docs", f"{API_PATH}/openapi.json")
_WORK_AT_ONCE = 2  # for the whole server, so that its pages still answer and its memory holds


class Allowance:
    """What one person has asked of late. Only the server's event loop touches it."""

    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self.turn = anyio.Lock()
        self._limits, self._clock = limits, clock
        self._times: deque[float] = deque(maxlen=limits.requests_a_minute)
        self._under_way = 0

    @contextmanager
    def spending(self) -> Iterator[None]:
        now, limits = self._clock(), self._limits
        if len(self._times) == self._times.maxlen and (wait := self._times[0] + 60 - now) > 0:
            raise _too_many(f"{limits.requests_a_minute:,} requests a minute", wait)
        if self._under_way >= limits.requests_at_once:
            raise _too_many(f"{limits.requests_at_once:,} requests at once", 1)
        self._times.append(now)
        self._under_way += 1
        try:
            yield
        finally:
            self._under_way -= 1


@dataclass(frozen=True)
class Admitted:
    workspace: Workspace
    limits: Limits
    turn: anyio.Lock
    workers: anyio.CapacityLimiter

    async def work(self, function: Callable[[], T]) -> T:
        """Her long calls run one by one, so that no queue of hers holds up another person."""
        async with self.turn:
            return await anyio.to_thread.run_sync(function, limiter=self.workers)


class Admitter:
    """Middleware, since FastAPI reads a body before it runs a route's dependencies."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits
        self._allowances = defaultdict[int | None, Allowance](lambda: Allowance(limits))
        self._workers = anyio.CapacityLimiter(_WORK_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _PUBLIC:
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        try:
            workspace = await _workspace_of(request)
            allowance = self._allowances[workspace.person.account_id]
            with allowance.spending():
                self._check_body(request)
                admitted = Admitted(workspace, self._limits, allowance.turn, self._workers)
                await self._app({**scope, "admitted": admitted}, self._counting(receive), send)
        except REFUSED as error:
            await (await refuse(request, error))(scope, receive, send)

    def _check_body(self, request: Request) -> None:
        size = int(request.headers.get("content-length", 0))
        self._check_size(size)
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if (size or "transfer-encoding" in request.headers) and kind != "application/json":
            raise HTTPException(415, "Send JSON, with the header Content-Type: application/json.")

    def _counting(self, receive: Receive) -> Receive:
        """A body that comes in chunks states no size."""
        size = 0

        async def receive_counted() -> Message:
            nonlocal size
            message = await receive()
            self._check_size(size := size + len(message.get("body", b"")))
            return message

        return receive_counted

    def _check_size(self, size: int) -> None:
        if size > (most := self._limits.body_bytes):
            raise HTTPException(413, f"A request may hold {most:,} bytes. Send it in parts.")


async def _workspace_of(request: Request) -> Workspace:
    server = hosting.current()
    # With no sign-in, a site that points its own name at this machine must not get in.
    is_misnamed = not (server.needs_sign_in or hosting.is_loopback(request.url.hostname or ""))
    # A browser sends no Origin for a picture or a link, but it still says where they stood.
    if is_misnamed or request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        raise HTTPException(403, "The request came from another site.")
    if workspace := await run_in_threadpool(server.workspace_of, request):
        return workspace
    raise HTTPException(
        401, "This server needs a valid token or its passphrase: Authorization: Bearer TOKEN."
    )


def _too_many(limit: str, seconds: float) -> HTTPException:
    detail = f"The limit is {limit}. Wait, and send more texts in each."
    return HTTPException(429, detail, {"Retry-After": str(math.ceil(seconds))})


_BEARER = HTTPBearer(
    description="Where sign-in is on: a personal token, or the server's passphrase.",
    auto_error=False,
)


async def _admitted(request: Request, _: Annotated[object, Depends(_BEARER)]) -> Admitted:
    admitted: Admitted = request.scope["admitted"]
    return admitted


Requester = Annotated[Admitted, Depends(_admitted)]
