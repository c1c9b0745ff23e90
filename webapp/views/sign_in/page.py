"""The way in and, for someone who is in, her account."""

import streamlit as st

from cijie.webapp.address import go, place, show_sections
from cijie.webapp.i18n import error_text, mark, t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import show_notice
from cijie.webapp.server import hosting
from cijie.webapp.state import workspace
from cijie.webapp.views.sign_in import account, people
from cijie.webapp.views.sign_in.forms import (
    name_field,
    new_password_field,
    password_field,
    show_form,
)
from cijie.workbench.gate import Gate
from cijie.workbench.invitations import PARAMETER, Purpose
from cijie.workbench.passwords import SHORTEST_PASSWORD, Refusal, RefusedError
from cijie.workbench.person import Account

_SECTIONS = {
    "sign-ins": (mark("Sign-ins"), account.show_sign_ins),
    "tokens": (mark("API tokens"), account.show_tokens),
    "password": (mark("Password"), account.show_password),
}
_PEOPLE = {"people": (mark("People"), people.render)}


def render() -> None:
    server = hosting.current()
    if not server.needs_sign_in:
        st.info(t("This server runs on your own computer, so it needs no sign-in."))
    elif secret := place().get(PARAMETER):
        _invitation(server.gate, secret)
    elif not workspace().may():
        _sign_in(server.gate)
    elif own := workspace().person.account:
        _account(own)
    else:
        st.title(t("Signed in"), anchor=False)
        st.write(t("With the passphrase, you can read and change what is shared on this server."))
        show_form("sign-out", t("Sign out"))


def _sign_in(gate: Gate) -> None:
    st.title(t("Sign in"), anchor=False)
    st.write(
        t(
            "Stored dictionaries, corpora and annotations need a sign-in. "
            "Without it you have Compare, Results and a scratch dictionary that only you see."
        )
    )
    _show_refusal()
    if has_accounts := gate.has_accounts():
        show_form("sign-in", t("Sign in"), name_field(t("Name")), password_field(t("Password")))
        st.caption(t("For an account or a new password, ask an administrator for a link."))
    if gate.has_passphrase:
        button = t("Use the passphrase") if has_accounts else t("Sign in")
        show_form("sign-in", button, password_field(t("Passphrase"), "passphrase"))
    elif not has_accounts:
        st.info(t("This server has no account yet. Its log has a link that makes the first."))


def _invitation(gate: Gate, secret: str) -> None:
    try:
        invitation = gate.invitation(secret)
    except RefusedError as error:
        go(**{PARAMETER: None, "refused": None})
        st.warning(escape(error_text(error)))
        render()
        return
    password = new_password_field(
        t("Password ({count} characters or more)", count=SHORTEST_PASSWORD)
    )
    if invitation.account_name:
        st.title(t("A new password"), anchor=False)
        name = escape(invitation.account_name)
        st.write(t("It is for {name}, and ends that account's sign-ins and tokens.", name=name))
        _show_refusal()
        show_form("accept", t("Set the password"), password)
        return
    st.title(t("Make your account"), anchor=False)
    st.write(
        t("Choose the name by which your colleagues will know you. It cannot be changed later.")
    )
    if invitation.purpose is not Purpose.MEMBER:
        st.caption(t("You will be an administrator of this server."))
    _show_refusal()
    show_form("accept", t("Make the account"), name_field(t("Name")), password)


def _account(own: Account) -> None:
    st.title(escape(own.name), anchor=False)
    show_form("sign-out", t("Sign out"))
    with st.container():
        show_notice()
    show_sections((_PEOPLE if own.is_administrator else {}) | _SECTIONS)


def _show_refusal() -> None:
    for refusal in Refusal:
        if refusal == place().get("refused"):
            st.error(escape(error_text(RefusedError(refusal))))
