"""XLSX and CSV: each row with its columns' names, and each cell as the spreadsheet shows it."""

import re
from datetime import date, datetime, time
from decimal import Decimal
from functools import partial

from babel.dates import format_date
from babel.numbers import format_decimal

from activities.adapters.sheets import Sheet, parse_sheets
from domain.errors import Invalid, TooLarge
from domain.knowledge import refusals
from domain.knowledge.blocks import MAX_HEADING, Block, ParsedDocument, table
from domain.languages import LEXICONS

# The names that spreadsheets give a new sheet.
_UNNAMED = re.compile(r"(sheet|planilha|plan|p[áa]gina|folha|hoja|table) ?\d*", re.IGNORECASE)
_CURRENCY = re.compile(r"\[\$([^]-]+)|((?:R|US)?\$|€|£)")
_DIGITS = re.compile(r"[#0,]*0(\.[#0]+)?")


def read(data: bytes, name: str, language: str) -> ParsedDocument:
    try:
        sheets = parse_sheets(data, name, shown=partial(_shown, LEXICONS[language].locale))
    except TooLarge as error:
        raise refusals.too_large(name, _cause(error.detail)) from None
    except Invalid as error:
        raise refusals.corrupt(name, _cause(error.detail)) from None
    blocks = [block for sheet in sheets for block in _blocks(sheet)]
    return ParsedDocument(title=_heading(sheets[0]) if len(sheets) == 1 else "", blocks=tuple(blocks))


def _cause(detail: str) -> str:
    return detail[0].lower() + detail[1:].split(". ")[0].removesuffix(".")


def _heading(sheet: Sheet) -> str:
    """A CSV's sheet is named after its file."""
    return sheet.title[:MAX_HEADING] or ("" if sheet.is_csv or _UNNAMED.fullmatch(sheet.name) else sheet.name)


def _blocks(sheet: Sheet) -> list[Block]:
    rows = [*table([sheet.header, *(row.texts for row in sheet.rows)])]
    return [Block(text=_heading(sheet), level=1), *rows] if rows else []


def _shown(locale: str, value: object, pattern: str) -> object:
    """A workbook keeps 0.05 for what its reader knows as 5%."""
    if isinstance(value, datetime) and value.time() != time():
        return f"{_shown(locale, value.date(), pattern)} {value:%H:%M}"
    if isinstance(value, date):
        return format_date(value, "short", locale)
    if isinstance(value, time):
        return f"{value:%H:%M}"
    if isinstance(value, bool):
        return "✓" if value else "✗"
    if not isinstance(value, int | float):
        return value
    positive = pattern.split(";")[0]
    bare = re.sub(r'\[[^]]*\]|"[^"]*"|[_*].', "", positive)
    if re.fullmatch(r"(0+\\?[-./ ]?)+0", bare) and not re.fullmatch(r"0+\.0+", bare) and value == int(value):
        return _masked(int(value), bare.replace("\\", ""))
    digits = found[0] if (found := _DIGITS.search(bare)) else "0.##########"
    number = format_decimal(Decimal(f"{value:.15g}"), digits + "%" * ("%" in bare), locale)
    currency = _CURRENCY.search(re.sub(r'\[\$-[^]]*\]|["\\]', "", positive))
    return f"{currency[1] or currency[2]} {number}" if currency else number


def _masked(number: int, mask: str) -> str:
    """As a postcode or a tax id is kept: a number, shown with its zeros and marks."""
    digits = list(str(number).zfill(mask.count("0")))
    tail = [digits.pop() if mark == "0" else mark for mark in reversed(mask)]
    return "".join([*digits, *reversed(tail)])
