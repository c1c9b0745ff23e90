"""Plain HTML forms, because only an HTTP response can set a cookie that scripts cannot read."""

from html import escape
from urllib.parse import urlencode, urlsplit

import streamlit as st

from cijie.workbench.passwords import LONGEST_ACCOUNT_NAME, LONGEST_PASSWORD, SHORTEST_PASSWORD


def show_form(action: str, button: str, *fields: str) -> None:
    page = urlsplit(st.context.url or "").path.rpartition("/")[2]
    query = escape(urlencode(st.query_params.to_dict() | {"page": page}))
    st.html(
        f'<form class="cijie-form" method="post" action="access/{action}?{query}">'
        f"{''.join(fields)}<button>{escape(button)}</button></form>"
    )


def name_field(label: str) -> str:
    return _field(
        label, f'name="username" autocomplete="username" maxlength="{LONGEST_ACCOUNT_NAME}"'
    )


def password_field(label: str, name: str = "password") -> str:
    return _field(label, f'type="password" name="{name}" autocomplete="current-password"')


def new_password_field(label: str) -> str:
    length = f'minlength="{SHORTEST_PASSWORD}" maxlength="{LONGEST_PASSWORD}"'
    return _field(label, f'type="password" name="password" autocomplete="new-password" {length}')


def _field(label: str, attributes: str) -> str:
    return f"<label>{escape(label)}<input {attributes} required></label>"
