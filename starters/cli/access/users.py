"""`prosa users`."""

import sys
from collections import Counter
from pathlib import Path
from urllib.parse import quote

import httpx
from cyclopts import App

from domain.addresses import canonical_email
from starters.cli.access.user_list import UserList, read_user_list
from starters.cli.connection import api_client
from starters.cli.listing import Rows, post_rows, print_rows
from starters.settings import Settings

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
    listed.print_columns()
    listed.review(Settings().default_region)
    with api_client(data_dir) as api:
        results = _import(api, listed, dry_run)
    print_rows(listed.notes | listed.problems)
    counts = Counter(result["status"] for result in results.values())
    summary = ", ".join(f"{counts[status]} {status}" for status in ("created", "updated", "unchanged"))
    print(f"{'Dry run, nothing written: ' if dry_run else ''}{summary}, {len(listed.problems)} refused.")
    if listed.problems:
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


def _import(api: httpx.Client, listed: UserList, dry_run: bool) -> Rows:
    """The result of each row that was taken. The others join the list's problems."""

    def send(rows: Rows) -> Rows:
        return post_rows(api, "/import_users", "users", rows, "Importing", dry_run=dry_run)

    results = send(listed.users)
    # A phone may have been given up by a later row, or be that of someone who the file says has left.
    leavers = {canonical_email(it["email"]) for it in listed.users.values() if it.get("active") is False}
    taken = {row: listed.users[row] for row, result in results.items() if result["code"] == "phone_taken"}
    heirs = [
        row for row in taken if taken[row].get("active") is not False and results[row]["holder"] in leavers
    ]
    send({row: {"email": results[row]["holder"], "phone": None} for row in heirs})
    results |= send(taken)
    while refused := {row: result["detail"] for row, result in results.items() if result["detail"]}:
        for row, cause in refused.items():
            del results[row]
            listed.refuse(row, cause)
        results |= send({row: listed.users[row] for row in refused if row in listed.users})
    return results
