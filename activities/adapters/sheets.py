"""The one reader of spreadsheets: CSV and XLSX, as people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import multimode
from typing import Any
from zipfile import ZipFile

from domain.errors import Invalid, TooLarge

MAX_FILE_BYTES = 50 << 20
MAX_UNPACKED_BYTES = 500 << 20
MAX_ROWS = 500_000
MAX_COLUMNS = 1000
HEADER_WITHIN_ROWS = 50
TOP_LINES = 500
# Too few for a field to pass the limit of Python's CSV reader while the delimiter is sought.
SAMPLE_CHARACTERS = 100_000
# The first that fits, unless a byte-order mark says UTF-16. Excel's plain "CSV" is Windows-1252.
ENCODINGS = ["utf-8", "windows-1252"]

IsHeader = Callable[[list[str]], bool]
# What to make of a workbook's cell, given its value and its number format.
Shown = Callable[[object, str], object]
Lines = Iterator[Sequence[object]]


@dataclass(frozen=True, slots=True)
class Row:
    # Its number, as a spreadsheet shows it.
    line: int
    # Text, or a workbook's number, boolean, datetime or time. An empty cell is None.
    cells: list[object]

    @property
    def texts(self) -> list[str]:
        return list(map(text_of, self.cells))


def text_of(cell: object) -> str:
    return "" if cell is None else " ".join(str(cell).split())


@dataclass(frozen=True)
class Sheet:
    name: str
    # What stands above the header.
    title: str
    header: list[str]
    # Without empty rows or repeated headers. Each has a cell for every column, and more if one is filled.
    rows: list[Row]
    is_csv: bool


@dataclass(frozen=True)
class LongSheet:
    # The sheet as far as its first `TOP_LINES` lines.
    top: Sheet
    # Empty for a workbook.
    delimiter: str
    # The lines after those, by number, as the file has them.
    rest: Iterator[tuple[int, Sequence[object]]]


def read_sheets(path: Path, *, only: str | None = None, is_header: IsHeader | None = None) -> list[Sheet]:
    try:
        with path.open("rb") as file:
            return parse_sheets(file.read(MAX_FILE_BYTES + 1), path.name, only=only, is_header=is_header)
    except OSError as error:
        raise Invalid("unreadable_file", f"Cannot read {path}: {error.strerror}.") from None


def parse_sheets(
    data: bytes,
    name: str,
    *,
    only: str | None = None,
    is_header: IsHeader | None = None,
    shown: Shown | None = None,
) -> list[Sheet]:
    """The visible sheets that have a header, or the one named `only`. A CSV is one, named after its file."""
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge("file_too_large", f"{name} is over {MAX_FILE_BYTES >> 20} MB. Split it.")
    return [
        sheet
        for title, delimiter, lines in _grids(data, name, only, is_header, shown)
        for sheet in _sheet(title, _rows(lines), bool(delimiter), is_header)
    ]


def stream_sheets(data: bytes, name: str) -> Iterator[LongSheet]:
    """The visible sheets that have a header, however long. Finish reading one before taking the next."""
    for title, delimiter, lines in _grids(data, name):
        for top in _sheet(title, _rows(islice(lines, TOP_LINES)), bool(delimiter), None):
            yield LongSheet(top, delimiter, enumerate(lines, TOP_LINES + 1))


def _grids(
    data: bytes,
    name: str,
    only: str | None = None,
    is_header: IsHeader | None = None,
    shown: Shown | None = None,
) -> Iterator[tuple[str, str, Lines]]:
    """Each sheet's name, its delimiter if it is a CSV, and its lines."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Invalid("unreadable_file", f"{name} is an old XLS or has a password. Save it as plain XLSX.")
    if data.startswith(b"PK\3\4"):
        yield from ((title, "", lines) for title, lines in _workbook(data, only, shown))
    else:
        yield Path(name).stem, *_csv(data, is_header)


def _sheet(name: str, rows: list[Row], is_csv: bool, is_header: IsHeader | None) -> Iterator[Sheet]:
    top = [row.texts for row in rows[:HEADER_WITHIN_ROWS]]
    width = max(multimode(map(len, top)), default=0)
    # A title or a note is narrower than the table below it, or fills few of its cells.
    fits = is_header or (lambda texts: len(texts) >= width and 2 * sum(map(bool, texts)) > width)
    if (at := next((at for at, texts in enumerate(top) if fits(texts)), None)) is not None:
        title = " ".join(text for texts in top[:at] for text in texts if text)
        body = [row for row in rows[at + 1 :] if row.cells != rows[at].cells]
        for row in body:
            row.cells.extend([None] * (len(top[at]) - len(row.cells)))
        yield Sheet(name, title, top[at], body, is_csv)


def _csv(data: bytes, is_header: IsHeader | None) -> tuple[str, Lines]:
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=ENCODINGS)
    if data and decoded.original_encoding not in (*ENCODINGS, "utf-16le", "utf-16be"):
        raise Invalid("unreadable_file", 'The file is not in UTF-8 or Windows-1252. Save it as "CSV UTF-8".')
    text = decoded.unicode_markup or ""

    def fit(delimiter: str) -> tuple[bool, int]:
        start = io.StringIO(text[:SAMPLE_CHARACTERS], newline="")
        lines = csv.reader(start, delimiter=delimiter, skipinitialspace=True)
        top = [row.texts for row in _rows(islice(lines, HEADER_WITHIN_ROWS))]
        # "1,50" alone on its line is one number.
        split = sum(len(texts) > 1 and not "".join(texts).isdigit() for texts in top)
        return (any(map(is_header, top)), 0) if is_header else (False, split)

    delimiter = max(";\t,|", key=fit)
    return delimiter, _csv_lines(text, delimiter)


def _csv_lines(text: str, delimiter: str) -> Lines:
    lines = io.StringIO(text, newline="")
    try:
        # Strictly, since a quote that never closes would swallow the rows after it.
        yield from csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    except csv.Error as error:
        line = len(text[: lines.tell()].splitlines()) or 1
        raise Invalid("bad_csv", f"The CSV breaks by line {line}: {error}. Check its quotes.") from None


def _workbook(data: bytes, only: str | None, shown: Shown | None) -> list[tuple[str, Lines]]:
    from openpyxl import load_workbook

    def lines(sheet: Any) -> Lines:
        with _whole_workbook():
            # Some programs record a size smaller than the sheet's, and rows would go unread.
            sheet.reset_dimensions()
            for row in sheet.iter_rows(values_only=not shown):
                yield [shown(cell.value, cell.number_format) for cell in row] if shown else row

    with _whole_workbook():
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise TooLarge("file_too_large", f"It unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. Split it.")
        grids = [
            (each.title, lines(each))
            for each in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
            if each.title == only or (only is None and each.sheet_state == "visible")
        ]
    if only and not grids:
        raise Invalid("no_sheet", f"The workbook has no sheet named '{only}'.")
    return grids


@contextmanager
def _whole_workbook() -> Iterator[None]:
    try:
        yield
    except TooLarge:
        raise
    except Exception:
        # openpyxl lets through whatever zip, zlib, XML or its own code raises on a damaged file.
        raise Invalid("unreadable_file", "The file is not a whole XLSX workbook. Save it again.") from None


def _rows(lines: Iterable[Sequence[object]]) -> list[Row]:
    rows = []
    for line, values in enumerate(lines, 1):
        cells = list(map(_cell, values))
        while cells and cells[-1] is None:
            cells.pop()
        if cells and (line > MAX_ROWS or len(cells) > MAX_COLUMNS):
            raise TooLarge("too_many_rows", f"A sheet may have {MAX_ROWS:,} rows of {MAX_COLUMNS:,} cells.")
        if cells:
            rows.append(Row(line, cells))
    return rows


def _cell(value: object) -> object:
    if isinstance(value, str):
        # Fixed-width exports pad with NULs, and a refused cell is quoted on a terminal.
        return re.sub(r"[\x00-\x09\x0b-\x1f\x7f]+", " ", unicodedata.normalize("NFC", value)).strip() or None
    # A spreadsheet keeps a phone that was typed without punctuation as a number.
    return int(value) if isinstance(value, float) and value.is_integer() else value
