"""Reading a staff list as HR saves it: CSV or XLSX, with headers in Portuguese or English."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from pathlib import Path
from typing import Any

from domain.errors import Invalid, TooLarge

MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_ROWS = 500_000
MAX_COLUMNS = 200
HEADER_WITHIN_ROWS = 50
# The first that decodes the file wins. UTF-16 counts only with its byte-order mark.
ENCODINGS = ["utf_16", "utf_8", "cp1252"]

# Where a file has several headers for one field, the earliest here wins.
HEADERS = {
    "email": "e-mail corporativo, e-mail profissional, e-mail comercial, work email, corporate email, "
    "business email, e-mail, endereço de e-mail, e-mail address, e-mail do colaborador, "
    "e-mail do funcionário, mail",
    "name": "nome completo, full name, nome, name, nome do colaborador, nome do funcionário, employee name, "
    "display name, primeiro nome, first name, given name, colaborador, funcionário, employee",
    "surname": "sobrenome, last name, surname, family name",
    "phone": "whatsapp, celular corporativo, celular, telefone celular, celular/whatsapp, telefone/whatsapp, "
    "mobile, mobile phone, mobile number, cell phone, cell, telefone, phone, phone number, telephone, "
    "fone, tel",
    "active": "ativo, ativa, ativo(a), active, is active, situação, status, enabled",
    "contexts": "contextos, contexts, contexto, context, assistentes, assistants",
}
YES = "sim, s, yes, y, true, verdadeiro, 1, x, ativo, ativa, active"
NO = "não, n, no, false, falso, 0, inativo, inativa, inactive, desligado, desligada, terminated"

Grid = list[list[str]]


def _plain(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


_HEADERS = {name: [_plain(each) for each in spellings.split(",")] for name, spellings in HEADERS.items()}
_ACTIVE = {_plain(word): words is YES for words in (YES, NO) for word in words.split(",")}


@dataclass
class UserList:
    # The header that each field was read from, and those that were not read.
    columns: dict[str, str]
    ignored: list[str]
    # Both by the row's number, as a spreadsheet shows it.
    users: dict[int, dict[str, Any]] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)


def read_staff_list(path: Path, sheet: str | None = None) -> UserList:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise TooLarge("file_too_large", f"{path} is over {MAX_FILE_BYTES >> 20} MB. Split it.")
        data = path.read_bytes()
    except OSError as error:
        raise Invalid("unreadable_file", f"Cannot read {path}: {error.strerror}.") from None
    is_csv = not data.startswith(b"PK\3\4")
    grid = _csv_grid(data) if is_csv else _workbook_grid(data, sheet)
    if (top := _header_row(grid)) is None:
        raise Invalid("no_header", f"{path} has no header row with a column named E-mail or Email.")
    header = grid[top]
    places = _places(header)
    staff = UserList(
        columns={name: header[place] for name, place in places.items()},
        ignored=[title for place, title in enumerate(header) if title and place not in places.values()],
    )
    for number, row in enumerate(grid[top + 1 :], top + 2):
        if not any(row) or row == header:
            continue
        try:
            if is_csv and any(row[len(header) :]):
                raise ValueError("It has more cells than the header. Is a separator missing its quotes?")
            cells = row + [""] * len(header)
            staff.users[number] = _user({name: cells[place] for name, place in places.items()})
        except ValueError as error:
            staff.problems[number] = str(error)
    return staff


def _header_row(grid: Grid) -> int | None:
    for position, row in enumerate(grid[:HEADER_WITHIN_ROWS]):
        if any(_plain(cell) in _HEADERS["email"] for cell in row):
            return position
    return None


def _places(header: list[str]) -> dict[str, int]:
    titles = [_plain(title) for title in header]
    places = {}
    for name, spellings in _HEADERS.items():
        if title := next((each for each in spellings if each in titles), None):
            places[name] = titles.index(title)
            if titles.count(title) > 1:
                raise Invalid(
                    "repeated_column", f"Two columns are named '{header[places[name]]}'. Rename one."
                )
    return places


def _user(cells: dict[str, str]) -> dict[str, Any]:
    """Only what the file has a column for, so that the rest of a stored profile stays."""
    user: dict[str, Any] = {name: cells[name] for name in ("email", "name", "phone") if name in cells}
    if (surname := cells.get("surname")) and not cells.get("name", surname).endswith(surname):
        user["name"] = f"{cells['name']} {surname}".strip()
    if word := cells.get("active"):
        if _plain(word) not in _ACTIVE:
            raise ValueError(f"'{word}' says neither active nor inactive. Write sim or não (yes or no).")
        user["active"] = _ACTIVE[_plain(word)]
    if "contexts" in cells:
        user["contexts"] = [id.strip() for id in re.split(r"[,;|]", cells["contexts"]) if id.strip()]
    return user


def _cell(value: object) -> str:
    # A spreadsheet keeps a phone that was typed without punctuation as a number.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else unicodedata.normalize("NFC", str(value))
    # Fixed-width exports pad with NULs, and a refused cell is quoted on a terminal.
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).strip()


def _csv_grid(data: bytes) -> Grid:
    from charset_normalizer import from_bytes

    readings = from_bytes(data, threshold=inf, cp_isolation=ENCODINGS, preemptive_behaviour=False)
    # The library ranks by how much a reading looks like prose, which a list of names does not.
    if (text := min(readings, key=lambda each: ENCODINGS.index(each.encoding), default=None)) is None:
        raise Invalid("unreadable_file", "The file is neither CSV nor XLSX. Save it as one of those.")
    for delimiter in ";,\t|":
        lines = io.StringIO(str(text), newline="")
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            top = [[_cell(cell) for cell in row] for row in islice(rows, HEADER_WITHIN_ROWS)]
            if _header_row(top) is not None:
                lines.seek(0)
                # Strictly, since a quote that never closes would swallow the rows after it.
                rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
                return _grid(rows)
        except csv.Error as error:
            raise Invalid(
                "bad_csv", f"The CSV breaks by line {rows.line_num}: {error}. Check its quotes."
            ) from None
    return []


def _workbook_grid(data: bytes, sheet: str | None) -> Grid:
    from openpyxl import load_workbook

    grids = {}
    try:
        for each in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if each.title == sheet or (sheet is None and each.sheet_state == "visible"):
                # Some programs record a size smaller than the sheet's, and rows would go unread.
                each.reset_dimensions()
                grids[each.title] = _grid(each.iter_rows(values_only=True))
    except TooLarge:
        raise
    except Exception:
        # openpyxl lets through whatever zip, zlib, XML or its own code raises on a damaged file.
        raise Invalid(
            "unreadable_file", "The file is not a whole XLSX workbook. Save it again as one."
        ) from None
    if sheet and not grids:
        raise Invalid("no_sheet", f"The workbook has no sheet named '{sheet}'.")
    lists = [title for title, grid in grids.items() if _header_row(grid) is not None]
    # A second list is as likely to hold those who left as more of those who stay.
    if len(lists) > 1:
        raise Invalid(
            "several_sheets", f"Several sheets list people: {', '.join(lists)}. Choose with --sheet."
        )
    return grids[lists[0]] if lists else []


def _grid(rows: Iterable[Sequence[object]]) -> Grid:
    grid: Grid = []
    for number, row in enumerate(rows, 1):
        grid.append([_cell(value) for value in row[:MAX_COLUMNS]])
        if number > MAX_ROWS and any(grid.pop()):
            raise TooLarge("too_many_rows", f"The file has over {MAX_ROWS:,} rows. Split it.")
    return grid
