"""Whether this visitor may see and change what is stored, or only gets the demo."""

import streamlit as st

from cijie.core.errors import CijieError
from cijie.webapp.server import hosting


def has_access() -> bool:
    """Ask from a page's own thread: elsewhere there is no visitor, so a guarded server says no."""
    return hosting.current().admits(st.context.cookies)


def require_access() -> None:
    if not has_access():
        raise CijieError("The demo cannot use stored data or start long jobs. Sign in first.")
