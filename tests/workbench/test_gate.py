import os
import zipfile
from datetime import timedelta

import pytest

from cijie.core.errors import CijieError
from cijie.db.database import open_database
from cijie.workbench import accounts, backups, credentials, invitations
from cijie.workbench import gate as gate_module
from cijie.workbench.credentials import CredentialKind
from cijie.workbench.gate import (
    STRANGERS_TRIES_A_MINUTE,
    TRIES_A_MINUTE,
    TRUSTED_SECONDS,
    Caller,
    Gate,
)
from cijie.workbench.passwords import Refusal, RefusedError
from cijie.workbench.person import Permission
from cijie.workbench.workspace import Storage, StorageError

PASSPHRASE = "词与词之间 a thin line"
PASSWORD, OTHER = "café 一盏茶 and a bun", "another long password"
HERE, ELSEWHERE = Caller("192.0.2.1"), Caller("192.0.2.2")


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def gate(workspace, clock):
    return Gate(workspace.storage, PASSPHRASE, clock)


@pytest.fixture
def account(workspace):
    return accounts.add(workspace, "Reader", PASSWORD)


def signed_in(gate, name="Reader", password=PASSWORD):
    return gate.browser_workspace(gate.sign_in(name, password, HERE).secret)


def refusal(use, *arguments):
    with pytest.raises(RefusedError) as raised:
        use(*arguments)
    return raised.value.refusal


def restarted(workspace, passphrase=PASSPHRASE):
    return Gate(Storage(lambda: workspace.storage.database), passphrase)


def test_a_sign_in_outlasts_a_restart_until_it_is_given_up(workspace, gate, account):
    first, second = (gate.sign_in(name, PASSWORD, HERE).secret for name in ("Reader", " ｒeader"))
    after = restarted(workspace)
    page = after.browser_workspace(first)
    assert page.person.account == account
    after.sign_out(first)
    assert not page.may()
    assert [bool(after.browser_workspace(s)) for s in (first, second, "", PASSWORD)] == [0, 1, 0, 0]


def test_a_sign_in_and_a_link_expire(workspace, gate, account, monkeypatch):
    monkeypatch.setattr(gate_module, "SIGN_IN_LIFETIME", timedelta(0))
    monkeypatch.setattr(invitations, "LIFETIME", timedelta(0))
    assert signed_in(gate) is None
    assert refusal(gate.invitation, invitations.invite(workspace)) is Refusal.BAD_LINK


def test_a_sign_in_by_passphrase_lasts_as_long_as_the_passphrase(workspace, gate):
    secret = gate.sign_in_by_passphrase(PASSPHRASE, HERE).secret
    member = restarted(workspace).browser_workspace(secret)
    assert (member.may(), member.may(Permission.ADMINISTER)) == (True, False)
    assert not any(restarted(workspace, new).browser_workspace(secret) for new in (OTHER, ""))


def test_with_no_passphrase_none_is_right_and_a_short_one_is_refused(workspace):
    gate = restarted(workspace, "")
    assert refusal(gate.sign_in_by_passphrase, "", HERE) is Refusal.WRONG_PASSPHRASE
    assert gate.program_workspace("", HERE) is None
    with pytest.raises(CijieError, match="at least 12"):
        restarted(workspace, "secret")


def test_wrong_tries_hold_up_only_that_name_from_that_address(workspace, gate, clock, account):
    accounts.add(workspace, "Writer", OTHER)
    for _ in range(TRIES_A_MINUTE):
        assert refusal(gate.sign_in, "reader", OTHER, HERE) is Refusal.WRONG_PASSWORD
    assert refusal(gate.sign_in, "Reader", PASSWORD, HERE) is Refusal.WAIT
    assert gate.sign_in("Reader", PASSWORD, ELSEWHERE)
    assert gate.sign_in("Writer", OTHER, HERE)
    assert gate.sign_in_by_passphrase(PASSPHRASE, HERE)
    clock.now = 60
    assert signed_in(gate)


def test_a_stranger_with_many_addresses_is_stopped_and_locks_no_known_browser_out(gate):
    known = HERE._replace(mark=gate.sign_in_by_passphrase(PASSPHRASE, HERE).mark)
    for number in range(STRANGERS_TRIES_A_MINUTE):
        assert gate.program_workspace(OTHER, Caller(f"192.0.2.{number}", mark="假")) is None
    assert refusal(gate.sign_in_by_passphrase, PASSPHRASE, HERE) is Refusal.WAIT
    assert gate.sign_in_by_passphrase(PASSPHRASE, known)


def test_one_browsers_typos_hold_up_no_other_that_has_the_passphrase(gate):
    clumsy, other = (
        HERE._replace(mark=gate.sign_in_by_passphrase(PASSPHRASE, HERE).mark) for _ in range(2)
    )
    tries = [refusal(gate.sign_in_by_passphrase, OTHER, clumsy) for _ in range(TRIES_A_MINUTE + 1)]
    assert tries == [Refusal.WRONG_PASSPHRASE] * TRIES_A_MINUTE + [Refusal.WAIT]
    assert gate.sign_in_by_passphrase(PASSPHRASE, other)
    assert not gate.knows(other._replace(mark=f"x{other.mark}"), None)


def test_a_mistyped_token_is_counted_only_where_it_could_be_the_passphrase(workspace, gate):
    alike = restarted(workspace, passphrase := "cijie_and a few words")
    assert alike.program_workspace(passphrase, HERE)
    for _ in range(TRIES_A_MINUTE):
        assert not any(one.program_workspace("cijie_cut-short", HERE) for one in (gate, alike))
    assert gate.program_workspace(PASSPHRASE, HERE)
    assert refusal(alike.program_workspace, passphrase, HERE) is Refusal.WAIT


def test_a_link_makes_as_many_accounts_as_it_has_places(workspace, gate):
    secret = invitations.invite(workspace, places=2)
    gate.accept(secret, "Reader", PASSWORD, HERE)
    for name, password, cause in (
        ("READER", PASSWORD, Refusal.NAME_TAKEN),
        ("\0", PASSWORD, Refusal.BAD_NAME),
        ("Writer", "short", Refusal.BAD_PASSWORD),
    ):
        assert refusal(gate.accept, secret, name, password, HERE) is cause
    writer = gate.browser_workspace(gate.accept(secret, "Writer", OTHER, HERE).secret)
    assert (writer.person.account.name, writer.may(Permission.ADMINISTER)) == ("Writer", False)
    assert refusal(gate.accept, secret, "Third", OTHER, HERE) is Refusal.BAD_LINK


def test_the_first_administrators_link_holds_only_while_there_is_no_account(workspace, gate):
    older, newer = invitations.invite_first(workspace), invitations.invite_first(workspace)
    assert refusal(gate.invitation, older) is Refusal.BAD_LINK
    assert gate.browser_workspace(gate.accept(newer, "Head", OTHER, HERE).secret).may(
        Permission.ADMINISTER
    )
    assert (invitations.invite_first(workspace), invitations.listed(workspace)) == (None, [])


def test_a_new_password_ends_all_that_the_old_one_opened(workspace, gate, account):
    here, there = signed_in(gate), signed_in(gate)
    program = gate.program_workspace(credentials.make_token(here, "script"), HERE)
    with pytest.raises(CijieError, match="not your present password"):
        accounts.change_password(here, OTHER, OTHER)
    accounts.change_password(here, PASSWORD, OTHER)
    assert [visitor.may() for visitor in (here, there, program)] == [True, False, False]
    gate.accept(invitations.reset_password(workspace, account), "ignored", PASSWORD, HERE)
    assert (here.may(), signed_in(gate).person.account) == (False, account)
    assert refusal(gate.sign_in, "Reader", OTHER, HERE) is Refusal.WRONG_PASSWORD


def test_a_token_is_no_cookie_and_only_its_owner_revokes_it(workspace, gate, account):
    accounts.add(workspace, "Writer", OTHER)
    reader, writer = signed_in(gate), signed_in(gate, "Writer", OTHER)
    token = credentials.make_token(reader, "script")
    (listed,) = credentials.listed(reader, CredentialKind.TOKEN)
    credentials.revoke(writer, listed)
    assert gate.program_workspace(token, HERE).person.account == account
    assert gate.browser_workspace(token) is None
    credentials.revoke(reader, listed)
    assert not any(gate.program_workspace(token, HERE) for _ in range(TRIES_A_MINUTE + 1))
    assert gate.program_workspace(PASSPHRASE, HERE).may()


def test_what_an_administrator_takes_away_is_gone_at_once(workspace, gate, account):
    accounts.set_administrator(workspace, account, True)
    page = signed_in(gate)
    link = invitations.invite(page, as_administrator=True)
    with pytest.raises(CijieError, match="another administrator"):
        accounts.set_suspended(page, account, True)
    accounts.set_administrator(workspace, account, False)
    assert (page.may(Permission.ADMINISTER), refusal(gate.invitation, link)) == (0, "link")
    page = signed_in(gate)
    accounts.set_suspended(workspace, account, True)
    assert (page.may(), refusal(signed_in, gate)) == (False, Refusal.WRONG_PASSWORD)
    accounts.set_suspended(workspace, account, False)
    assert (page.may(), signed_in(gate).may()) == (False, True)


def test_another_process_revokes_within_seconds(workspace, gate, clock, account):
    secret = gate.sign_in("Reader", PASSWORD, HERE).secret
    page = gate.browser_workspace(secret)
    restarted(workspace).sign_out(secret)
    clock.now = TRUSTED_SECONDS
    assert not page.may()


def test_a_stranger_is_not_told_where_the_database_is(tmp_path):
    (file := tmp_path / "secret-name.db").write_text("no database" * 100)
    with pytest.raises(StorageError, match=r"^The server cannot use its database just now"):
        Gate(Storage(lambda: open_database(f"sqlite:///{file}"))).browser_workspace("a cookie")


def test_no_secret_is_stored_and_a_restore_revives_none(workspace, gate, clock, account, tmp_path):
    cookie = gate.sign_in("Reader", PASSWORD, HERE).secret
    token = credentials.make_token(gate.browser_workspace(cookie), "script")
    link = invitations.invite(workspace)
    with workspace.reading() as connection:
        tables = ("accounts", "credentials", "invitations")
        stored = str([connection.exec_driver_sql(f"SELECT * FROM {t}").all() for t in tables])
    assert not [secret for secret in (PASSWORD, cookie, token, link) if secret in stored]

    backups.back_up(workspace, file := tmp_path / "backup.zip")
    assert b"script" not in zipfile.ZipFile(file).read("cijie.db")
    gate.accept(invitations.reset_password(workspace, account), "", OTHER, HERE)
    cookie = gate.sign_in("Reader", OTHER, HERE).secret
    backups.restore(workspace, file, replace=True)
    clock.now = TRUSTED_SECONDS
    assert (gate.browser_workspace(cookie), gate.program_workspace(token, HERE)) == (None, None)
    assert (invitations.listed(workspace), signed_in(gate, password=OTHER).may()) == ([], True)
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
