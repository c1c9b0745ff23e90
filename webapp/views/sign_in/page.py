"""Plain HTML forms, because only an HTTP response can set a cookie that scripts cannot read."""

from html import escape
from urllib.parse import urlencode, urlsplit

import streamlit as st

from cijie.webapp.i18n import mark, t
from cijie.webapp.server import hosting
from cijie.webapp.state import workspace

_REFUSALS = {
    "wrong": mark("That is not the passphrase."),
    "wait": mark("Too many wrong tries. Wait a minute, then try again."),
}


def render() -> None:
    server = hosting.current()
    if not server.needs_sign_in:
        st.info(t("This server runs on your own computer, so it needs no sign-in."))
    elif workspace().may():
        st.title(t("Signed in"), anchor=False)
        st.write(t("You can read and change everything that is stored on this server."))
        _form("sign-out", t("Sign out"))
    else:
        st.title(t("Sign in"), anchor=False)
        st.write(
            t(
                "Stored dictionaries, corpora and annotations need this server's passphrase. "
                "Without it you have Compare, Results and a scratch dictionary that only you see."
            )
        )
        if not server.gate.has_passphrase:
            st.info(t("This server has no passphrase. Its owner can set CIJIE_PASSPHRASE."))
            return
        if refusal := _REFUSALS.get(st.query_params.get("refused", "")):
            st.error(t(refusal))
        field = '<input type="password" name="passphrase" autocomplete="current-password" required>'
        _form("sign-in", t("Sign in"), f"<label>{escape(t('Passphrase'))}{field}</label>")


def _form(action: str, button: str, fields: str = "") -> None:
    page = urlsplit(st.context.url or "").path.rpartition("/")[2]
    query = escape(urlencode(st.query_params.to_dict() | {"page": page}))
    st.html(
        f'<form class="cijie-form" method="post" action="access/{action}?{query}">'
        f"{fields}<button>{escape(button)}</button></form>"
    )
