"""`prosa operator` and `prosa talk-token`."""

import getpass
import sys
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from cyclopts import App, Parameter
from rich.console import Console
from rich.table import Table
from rich.text import Text

from domain.errors import Invalid
from starters.cli.connection import api_client

DataDir = Annotated[Path | None, Parameter(help="The data folder of the `prosa dev` to reach.")]
ACCOUNTS = "/api/admin/operators"
TALK_TOKENS = "/api/admin/talk_tokens"

app = App(name="operator", help="Manage the people who answer handoffs.")
talk_tokens = App(name="talk-token", help="Manage tokens that talk in named contexts only.")


@app.command
def add(
    name: str,
    /,
    *,
    admin: bool = False,
    email: str | None = None,
    context: list[str] | None = None,
    data_dir: DataDir = None,
) -> None:
    """Add an operator. The password is asked for, or read from standard input.

    Parameters
    ----------
    name
        Up to 32 lower-case letters, digits, dots, - and _.
    admin
        Let them see every context, reassign sessions and manage operators and users.
    email
        Where their reminders go.
    context
        A context that they may see. Repeat it for more; with none, they see all.
    """
    form = {"name": name, "role": "admin" if admin else "operator", "email": email, "contexts": context}
    with api_client(data_dir) as api:
        api.post(ACCOUNTS, params={"replace": False}, json=form | {"password": _read_password()})
        print(f"Added {name}, who can sign in at {api.base_url.join('/console')}")


@app.command(name="list")
def list_operators(*, data_dir: DataDir = None) -> None:
    """Show every operator."""
    table = Table("Name", "Role", "E-mail", "Contexts", "Access", box=None, pad_edge=False)
    for each in _call(data_dir, "GET", ACCOUNTS)["items"]:
        sees_all = each["contexts"] is None or each["role"] == "admin"
        contexts = "all" if sees_all else ", ".join(each["contexts"]) or "none"
        access = ", ".join(way for way in ("password", "token") if each[f"has_{way}"]) or "revoked"
        table.add_row(*map(Text, (each["name"], each["role"], each["email"] or "", contexts, access)))
    Console().print(table)


@app.command
def password(name: str, /, *, data_dir: DataDir = None) -> None:
    """Set a new password, which ends every sign-in. It is asked for, or read from standard input."""
    _call(data_dir, "PATCH", _path(name), json={"password": _read_password()})
    print(f"Changed the password of {name}.")


@app.command
def token(name: str, /, *, data_dir: DataDir = None) -> None:
    """Print a new API token for an operator. The old one stops working."""
    print(_call(data_dir, "POST", f"{_path(name)}/token")["token"])


@app.command
def revoke(name: str, /, *, data_dir: DataDir = None) -> None:
    """End an operator's password, token and sign-ins at once. Their sessions return to the queue."""
    _call(data_dir, "POST", f"{_path(name)}/revoke")
    print(f"Revoked the access of {name}.")


@app.command
def remove(name: str, /, *, data_dir: DataDir = None) -> None:
    """Delete an operator. Their open sessions return to the queue."""
    _call(data_dir, "DELETE", _path(name))
    print(f"Removed {name}.")


@talk_tokens.command(name="add")
def add_talk_token(name: str, /, *, context: list[str], data_dir: DataDir = None) -> None:
    """Print a new token, which is shown only now.

    Parameters
    ----------
    name
        Whose it is: up to 32 lower-case letters, digits, dots, - and _.
    context
        A context that it may talk in. Repeat it for more.
    """
    print(_call(data_dir, "POST", TALK_TOKENS, json={"name": name, "contexts": context})["token"])


@talk_tokens.command(name="list")
def list_talk_tokens(*, data_dir: DataDir = None) -> None:
    """Show each token's name and contexts."""
    for each in _call(data_dir, "GET", TALK_TOKENS)["items"]:
        print(f"{each['name']}: {', '.join(each['contexts'])}")


@talk_tokens.command(name="remove")
def remove_talk_token(name: str, /, *, data_dir: DataDir = None) -> None:
    """End a token at once."""
    _call(data_dir, "DELETE", f"{TALK_TOKENS}/{quote(name, safe='')}")
    print(f"Removed {name}.")


def _path(name: str) -> str:
    return f"{ACCOUNTS}/{quote(name, safe='')}"


def _call(data_dir: Path | None, method: str, path: str, **options: Any) -> Any:
    with api_client(data_dir) as api:
        response = api.request(method, path, **options)
    return response.json() if response.content else None


def _read_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    typed = getpass.getpass("Password (10 characters or more): ")
    if getpass.getpass("Again: ") != typed:
        raise Invalid("passwords_differ", "The two passwords differ.")
    return typed
