"""What an administrator does: invite people, and look after their accounts."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urljoin

import pandas as pd
import streamlit as st

from cijie.webapp.address import pick_stored
from cijie.webapp.i18n import t, tn
from cijie.webapp.notices import noticing_errors
from cijie.webapp.state import workspace
from cijie.webapp.views.sign_in.listing import reveal, show_line, show_revealed
from cijie.workbench import accounts, invitations
from cijie.workbench.invitations import MOST_PLACES, Invitation, Purpose
from cijie.workbench.person import Account


def render() -> None:
    _invitations()
    st.subheader(t("Accounts"), anchor=False)
    known = {str(account.id): account for account in accounts.listed(workspace())}
    rows = [(account.name, _standing(account)) for account in known.values()]
    table = pd.DataFrame(rows, columns=[t("Name"), t("Standing")])
    st.dataframe(table, hide_index=True, width=600, alt=t("Accounts"))
    others = {key: a.name for key, a in known.items() if a != workspace().person.account}
    row = st.container(horizontal=True, vertical_alignment="bottom")
    if chosen := pick_stored(row, t("Account"), others, "account", or_nobody=True, width=240):
        with row:
            _actions(known[chosen])
    show_revealed("reset")


def _invitations() -> None:
    @noticing_errors()
    def invite() -> None:
        _reveal_link("invitation", invitations.invite(workspace(), st.session_state["places"]))

    st.subheader(t("Invitations"), anchor=False)
    st.caption(
        t(
            "Send a link by any means. Each person makes her own account with it, within "
            "{days} days.",
            days=invitations.LIFETIME.days,
        )
    )
    with (
        st.form("invite", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.number_input(t("How many people"), 1, MOST_PLACES, key="places", width=160)
        st.form_submit_button(t("Make a link"), type="primary", on_click=invite)
    show_revealed("invitation")
    for invitation in invitations.listed(workspace()):
        until = t("Until {time} UTC", time=f"{invitation.expires_at:%Y-%m-%d %H:%M}")
        withdraw = partial(invitations.withdraw, workspace(), invitation)
        show_line(f"link-{invitation.id}", _title(invitation), until, t("Withdraw"), withdraw)


def _actions(account: Account) -> None:
    def reset() -> None:
        _reveal_link("reset", invitations.reset_password(workspace(), account))

    suspend = partial(accounts.set_suspended, workspace(), account, not account.is_suspended)
    promote = partial(
        accounts.set_administrator, workspace(), account, not account.is_administrator
    )
    actions: dict[str, Callable[[], None]] = {}
    if not account.is_suspended:
        role = t("Make a member") if account.is_administrator else t("Make an administrator")
        actions |= {t("Link for a new password"): reset, role: promote}
    actions[t("Reinstate") if account.is_suspended else t("Suspend")] = suspend
    for label, act in actions.items():
        st.button(label, f"account-{account.id}-{label}", on_click=noticing_errors()(act))


def _reveal_link(slot: str, secret: str) -> None:
    reveal(slot, invitations.link(urljoin(st.context.url or "", "."), secret))


def _standing(account: Account) -> str:
    if account.is_suspended:
        return t("Suspended")
    return t("Administrator") if account.is_administrator else t("Member")


def _title(invitation: Invitation) -> str:
    if invitation.account_name:
        return t("A new password for {name}", name=invitation.account_name)
    if invitation.purpose is not Purpose.MEMBER:
        return t("Administrator")
    return tn("{count} place left", "{count} places left", invitation.places)
