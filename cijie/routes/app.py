"""The API as one FastAPI app, with its description."""

from fastapi import APIRouter, FastAPI
from fastapi.responses import HTMLResponse
from starlette.middleware import Middleware

import cijie
from cijie.routes import cutting, dictionaries, evidence, refusals
from cijie.routes.admission import Admitter, Requester
from cijie.routes.fields import Reply
from cijie.routes.limits import Limits
from cijie.routes.manual import manual_page
from cijie.webapp.server import hosting
from cijie.webapp.server.doorkeeper import API_PATH
from cijie.workbench import criteria

_DESCRIPTION = """\
Chinese word segmentation under the criteria of several corpora. A row is a model's imitation of a \
corpus, not that standard's own ruling.

Bodies are JSON in UTF-8. Where sign-in is on, send `Authorization: Bearer TOKEN`, with a personal \
token or the server's passphrase. Requests from other sites are refused.

A request may hold {0.body_bytes:,} bytes, {0.texts:,} texts, {0.entries:,} entries and \
{0.characters:,} characters ({0.bert_characters:,} under `bert`). One person may send \
{0.requests_a_minute:,} requests a minute, and {0.requests_at_once:,} at once."""

_router = APIRouter(tags=["Server"])


class ServerReply(Reply):
    version: str
    models: dict[str, list[str]]
    """Those that are ready, the default first, each with the criteria that you may use."""
    limits: Limits


@_router.get("/server", summary="List the models, criteria and limits")
def describe_server(requester: Requester) -> ServerReply:
    models = {
        name: list(criteria.added_to(requester.workspace, model).criteria)
        for name, model in hosting.current().models.ready.items()
    }
    return ServerReply(version=cijie.__version__, models=models, limits=requester.limits)


def build_api(limits: Limits) -> FastAPI:
    api = FastAPI(
        title="Cijie API",
        version="1",
        description=_DESCRIPTION.format(limits),
        servers=[{"url": API_PATH}],
        responses=refusals.documented(),
        generate_unique_id_function=lambda route: route.name,
        middleware=[Middleware(Admitter, limits)],
        exception_handlers=dict.fromkeys(refusals.REFUSED, refusals.refuse),
        # FastAPI's own pages load from another host, and its telemetry may send to one.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    for router in (cutting.router, evidence.router, dictionaries.router, _router):
        api.include_router(router)

    @api.get("/docs", include_in_schema=False)
    def manual() -> HTMLResponse:
        return HTMLResponse(manual_page(api.openapi(), hosting.current().needs_sign_in))

    return api
