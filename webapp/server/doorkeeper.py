"""What the server does before Streamlit sees a request: sign-in, and keeping to one origin."""

from urllib.parse import parse_qs, urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from cijie.webapp.server import hosting
from cijie.webapp.server.gate import COOKIE, TOKEN_SECONDS, TooManyTriesError

_LONGEST_FORM = 4096
# The browser itself then refuses any request to another host, whatever a page holds.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'self'"


class Doorkeeper:
    """Refuses what other sites send, and uploads by which a demo visitor could fill the memory."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _POLICY
            await send(message)

        refusal = None if scope["type"] == "lifespan" else _refusal(HTTPConnection(scope))
        if refusal is None:
            await self._app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await refusal(scope, receive, send)


def _refusal(request: HTTPConnection) -> Response | None:
    headers = request.headers
    # Streamlit would refuse another origin too, but only after asking an outside host about it.
    if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
        return PlainTextResponse("The request came from another site.", 403)
    if not hosting.current().admits(request.cookies) and (
        "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _LONGEST_FORM
    ):
        return PlainTextResponse("The demo takes no files. Sign in first.", 413)
    return None


async def _sign_in(request: Request) -> Response:
    form = parse_qs((await request.body()).decode(errors="replace"))
    try:
        token = hosting.current().gate.sign_in(form.get("passphrase", [""])[0])
    except TooManyTriesError:
        return _back(request, refused="wait")
    if token is None:
        return _back(request, refused="wrong")
    response = _back(request)
    # Behind a proxy that ends TLS, only the browser's own word says that it used https.
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, token, TOKEN_SECONDS, secure=secure, httponly=True, samesite="lax")
    return response


async def _sign_out(request: Request) -> Response:
    hosting.current().gate.sign_out(request.cookies.get(COOKIE, ""))
    response = _back(request)
    response.delete_cookie(COOKIE)
    return response


def _back(request: Request, refused: str = "") -> Response:
    """To the page that held the form, with its settings, so that a shared link outlasts sign-in."""
    query = dict(request.query_params)
    page = query.pop("page", "")
    query.pop("refused", None)
    if refused:
        query["refused"] = refused
    if not page.isalpha():
        page = "sign-in" if refused else ""
    return RedirectResponse(f"../{page}?{urlencode(query)}".removesuffix("?"), 303)


ROUTES = [
    Route("/access/sign-in", _sign_in, methods=["POST"]),
    Route("/access/sign-out", _sign_out, methods=["POST"]),
]
