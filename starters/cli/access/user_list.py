"""Reading a user list as HR saves it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from activities.adapters.sheets import text_of
from domain.addresses import canonical_email, canonical_phone
from domain.languages.columns import IS_ACTIVE, NO_CONTEXTS, headers_for, is_blank, phone_in, plain
from domain.languages.garbled import garbled
from starters.cli.listing import GARBLED, Listing, Rows, read_listing

HEADERS = headers_for("email", "name", "surname", "phone", "active", "contexts")


@dataclass
class UserList(Listing):
    # Bodies for `/add_user_getter`.
    users: Rows = field(default_factory=dict)
    # Why nothing else was taken from a leaver's row.
    notes: dict[int, str] = field(default_factory=dict)

    def refuse(self, row: int, cause: str) -> None:
        """Whatever else is wrong with their row, someone who has left must lose access."""
        user = self.users.pop(row)
        if user.get("active") is False and canonical_email(user["email"]) and row not in self.notes:
            self.users[row] = {"email": user["email"], "active": False}
            self.notes[row] = f"{cause} Only their leaving was taken from this row."
        else:
            self.problems[row] = cause

    def review(self, region: str) -> None:
        """Refuse what only the whole file shows to be wrong."""
        names = {
            row: f"{self.rows[row]['name']} {self.rows[row].get('surname') or ''}" for row in self._named()
        }
        for row in garbled(names):
            self.refuse(row, GARBLED.format(self.users[row]["name"]))
        # The first row with an address or a phone keeps it, whatever order the server takes them in.
        first_rows: dict[str, int] = {}
        for row, user in sorted(self.users.items()):
            email = canonical_email(user["email"])
            if email and first_rows.setdefault(email, row) != row:
                self.problems[row] = f"{email} is already in row {first_rows[email]}."
                del self.users[row]
        # A leaver's phone may have been handed on.
        for row, user in sorted(self.users.items(), key=lambda it: (it[1].get("active") is False, it[0])):
            phone = canonical_email(user["email"]) and canonical_phone(user.get("phone", ""), region)
            if phone and first_rows.setdefault(phone, row) != row:
                self.refuse(row, f"{phone} is already in row {first_rows[phone]}.")

    def _named(self) -> list[int]:
        return [row for row, user in self.users.items() if "name" in user]


def read_user_list(path: Path, only: str | None = None) -> UserList:
    listed = UserList(**vars(read_listing(path, only, HEADERS, key="email", key_title="E-mail or Email")))
    for row, cells in listed.rows.items():
        listed.users[row] = user = {"email": text_of(cells["email"])}
        try:
            _fill(user, {name: text for name, cell in cells.items() if (text := text_of(cell))})
        except ValueError as error:
            listed.refuse(row, str(error))
    return listed


def _fill(user: dict[str, Any], cells: dict[str, str]) -> None:
    """Only from cells that say something, so that the rest of a stored profile stays."""
    said = {name: text for name, text in cells.items() if not is_blank(text)}
    if word := said.get("active"):
        if plain(word) not in IS_ACTIVE:
            raise ValueError(f"'{word}' says neither active nor inactive. Write sim or não (yes or no).")
        user["active"] = IS_ACTIVE[plain(word)]
    if name := said.get("name"):
        surname = said.get("surname", "")
        user["name"] = name if name.endswith(surname) else f"{name} {surname}"
    if phone := said.get("phone"):
        user["phone"] = phone_in(phone)
    if contexts := said.get("contexts"):
        ids = [id.strip() for id in re.split(r"[,;|]", contexts) if id.strip()]
        user["contexts"] = [] if plain(contexts) in NO_CONTEXTS else ids
