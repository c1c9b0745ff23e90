"""Whatever goes wrong, the answer is a status and `{"detail": "one line"}`."""

import json
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from cijie.core.errors import CijieError
from cijie.workbench.passwords import RefusedError
from cijie.workbench.workspace import NotPermittedError, SignedOutError, StorageError

REFUSED = (CijieError, HTTPException, RequestValidationError)
MEANINGS = {
    400: "The body cannot be read as JSON in UTF-8.",
    401: "Sign-in is on, and the token is missing, wrong or revoked.",
    403: "The request came from another site, or this person may not do that.",
    404: "There is no such route, or no such dictionary for this person.",
    409: "The dictionary has changed since the revision that was given.",
    413: "The request is over a limit of size.",
    415: "The body is not declared as JSON.",
    422: "Something in the request is wrong. The detail names it.",
    429: "Too many requests, or wrong passphrases. `Retry-After` gives the seconds to wait.",
    503: "The model or the database is not ready. Nothing was changed.",
}

_STATUSES = {SignedOutError: 401, NotPermittedError: 403, RefusedError: 429, StorageError: 503}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "60"},
    503: {"Retry-After": "10"},
}
_LONGEST_DETAIL = 1000  # a message may quote what was sent


class Problem(BaseModel):
    detail: str = Field(description="One line that names the cause and the fix.")


def documented() -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": text} for status, text in MEANINGS.items()}


async def refuse(_request: Request, error: Exception) -> Response:
    headers: dict[str, str] = {}
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, dict(error.headers or {})
        detail = MEANINGS[400] if status == 400 else detail  # FastAPI's own names no cause
    elif isinstance(error, RequestValidationError):
        status, detail = 422, _describe(error.errors()[0])
    else:
        status = next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 422)
        detail = str(error)
    body = json.dumps({"detail": detail[:_LONGEST_DETAIL]}, ensure_ascii=False)
    # What is quoted may hold half a surrogate pair, which JSON spells as Python does.
    content = body.encode(errors="backslashreplace")
    return Response(content, status, _HEADERS.get(status, {}) | headers, "application/json")


def _describe(fault: dict[str, Any]) -> str:
    """As `texts[2]: Input should be a valid string.`"""
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']}, at character {fault['loc'][-1]}."
    part, *path = fault["loc"]
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return f"{place.removeprefix('.') or part}: {fault['msg']}."
