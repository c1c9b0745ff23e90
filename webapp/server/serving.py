"""Starts the app."""

import errno
import logging
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import BaseRoute

from cijie.core.errors import CijieError
from cijie.webapp.server import hosting
from cijie.webapp.server.access import ROUTES
from cijie.webapp.server.doorkeeper import Doorkeeper
from cijie.webapp.server.tuning import tune_process
from cijie.webapp.server.turns import TurnTaking
from cijie.workbench import invitations
from cijie.workbench.workspace import NotPermittedError, Person, Workspace

_SCRIPT = Path(__file__).parents[1] / "app.py"
_USUAL_PORTS = range(8501, 8601)


def serve(
    host: str,
    port: int | None,
    models: Sequence[str],
    *,
    sign_in: bool,
    open_browser: bool,
    routes: Sequence[BaseRoute] = (),
) -> None:
    """Serve until interrupted. Without a port, take the first free one from 8501.

    `routes` are served beside the pages.
    """
    port = _free_port(host, _USUAL_PORTS if port is None else [port])
    tune_process()
    server = hosting.configure(host, models, sign_in=sign_in)
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    @asynccontextmanager
    async def lifespan(_app: st.App) -> AsyncIterator[None]:
        server.models.start()
        for warning in _warnings(server, url):
            print(f"cijie: {warning}", file=sys.stderr, flush=True)
        print(f"Cijie is at {url} (Ctrl+C stops it)", flush=True)
        if open_browser and not server.needs_sign_in and _has_display():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        yield

    # With no sign-in, a site that points its own name at this machine must not get in.
    own_names = [host, "localhost", "127.0.0.1", "::1"]
    config = {
        "server.address": host,
        "server.port": port,
        "server.allowedHosts": [] if server.needs_sign_in else own_names,
        "client.showErrorDetails": "type" if server.needs_sign_in else "full",
    }
    logging.getLogger("streamlit.runtime.backend_operation_handler").addFilter(_is_a_fault)
    sys.argv = [str(_SCRIPT)]  # Streamlit looks for .streamlit/config.toml beside this
    middleware = [Middleware(Doorkeeper), Middleware(TurnTaking)]
    app = st.App(_SCRIPT, lifespan=lifespan, routes=[*ROUTES, *routes], middleware=middleware)
    with suppress(KeyboardInterrupt):
        app.run(config=config)


def _is_a_fault(record: logging.LogRecord) -> bool:
    """Raising is the only way to refuse a download, and Streamlit would log it as a crash."""
    error = record.exc_info and record.exc_info[1]
    return not (error and isinstance(error.__cause__, NotPermittedError))


def _warnings(server: hosting.Hosting, url: str) -> list[str]:
    warnings = []
    if server.needs_sign_in and not server.gate.has_passphrase:
        warnings += _without_accounts(Workspace(server.storage, Person()), url)
    if hosting.loses_data_on_restart():
        warnings.append(
            "SQLite is on a disk that is wiped at each restart. Set DATABASE_URL to PostgreSQL."
        )
    return warnings


def _without_accounts(workspace: Workspace, url: str) -> list[str]:
    try:
        secret = invitations.invite_first(workspace)
    except CijieError as error:  # the demo needs no database
        return [str(error)]
    if secret is None:
        return []
    return [
        "There is no account and no CIJIE_PASSPHRASE, so every visitor gets only the demo.",
        f"This link makes the first administrator, once: {invitations.link(url, secret)}",
    ]


def _free_port(host: str, candidates: Sequence[int]) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in candidates:
        try:
            with socket.create_server((host, port), family=family) as probe:
                return int(probe.getsockname()[1])
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise CijieError(
                    "Cannot listen on {host}, port {port}. Check --host and --port.",
                    host=host,
                    port=port,
                ) from error
    raise CijieError("Port {port} is in use. Choose another with --port.", port=candidates[0])


def _has_display() -> bool:
    """Without one, Python would start a text browser in the server's own terminal."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("win32", "darwin") or any(os.environ.get(name) for name in names)
