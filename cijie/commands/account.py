"""`cijie account`"""

import sys
from typing import Annotated

import typer

from cijie.commands.dict_output import print_row
from cijie.workbench import accounts, invitations
from cijie.workbench.workspace import open_workspace

command = typer.Typer(
    no_args_is_help=True,
    help="""Keep the accounts of a shared server. It may keep running.

    \b
    Example:
      cijie account add teacher --admin
      cijie account invite --places 30 --url https://cijie.example.org
    """,
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The account's name.")]
Admin = Annotated[bool, typer.Option("--admin", help="As an administrator.")]
Url = Annotated[str, typer.Option(help="The server's address, with which the link begins.")]

_USUAL_URL = "http://127.0.0.1:8501"


@command.command("list")
def list_all() -> None:
    """Print each account's name, its role, and whether it is suspended."""
    with open_workspace() as workspace:
        for account in accounts.listed(workspace):
            role = "administrator" if account.is_administrator else "member"
            print_row(account.name, role, "suspended" if account.is_suspended else "")


@command.command()
def add(name: Name, admin: Admin = False) -> None:
    """Make an account. Its password is asked for, or is the first line of a pipe."""
    if sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    with open_workspace() as workspace:
        print(f"Made the account {accounts.add(workspace, name, password, admin).name}.")


@command.command()
def invite(
    places: Annotated[int, typer.Option(help="How many people can use it.")] = 1,
    admin: Admin = False,
    url: Url = _USUAL_URL,
) -> None:
    """Print a link with which people make their own accounts."""
    with open_workspace() as workspace:
        print(invitations.link(url, invitations.invite(workspace, places, admin)))


@command.command()
def reset(name: Name, url: Url = _USUAL_URL) -> None:
    """Print a link with which the account's holder sets a new password."""
    with open_workspace() as workspace:
        account = accounts.named(workspace, name)
        print(invitations.link(url, invitations.reset_password(workspace, account)))


@command.command()
def suspend(name: Name) -> None:
    """End an account's sign-ins and tokens, and refuse new ones. Its work stays."""
    _set_suspended(name, is_suspended=True)


@command.command()
def reinstate(name: Name) -> None:
    """Let a suspended account sign in again."""
    _set_suspended(name, is_suspended=False)


def _set_suspended(name: str, *, is_suspended: bool) -> None:
    with open_workspace() as workspace:
        account = accounts.named(workspace, name)
        accounts.set_suspended(workspace, account, is_suspended)
    print(f"{account.name} is {'suspended' if is_suspended else 'reinstated'}.")
