"""Rows as a reply. No model words them, so every figure is the database's own."""

from datetime import date, datetime, time
from decimal import Decimal

from babel.dates import format_date
from babel.numbers import format_decimal

from domain.databases.tables import Rows
from domain.languages import LEXICONS
from domain.playbook.model import Playbook

MOST_SAID_ROWS = 10
MOST_SAID_COLUMNS = 6
LONGEST_SAID_CELL = 120
# Of a result that goes as a spreadsheet.
PREVIEW_ROWS = 3


def is_long(rows: Rows) -> bool:
    """Whether a message would leave some of it out."""
    return bool(rows.values) and (
        len(rows.values) > MOST_SAID_ROWS
        or len(rows.columns) > MOST_SAID_COLUMNS
        or any(len(str(value)) > LONGEST_SAID_CELL for row in rows.values for value in row)
    )


def said(rows: Rows, playbook: Playbook) -> str:
    # A sum over no rows is null, which is not a zero.
    if all(value is None for row in rows.values for value in row):
        return playbook.say("data_none")
    titles = [title_of(column) for column in rows.columns[:MOST_SAID_COLUMNS]]
    lines = [
        [shown(value, playbook) for value in row[:MOST_SAID_COLUMNS]]
        for row in rows.values[: PREVIEW_ROWS if is_long(rows) else None]
    ]
    if len(rows.values) == 1:
        text = [f"{title}: {value}" for title, value in zip(titles, lines[0], strict=True)]
    else:
        text = [" · ".join(titles), *(f"• {' · '.join(line)}" for line in lines)]
    if is_long(rows):
        text.append(playbook.say("data_cut" if rows.is_cut else "data_attached", count=len(rows.values)))
    return "\n".join(text)


def title_of(column: str) -> str:
    title = " ".join(column.replace("_", " ").split())
    return title[:1].upper() + title[1:]


def shown(value: object, playbook: Playbook) -> str:
    lexicon = LEXICONS[playbook.language]
    match value:
        case None:
            return "—"
        case bool():
            return playbook.say("yes" if value else "no")
        # Whole numbers are not grouped, since one may be a year or a code.
        case float() | Decimal() if not str(value).lstrip("-").isdigit():
            is_small = abs(float(value)) < 1
            return format_decimal(value, "#,##0.00####" if is_small else "#,##0.00#", lexicon.locale)
        case datetime():
            value = value.astimezone(playbook.zone) if value.tzinfo else value
            return shown(value.date(), playbook) + (f" {value:%H:%M}" if value.time() != time() else "")
        case date():
            return format_date(value, lexicon.times.date_format, lexicon.locale)
    text = " ".join(str(value).split())
    return text if len(text) <= LONGEST_SAID_CELL else f"{text[:LONGEST_SAID_CELL]}…"
