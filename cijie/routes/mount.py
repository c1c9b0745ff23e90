"""The API's place on the app's server. FastAPI loads at its first request, not at the start."""

from starlette.concurrency import run_in_threadpool
from starlette.responses import RedirectResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from cijie.routes.limits import Limits
from cijie.webapp.server.doorkeeper import API_PATH


def api_routes(limits: Limits) -> list[BaseRoute]:
    to_docs = RedirectResponse(f"{API_PATH}/docs")
    return [
        Route(API_PATH, to_docs),
        Route(f"{API_PATH}/", to_docs),
        Mount(API_PATH, _Deferred(limits)),
    ]


class _Deferred:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._app: ASGIApp | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._app is None:
            built = await run_in_threadpool(self._build)
            self._app = self._app or built  # another request may have been quicker
        await self._app(scope, receive, send)

    def _build(self) -> ASGIApp:
        from cijie.routes.app import build_api

        return build_api(self._limits)
