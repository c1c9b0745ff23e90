"""What a request says of who sent it."""

from starlette.requests import HTTPConnection

from cijie.workbench.gate import Caller

SIGN_IN_COOKIE, MARK_COOKIE = "cijie_token", "cijie_browser"

# The first that occurs counts, since each claims to be those after it.
_BROWSERS = {"Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}
_SYSTEMS = {
    "iPhone": "iOS",
    "Android": "Android",
    "Windows": "Windows",
    "Mac": "macOS",
    "Linux": "Linux",
}


def caller_of(request: HTTPConnection) -> Caller:
    agent = request.headers.get("user-agent", "")
    parts = (
        next((name for sign, name in known.items() if sign in agent), "")
        for known in (_BROWSERS, _SYSTEMS)
    )
    address = request.client.host if request.client else ""
    return Caller(address, ", ".join(filter(None, parts)), request.cookies.get(MARK_COOKIE, ""))


def bearer_of(request: HTTPConnection) -> str:
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    # Starlette reads a header as Latin-1, and a passphrase is sent as UTF-8.
    sent = bearer.encode("latin-1").decode(errors="replace").strip()
    return sent if scheme.lower() == "bearer" else ""
