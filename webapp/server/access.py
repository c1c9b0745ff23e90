"""Where the forms of the sign-in page are sent."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from cijie.webapp.server import hosting
from cijie.webapp.server.callers import MARK_COOKIE, SIGN_IN_COOKIE, caller_of
from cijie.workbench.gate import SIGN_IN_LIFETIME, Admission, Caller, Gate
from cijie.workbench.invitations import PARAMETER
from cijie.workbench.passwords import Refusal, RefusedError

Form = Mapping[str, str]
Admit = Callable[[Gate, Form, Caller], Admission]

MOST_WAITING = 10  # forms from one address, each of which may cost a hash

_MARK_SECONDS = 365 * 24 * 3600
# Its own thread, so that a crowd at the door takes none from those who are inside.
_porter = ThreadPoolExecutor(1, "cijie-sign-in")
_waiting = Counter[str]()  # by address; only the server's event loop touches it


def _sign_in(gate: Gate, form: Form, caller: Caller) -> Admission:
    if "passphrase" in form:
        return gate.sign_in_by_passphrase(form["passphrase"], caller)
    return gate.sign_in(form["username"], form["password"], caller)


def _accept(gate: Gate, form: Form, caller: Caller) -> Admission:
    return gate.accept(form[PARAMETER], form["username"], form["password"], caller)


async def _in_turn(admit: Admit, form: Form, caller: Caller) -> Admission:
    """Tries are counted by name, so only this keeps ever new names from holding everyone up."""
    gate, name = hosting.current().gate, None if "passphrase" in form else form["username"]
    is_crowded = _waiting[caller.address] >= MOST_WAITING
    has_mark = bool(caller.mark)
    if is_crowded and not (has_mark and await run_in_threadpool(gate.knows, caller, name)):
        raise RefusedError(Refusal.CROWDED)
    _waiting[caller.address] += 1
    try:
        return await asyncio.wrap_future(_porter.submit(admit, gate, form, caller))
    finally:
        _waiting[caller.address] -= 1
        if not _waiting[caller.address]:
            del _waiting[caller.address]


def _entrance(path: str, admit: Admit) -> Route:
    async def answer(request: Request) -> Response:
        form = defaultdict(str, parse_qsl((await request.body()).decode(errors="replace")))
        form.setdefault(PARAMETER, request.query_params.get(PARAMETER, ""))
        try:
            admission = await _in_turn(admit, form, caller_of(request))
        except RefusedError as error:
            return _back(request, refused=error.refusal)
        response = _back(request)
        # Behind a proxy that ends TLS, only the browser's own word says that it used https.
        secure = request.headers.get("origin", "").startswith("https:")
        for name, value, seconds in (
            (SIGN_IN_COOKIE, admission.secret, int(SIGN_IN_LIFETIME.total_seconds())),
            (MARK_COOKIE, admission.mark, _MARK_SECONDS),
        ):
            response.set_cookie(name, value, seconds, secure=secure, httponly=True, samesite="lax")
        return response

    return Route(f"/access/{path}", answer, methods=["POST"])


async def _sign_out(request: Request) -> Response:
    secret = request.cookies.get(SIGN_IN_COOKIE, "")
    await run_in_threadpool(hosting.current().gate.sign_out, secret)
    response = _back(request)
    response.delete_cookie(SIGN_IN_COOKIE)
    return response


def _back(request: Request, refused: str = "") -> Response:
    """To the page that held the form, with its settings, so that a shared link outlasts sign-in."""
    query = dict(request.query_params)
    page = query.pop("page", "")
    query.pop("refused", None)
    if refused:
        query["refused"] = refused
    elif query.pop(PARAMETER, None):
        page = "annotate"
    if not page.isalpha():
        page = "sign-in" if refused else ""
    return RedirectResponse(f"../{page}?{urlencode(query)}".removesuffix("?"), 303)


ROUTES = [
    _entrance("sign-in", _sign_in),
    _entrance("accept", _accept),
    Route("/access/sign-out", _sign_out, methods=["POST"]),
]
