"""`prosa outreach`."""

import sys
from collections import Counter
from datetime import datetime, time
from pathlib import Path
from typing import Annotated, Any

import httpx
from cyclopts import App, Parameter
from rich.prompt import Confirm

from activities.adapters.sheets import text_of
from domain.errors import Invalid
from domain.languages.columns import headers_for, phone_in
from domain.languages.garbled import garbled
from starters.cli.connection import api_client, list_all
from starters.cli.listing import GARBLED, Listing, Rows, post_rows, print_rows, read_listing

_WORDS = headers_for("phone", "recipient", "name", "customer")
SETTINGS = headers_for("id_context", "topic", "text", "template", "send_at", "message_id")
HEADERS = SETTINGS | {
    "phone": _WORDS["phone"] + _WORDS["recipient"],
    "name": _WORDS["name"] + _WORDS["customer"],
}
NOT_SENT = {"opted_out": "Not sent: this person has opted out.", "expired": "Not sent: its time has passed."}

app = App(name="outreach", help="Write to customers first.")


@app.command
def send(
    file: Path,
    /,
    *,
    context: str | None = None,
    topic: str | None = None,
    text: str | None = None,
    template: str | None = None,
    send_at: str | None = None,
    account: Annotated[str | None, Parameter(name="--from")] = None,
    campaign: str | None = None,
    sheet: str | None = None,
    dry_run: bool = False,
    yes: Annotated[bool, Parameter(alias="-y")] = False,
    data_dir: Path | None = None,
) -> None:
    """Send a message to each row of a CSV or XLSX file. Running it again sends nothing twice.

    Parameters
    ----------
    file
        A list with a phone column, and columns named after the topic's fields and the template's parameters.
        Columns named id_context, topic, text, template and send_at stand in for those options.
    context
        The context to send from, if there are several.
    topic
        The topic to open. The reply answers its first question that no column fills.
    text
        The message. {Column} takes that column's cell.
    template
        One of the playbook's approved templates, which Meta needs outside its 24-hour window.
    send_at
        When to send, such as "2027-03-31 09:00", in the playbook's time zone. Now, if left out.
    account
        The context's number to send from. Its first, if left out.
    campaign
        Any name. Under a new one, rows that were sent before are sent again.
    sheet
        The workbook's sheet to read, if several list people.
    dry_run
        Say what would be sent, and send nothing.
    yes
        Do not ask before sending. Without a terminal it never asks.
    data_dir
        The data folder of the `prosa dev` to reach.
    """
    options = {"id_context": context, "topic": topic, "text": text, "template": template, "send_at": send_at}
    given = {name: value for name, value in options.items() if value} | {
        "account": account,
        "campaign": campaign,
    }
    overridden = given.keys() | ({"text", "template"} if text or template else set())
    headers = {name: titles for name, titles in HEADERS.items() if name not in overridden}
    listing = read_listing(
        file, sheet, headers, key="phone", key_title="WhatsApp, Celular, Telefone or Phone"
    )
    if not {"text", "template"} & {*given, *listing.columns}:
        raise Invalid("no_wording", "Say what to send, with --text or --template or a column of that name.")
    with api_client(data_dir) as api:
        if not (context or "id_context" in listing.columns):
            given["id_context"] = _only_context(api)
        rows = _rows(listing, given)
        results = _without_repeats(
            post_rows(api, "/api/outreach/sheet", "rows", rows, "Checking", dry_run=True)
        )
        _show_plan(listing, results)
        # Those still scheduled go again too, in case the run that stored them was cut short.
        waiting = {line: rows[line] for line, result in results.items() if result["status"] == "scheduled"}
        if not dry_run:
            if _new(results) and not yes and sys.stdin.isatty() and not Confirm.ask("Send them?"):
                sys.exit("Nothing was sent.")
            late = post_rows(api, "/api/outreach/sheet", "rows", waiting, "Scheduling")
            print_rows({line: result["detail"] for line, result in late.items() if result["detail"]})
            results |= late
    refused = len(listing.problems) + sum(result["status"] == "refused" for result in results.values())
    print(f"{'Dry run, nothing sent: ' if dry_run else ''}{_summary(results)}, {refused} refused.")
    if refused:
        sys.exit(1)


def _only_context(api: httpx.Client) -> str:
    ids: list[str] = [context["id"] for context in list_all(api, "/list_contexts")]
    if len(ids) != 1:
        raise Invalid("no_context", f"Choose a context with --context: {', '.join(ids)}.")
    return ids[0]


def _rows(listing: Listing, given: dict[str, str | None]) -> Rows:
    rows: Rows = {}
    for line in garbled(
        {line: str(cells["name"]) for line, cells in listing.rows.items() if cells.get("name")}
    ):
        listing.problems[line] = GARBLED.format(listing.rows.pop(line)["name"])
    for line, cells in listing.rows.items():
        try:
            if not (phone := phone_in(text_of(cells["phone"]))):
                raise ValueError("It has no phone.")
        except ValueError as error:
            listing.problems[line] = str(error)
            continue
        own = {name: str(_plain_cell(cells[name])) for name in SETTINGS if cells.get(name) is not None}
        whole = {
            title: _plain_cell(cell) for title, cell in zip(listing.header, listing.whole[line], strict=False)
        }
        rows[line] = {"id_context": ""} | own | given | {"phone": phone, "cells": whole}
    return rows


def _plain_cell(cell: object) -> object:
    """As JSON can carry it."""
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    if isinstance(cell, time):
        return f"{cell:%H:%M}"
    return cell if cell is None or isinstance(cell, str | int | float) else str(cell)


def _without_repeats(results: Rows) -> Rows:
    first_lines: dict[str, int] = {}
    for line, result in results.items():
        if result["id"] and (first := first_lines.setdefault(result["id"], line)) != line:
            result |= {
                "status": "duplicate",
                "is_repeat": False,
                "detail": f"Not sent: it repeats row {first}.",
            }
    return results


def _new(results: Rows) -> list[dict[str, Any]]:
    return [
        result for result in results.values() if result["status"] == "scheduled" and not result["is_repeat"]
    ]


def _show_plan(listing: Listing, results: Rows) -> None:
    used = {title for result in results.values() for title in result["used"]}
    listing.columns.pop("name", None)
    listing.columns |= {title: title for title in listing.header if title in used}
    listing.print_columns()
    remarks = {line: result["detail"] or NOT_SENT.get(result["status"]) for line, result in results.items()}
    print_rows(listing.problems | {line: remark for line, remark in remarks.items() if remark})
    if new := _new(results):
        first = min(datetime.fromisoformat(result["send_at"]) for result in new)
        print(f"To send: {len(new)}, from {first:%Y-%m-%d %H:%M}, at the number's pace. The first says:")
        print(f"  {new[0]['text']}")


def _summary(results: Rows) -> str:
    before = Counter(result["status"] for result in results.values() if result["is_repeat"])
    counts = Counter(result["status"] for result in results.values() if not result["is_repeat"])
    parts = [f"{counts['scheduled']} scheduled"]
    parts += [f"{count} already {status.replace('_', ' ')}" for status, count in sorted(before.items())]
    parts += [f"{counts[it]} {it.replace('_', ' ')}" for it in (*NOT_SENT, "duplicate") if counts[it]]
    return ", ".join(parts)
