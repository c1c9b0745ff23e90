"""What the server does before Streamlit sees a request: keeping to one origin, and to size."""

from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from cijie.webapp.server import hosting
from cijie.webapp.server.handouts import MEDIA_PATH
from cijie.workbench.person import Person
from cijie.workbench.workspace import StorageError

API_PATH = "/api/v1"

_LONGEST_FORM = 4096
# The browser itself then refuses any request to another host, whatever a page holds.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'self'"


class Doorkeeper:
    """Refuses what other sites send, a stranger's uploads, and the downloads of others."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _POLICY
            await send(message)

        try:
            refusal = None if scope["type"] == "lifespan" else await _refusal(HTTPConnection(scope))
            if refusal is None:
                await self._app(scope, receive, send_with_policy)
                return
        except StorageError as error:  # the gate's, which does not say where the database is
            refusal = PlainTextResponse(str(error), 503)
        if scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await refusal(scope, receive, send)


async def _refusal(request: HTTPConnection) -> Response | None:
    headers, is_api = request.headers, request.scope["path"].startswith(f"{API_PATH}/")
    # Streamlit would refuse another origin too, but only after asking an outside host about it.
    if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
        reason = "The request came from another site."
        return JSONResponse({"detail": reason}, 403) if is_api else PlainTextResponse(reason, 403)
    if is_api:  # it asks who calls before it reads a body, and has limits of its own
        return None
    size = int(headers.get("content-length", 0))
    if ("transfer-encoding" in headers or size > _LONGEST_FORM) and not await _person(request):
        return PlainTextResponse("The demo takes no files. Sign in first.", 413)
    path, handouts = request.scope["path"], hosting.current().handouts
    if path.startswith(MEDIA_PATH) and not handouts.is_for(await _person(request), path):
        return PlainTextResponse("File not found", 404)  # as for one that nobody has made
    return None


async def _person(request: HTTPConnection) -> Person | None:
    workspace = await run_in_threadpool(hosting.current().browser_workspace, request.cookies)
    return workspace.person if workspace else None
