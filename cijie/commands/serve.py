"""`cijie serve`."""

from typing import Annotated

import typer

from cijie.routes.limits import REQUESTS_A_MINUTE, Limits


def command(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs sign-in.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="[default: the first free from 8501]")
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "-m",
            help="Offer only this model: lstm, bert, open or a folder. Repeat it for several; the "
            "first opens the app and the last is preferred.  [default: lstm, open, bert]",
        ),
    ] = None,
    sign_in: Annotated[
        bool,
        typer.Option(
            "--sign-in",
            envvar="CIJIE_SIGN_IN",
            help="Ask for an account or CIJIE_PASSPHRASE on loopback too, as behind a proxy.",
        ),
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open a browser when there is no sign-in.")] = True,
    api_rate: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=1,
            max=10**6,
            envvar="CIJIE_API_RATE",
            help="The requests a minute that one person may send to the HTTP API.",
        ),
    ] = REQUESTS_A_MINUTE,
) -> None:
    """Open the workbench in a browser. Its HTTP API is described at /api/v1/docs.

    Example: cijie serve --port 8600 --model lstm
    """
    from cijie.core.models.loading import SHIPPED
    from cijie.routes.mount import api_routes
    from cijie.webapp.server.serving import serve

    routes = api_routes(Limits(requests_a_minute=api_rate))
    serve(host, port, model or SHIPPED, sign_in=sign_in, open_browser=browser, routes=routes)
