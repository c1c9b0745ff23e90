"""A person's own sign-ins, API tokens and password."""

from functools import partial

import streamlit as st

from cijie.webapp.components.prompts import name_form
from cijie.webapp.i18n import t
from cijie.webapp.notices import noticing_errors, notify
from cijie.webapp.server.doorkeeper import API_PATH
from cijie.webapp.state import workspace
from cijie.webapp.views.sign_in.listing import reveal, show_line, show_revealed
from cijie.workbench import accounts, credentials
from cijie.workbench.credentials import CredentialKind
from cijie.workbench.gate import SIGN_IN_LIFETIME


def show_sign_ins() -> None:
    st.caption(t("A sign-in lasts {days} days, unless you end it.", days=SIGN_IN_LIFETIME.days))
    _show_credentials(CredentialKind.SIGN_IN, t("End it"))


def show_tokens() -> None:
    def make(name: str) -> None:
        reveal("token", credentials.make_token(workspace(), name))

    about = t("A program sends a token as `Authorization: Bearer …`, and then acts as you.")
    manual = t("The API's documentation")
    st.caption(f"{about} [{manual}](.{API_PATH}/docs)")
    name_form("new-token", t("What it is for"), "", t("Make a token"), make)
    show_revealed("token")
    _show_credentials(CredentialKind.TOKEN, t("Revoke"))


def show_password() -> None:
    @noticing_errors()
    def change() -> None:
        old, new = st.session_state["old-password"], st.session_state["new-password"]
        accounts.change_password(workspace(), old, new)
        notify(t("Your password is changed."))

    st.caption(t("A new password ends your other sign-ins and your tokens."))
    with st.form("password", border=False, clear_on_submit=True, width=360):
        field = partial(st.text_input, type="password")
        field(t("Present password"), key="old-password", autocomplete="current-password")
        field(t("New password"), key="new-password", autocomplete="new-password")
        st.form_submit_button(t("Change the password"), on_click=change)


def _show_credentials(kind: CredentialKind, verb: str) -> None:
    for credential in credentials.listed(workspace(), kind):
        when = f"{credential.created_at:%Y-%m-%d %H:%M} UTC"
        if credential.id == workspace().person.credential_id:
            when += f" · {t('This browser')}"
        revoke = partial(credentials.revoke, workspace(), credential)
        name = credential.label or t("A browser")
        show_line(f"credential-{credential.id}", name, when, verb, revoke)
