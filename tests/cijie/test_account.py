from urllib.parse import parse_qs, urlsplit

from typer.testing import CliRunner

from cijie.cli import build_app
from cijie.workbench.gate import Caller, Gate

PASSWORD = " 一个足够长的 password"


def account(*arguments, stdin=None):
    result = CliRunner().invoke(build_app(["account"]), ["account", *arguments], input=stdin)
    return str(result.exception or result.output).strip()


def secret_in(link):
    return parse_qs(urlsplit(link).query)["invitation"][0]


def test_accounts_are_kept_from_the_command_line(home_workspace):
    gate = Gate(home_workspace.storage)
    assert "12 to 256 characters" in account("add", "teacher", stdin="short\n")
    account("add", "teacher", "--admin", stdin=f"{PASSWORD}\r\n")
    assert gate.sign_in("teacher", PASSWORD, Caller())

    link = account("invite", "--places", "2", "--url", "https://example.org/")
    assert link.startswith("https://example.org/sign-in?")
    gate.accept(secret_in(link), "学生", PASSWORD, Caller())
    account("suspend", "学生")
    assert account("list").splitlines() == ["teacher\tadministrator", "学生\tmember\tsuspended"]
    assert "Reinstate" in account("reset", "学生")
    account("reinstate", "学生")
    assert gate.invitation(secret_in(account("reset", "学生"))).account_name == "学生"
    assert account("reset", "nobody") == "There is no account called nobody."
