"""Reading a user list as HR saves it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from activities.adapters.sheets import read_sheets
from domain.errors import Invalid
from domain.languages.columns import IS_ACTIVE, find_columns, headers_for, plain

HEADERS = headers_for("email", "name", "surname", "phone", "active", "contexts")


@dataclass
class UserList:
    # The header that each field was read from, and those that were not read.
    columns: dict[str, str]
    ignored: list[str]
    # Both by the row's number, as a spreadsheet shows it.
    users: dict[int, dict[str, Any]] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)


def read_user_list(path: Path, only: str | None = None) -> UserList:
    sheets = read_sheets(
        path, only=only, is_header=lambda row: bool(find_columns(row, {"": HEADERS["email"]}))
    )
    if not sheets:
        raise Invalid("no_header", f"{path} has no header row with a column named E-mail or Email.")
    # A second list is as likely to hold those who left as more of those who stay.
    if len(sheets) > 1:
        names = ", ".join(sheet.name for sheet in sheets)
        raise Invalid("several_sheets", f"Several sheets list people: {names}. Choose with --sheet.")
    header = sheets[0].header
    places = find_columns(header, HEADERS)
    listed = UserList(
        columns={name: header[place] for name, place in places.items()},
        ignored=[title for place, title in enumerate(header) if title and place not in places.values()],
    )
    for row in sheets[0].rows:
        try:
            if sheets[0].is_csv and len(row.cells) > len(header):
                raise ValueError("It has more cells than the header. Is a separator missing its quotes?")
            texts = row.texts
            listed.users[row.line] = _user({name: texts[place] for name, place in places.items()})
        except ValueError as error:
            listed.problems[row.line] = str(error)
    return listed


def _user(cells: dict[str, str]) -> dict[str, Any]:
    """Only what the file has a column for, so that the rest of a stored profile stays."""
    user: dict[str, Any] = {name: cells[name] for name in ("email", "name", "phone") if name in cells}
    if (surname := cells.get("surname")) and not cells.get("name", surname).endswith(surname):
        user["name"] = f"{cells['name']} {surname}".strip()
    if word := cells.get("active"):
        if plain(word) not in IS_ACTIVE:
            raise ValueError(f"'{word}' says neither active nor inactive. Write sim or não (yes or no).")
        user["active"] = IS_ACTIVE[plain(word)]
    if "contexts" in cells:
        user["contexts"] = [id.strip() for id in re.split(r"[,;|]", cells["contexts"]) if id.strip()]
    return user
