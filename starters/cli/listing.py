"""What commands share that read a list of people from a spreadsheet and post it, a part at a time."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
from rich.console import Console
from rich.progress import track

from activities.adapters.sheets import read_sheets
from domain.errors import Invalid
from domain.languages.columns import find_columns

ROWS_A_REQUEST = 200
MANY_ROWS = 20
GARBLED = 'Its accents are garbled, in {!r}. Mend it, or save the file as "CSV UTF-8".'

# By the row's number, as a spreadsheet shows it.
Rows = dict[int, dict[str, Any]]


@dataclass
class Listing:
    header: list[str]
    # The header that each thing is read from.
    columns: dict[str, str]
    # Each row's cells as the file has them: by what they hold, and all of them in order.
    rows: Rows = field(default_factory=dict)
    whole: dict[int, list[object]] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)

    @property
    def ignored(self) -> list[str]:
        return [title for title in self.header if title and title not in self.columns.values()]

    def print_columns(self) -> None:
        read = (title if name == title else f'{name} from "{title}"' for name, title in self.columns.items())
        print("Columns:", ", ".join(read))
        if self.ignored:
            print("Not read:", ", ".join(self.ignored))


def read_listing(
    path: Path, only: str | None, headers: Mapping[str, Iterable[str]], *, key: str, key_title: str
) -> Listing:
    """The one sheet that has a column for `key`."""
    sheets = read_sheets(path, only=only, is_header=lambda row: bool(find_columns(row, {key: headers[key]})))
    if not sheets:
        raise Invalid("no_header", f"{path} has no header row with a column named {key_title}.")
    # A second list is as likely to hold those who left as more of those who stay.
    if len(sheets) > 1:
        names = ", ".join(sheet.name for sheet in sheets)
        raise Invalid("several_sheets", f"Several sheets list people: {names}. Choose with --sheet.")
    header = sheets[0].header
    places = find_columns(header, headers)
    listing = Listing(header, {name: header[place] for name, place in places.items()})
    for row in sheets[0].rows:
        if sheets[0].is_csv and len(row.cells) > len(header):
            listing.problems[row.line] = (
                "It has more cells than the header. Is a separator missing its quotes?"
            )
        else:
            listing.rows[row.line] = {name: row.cells[place] for name, place in places.items()}
            listing.whole[row.line] = row.cells
    return listing


def post_rows(api: httpx.Client, path: str, key: str, rows: Rows, doing: str, **rest: object) -> Rows:
    """Each row's result. The rows go under `key`, and a terminal shows how far it has got."""
    results: Rows = {}
    lines, console = list(rows), Console(stderr=True)
    starts = range(0, len(lines), ROWS_A_REQUEST)
    for start in track(starts, doing, console=console, transient=True, disable=not console.is_terminal):
        some = lines[start : start + ROWS_A_REQUEST]
        answer = api.post(path, json={key: [rows[line] for line in some], **rest})
        results.update(zip(some, answer.json()["items"], strict=True))
    return results


def print_rows(remarks: Mapping[int, str]) -> None:
    if len(remarks) > MANY_ROWS and len(causes := set(remarks.values())) == 1:
        # A wrong option or column is one mistake, however long the file.
        print(f"Rows {', '.join(map(str, sorted(remarks)))}: {causes.pop()}")
        return
    for line, remark in sorted(remarks.items()):
        print(f"Row {line}: {remark}")
