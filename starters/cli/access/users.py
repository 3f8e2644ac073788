"""`prosa users`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
from cyclopts import App
from rich.console import Console
from rich.progress import track

from domain.addresses import canonical_email, canonical_phone
from starters.cli.access.user_list import UserList, read_user_list
from starters.cli.connection import api_client
from starters.settings import Settings

ROWS_A_REQUEST = 200

app = App(name="users", help="Manage the directory of users.")


@app.command(name="import")
def import_users(
    file: Path, /, *, dry_run: bool = False, sheet: str | None = None, data_dir: Path | None = None
) -> None:
    """Add or update the people in a CSV or XLSX file. Nobody is removed.

    Parameters
    ----------
    file
        A user list with an e-mail column, and any of name, phone, active and contexts.
    dry_run
        Say what would change, and change nothing.
    sheet
        The workbook's sheet to read, if several list people.
    data_dir
        The data folder of the `prosa dev` to reach.
    """
    listed = read_user_list(file, sheet)
    print("Columns:", ", ".join(f'{name} from "{title}"' for name, title in listed.columns.items()))
    if listed.ignored:
        print("Not read:", ", ".join(listed.ignored))
    _set_repeats_aside(listed, Settings().default_region)
    with api_client(data_dir) as api:
        results = _send(api, listed.users, dry_run)
        # A phone may have been given up by a later row.
        taken = {row: listed.users[row] for row, result in results.items() if result["code"] == "phone_taken"}
        results |= _send(api, taken, dry_run)
    problems = listed.problems | {row: each["detail"] for row, each in results.items() if each["detail"]}
    for row, problem in sorted(problems.items()):
        print(f"Row {row}: {problem}")
    counts = Counter(result["status"] for result in results.values())
    summary = ", ".join(f"{counts[status]} {status}" for status in ("created", "updated", "unchanged"))
    print(f"{'Dry run, nothing written: ' if dry_run else ''}{summary}, {len(problems)} refused.")
    if problems:
        sys.exit(1)


@app.command
def unpair(email: str, /, *, data_dir: Path | None = None) -> None:
    """End a user's pairings and close their sessions. They can pair again.

    Parameters
    ----------
    email
        The user's address.
    data_dir
        The data folder of the `prosa dev` to reach.
    """
    with api_client(data_dir) as api:
        api.post(f"/unpair_user/{quote(email, safe='')}")
    print(f"Unpaired {email}.")


def _set_repeats_aside(listed: UserList, region: str) -> None:
    """The first row with an address or a phone keeps it, whatever order the server takes them in."""
    first_rows: dict[str, int] = {}
    for row, user in list(listed.users.items()):
        own = [canonical_email(user["email"]), canonical_phone(user.get("phone", ""), region)]
        if repeated := next((each for each in own if each and each in first_rows), None):
            listed.problems[row] = f"{repeated} is already in row {first_rows[repeated]}."
            del listed.users[row]
        elif own[0]:
            first_rows |= {each: row for each in own if each}


def _send(api: httpx.Client, users: dict[int, dict[str, Any]], dry_run: bool) -> dict[int, dict[str, Any]]:
    results: dict[int, dict[str, Any]] = {}
    rows, console = list(users), Console(stderr=True)
    starts = range(0, len(rows), ROWS_A_REQUEST)
    for start in track(starts, "Importing", console=console, transient=True, disable=not console.is_terminal):
        some = rows[start : start + ROWS_A_REQUEST]
        answer = api.post("/import_users", json={"users": [users[row] for row in some], "dry_run": dry_run})
        results.update(zip(some, answer.json()["items"], strict=True))
    return results
