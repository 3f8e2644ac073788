"""`prosa history`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
from cyclopts import App

from domain.errors import Invalid, NotFound
from domain.messages import Origin
from starters.cli.connection import api_client

# With the context and the session's id, it keeps a name within the 255 bytes that file systems allow.
LONGEST_ADDRESS = 140

app = App(name="history", help="Export conversations, or erase a contact's.")


@app.command
def export(*contexts: str, out: Path = Path("datasets/messages"), data_dir: Path | None = None) -> None:
    """Write one JSON file for each conversation that is not archived.

    Parameters
    ----------
    contexts
        The contexts to export. All of them, if none is given.
    out
        The folder to write to.
    data_dir
        The data folder of the `prosa dev` to reach.
    """
    with api_client(data_dir) as api:
        known = [context["id"] for page in _pages(api, "/list_contexts") for context in page["items"]]
        if unknown := [context for context in contexts if context not in known]:
            raise NotFound("unknown_context", f"There is no context {unknown[0]!r}, only {', '.join(known)}.")
        for context in contexts or known:
            try:
                print(f"{context}: {_export(api, context, out)} written to {out}")
            except NotFound as nothing:
                print(f"{context}: {'only archived' if nothing.code == 'history_archived' else 'no'} history")
            except OSError as error:
                raise Invalid("cannot_write", f"Cannot write to {out}: {error.strerror}.") from error


@app.command
def erase(
    *,
    phone: str | None = None,
    email: str | None = None,
    channel_id: str | None = None,
    user: str | None = None,
    yes: bool = False,
    data_dir: Path | None = None,
) -> None:
    """Erase a person for good: a public contact, or a user of the directory.

    Parameters
    ----------
    phone
        A public contact's phone.
    email
        A public contact's e-mail address.
    channel_id
        A public contact's LID, BSUID or visitor id.
    user
        The e-mail address of a user of the directory.
    yes
        Do not ask first.
    data_dir
        The data folder of the `prosa dev` to reach.
    """
    options = {"phone": phone, "email": email, "wpp_lid": channel_id, "user": user}
    if len(given := {name: value for name, value in options.items() if value}) != 1:
        raise Invalid("one_address", "Give exactly one of --phone, --email, --channel-id and --user.")
    (address,) = given.values()
    if not (
        yes or (sys.stdin.isatty() and input(f"Erase {address} for good? [y/N] ").lower() in ("y", "yes"))
    ):
        raise Invalid("not_confirmed", "Nothing was erased. Confirm, or give --yes.")
    with api_client(data_dir) as api:
        if user:
            api.delete(f"/delete_user/{quote(user, safe='')}")
        else:
            api.delete("/delete_contact", params=given)
    print(f"Erased {address}.")


def _export(api: httpx.Client, context: str, out: Path) -> int:
    written = set()
    for page in _pages(api, f"/user_history/{context}"):
        out.mkdir(parents=True, exist_ok=True)
        for origin in Origin:
            for entry in page[origin]:
                file = out / file_name(context, origin, entry["contact"]["email"], entry["session_id"])
                content = json.dumps({"id_context": context, "origin": origin, **entry}, ensure_ascii=False)
                file.touch(mode=0o600)
                file.write_text(content + "\n", encoding="utf-8")
                written.add(file)
    return len(written)


def file_name(context: str, origin: Origin, email: str | None, session_id: str) -> str:
    if origin is Origin.WEB_PHONE:
        return f"{context}-{session_id}.json"
    if origin is Origin.WHATSAPP:
        return f"{context}#wpp-{session_id}.json"
    address = quote(email or "", safe="@+'=")
    # An address must not pass for WhatsApp's mark.
    address = f"%77{address[1:]}" if address.startswith("wpp-") else address
    return f"{context}#{address[:LONGEST_ADDRESS]}-{session_id}.json"


def _pages(api: httpx.Client, path: str) -> Iterator[dict[str, Any]]:
    page = api.get(path).json()
    yield page
    while page["next"]:
        page = api.get(path, params={"cursor": page["next"]}).json()
        yield page
