"""`cijie serve`."""

from typing import Annotated

import typer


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
            help="Offer only this model: lstm, bert or a folder. Repeat it for several; the first "
            "opens the app and the last is preferred.  [default: lstm, bert]",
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
) -> None:
    """Open the workbench in a browser.

    Example: cijie serve --port 8600 --model lstm
    """
    from cijie.core.models.loading import SHIPPED
    from cijie.webapp.server.serving import serve

    serve(host, port, model or SHIPPED, sign_in=sign_in, open_browser=browser)
