"""The settings by which an owner gives accounts their roles."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from cijie.webapp.components.prompts import confirm
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors, notify
from cijie.webapp.state import workspace
from cijie.workbench import accounts, teams
from cijie.workbench.person import Account
from cijie.workbench.projects import Project


def active_accounts() -> list[Account]:
    return [account for account in accounts.listed(workspace()) if not account.is_suspended]


def render(project: Project) -> None:
    everyone = active_accounts()
    if project.ownership.owner_id is None:
        st.info(
            t(
                "This project has no owner, so the passphrase opens it. Once you give an account "
                "a role, it is yours, and only its members and administrators can open it."
            )
        )
    there = {annotator.account for annotator in project.annotators}
    free = [account for account in everyone if account not in there]
    add = partial(teams.add_annotators, workspace(), project)
    _add_form(f"annotators-{project.token}", t("Annotators to add"), free, t("Add annotators"), add)
    _adjudicators(project, everyone)
    if project.annotators:
        with st.expander(t("Hand an annotator's name to an account")):
            _hand_name(project, free)
    with st.expander(t("Hand the project to another owner")):
        _hand_over(project, [a for a in everyone if a.id != project.ownership.owner_id])


def _add_form(
    key: str,
    label: str,
    offered: Sequence[Account],
    verb: str,
    add: Callable[[list[Account]], None],
) -> None:
    by_name = {account.name: account for account in offered}

    @noticing_errors()
    def submit() -> None:
        if names := [name for name in st.session_state[key] if name in by_name]:
            add([by_name[name] for name in names])
            notify(t("Added {subject}", subject=", ".join(names)))

    with (
        st.form(f"{key}-form", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.multiselect(label, by_name, key=key, placeholder=t("Choose accounts"), width=420)
        st.form_submit_button(verb, on_click=submit)


def _adjudicators(project: Project, everyone: Sequence[Account]) -> None:
    appoint = partial(teams.set_adjudicator, workspace(), project)

    def add(chosen: list[Account]) -> None:
        for account in chosen:
            appoint(account, True)

    free = [account for account in everyone if account not in project.adjudicators]
    key = f"adjudicators-{project.token}"
    _add_form(key, t("Adjudicators to add"), free, t("Add adjudicators"), add)
    if project.adjudicators:
        with st.container(horizontal=True):
            for account in project.adjudicators:
                label = t("Remove the adjudicator {name}", name=escape(account.name))
                remove = noticing_errors()(partial(appoint, account, False))
                st.button(label, key=f"{key}-{account.id}", on_click=remove)


def _hand_name(project: Project, free: Sequence[Account]) -> None:
    people = {annotator.label: annotator for annotator in project.annotators}
    holders = {account.name: account for account in free}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        annotator = people[st.selectbox(t("Annotator"), people, width=240)]
        name = st.selectbox(t("Account"), holders, None, placeholder=t("Nobody"), width=240)
        if st.button(t("Hand over the name"), disabled=not (name or annotator.account)):
            shown = {"annotator": escape(annotator.label), "name": escape(name or "")}
            consequence = (
                t("{name} will see and continue all the work of {annotator}.", **shown)
                if name
                else t("{annotator} will be only a name again. Her work stays.", **shown)
            )
            hand = partial(teams.hand_name, workspace(), annotator, holders.get(name or ""))
            confirm(t("Hand over the name"), consequence, t("Hand over"), hand)


def _hand_over(project: Project, others: Sequence[Account]) -> None:
    heirs = {account.name: account for account in others}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(t("New owner"), heirs, None, placeholder=t("Choose"), width=240)
        if st.button(t("Hand over the project"), disabled=not name) and name:
            consequence = t("{name} will own this project in your place.", name=escape(name))
            hand = partial(teams.hand_over, workspace(), project, heirs[name])
            confirm(t("Hand over the project"), consequence, t("Hand over"), hand)
