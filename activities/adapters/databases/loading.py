"""A sheet as a DuckDB table. Its cells go in as text, and the engine surveys and converts whole columns."""

import csv
import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import chain
from math import isclose
from pathlib import Path

from duckdb import DuckDBPyConnection

from activities.adapters.sheets import LongSheet, text_of
from domain.databases.cells import NOTHING, NUMBER_MARK, READINGS, Cell, ColumnProfile, Reading, read_columns
from domain.databases.questions import is_total
from domain.databases.tables import sql_name
from domain.errors import Invalid, TooLarge
from domain.playbook.systems import Database

MOST_LINES = 5_000_000
# Only the readings that take one of these first cells are tried on the whole column.
SAMPLE = 2000
MOST_DECIMALS = 6

# Cells that a comma and a point, or a day and a month, would read differently.
_DOUBTFUL = {
    "number": f"NOT starts_with(cell, '{NUMBER_MARK}') AND regexp_matches(cell, '[.,]')",
    "date": r"regexp_matches(cell, '^\d\d?\D') AND regexp_extract(cell, '^0?(\d+)', 1)"
    r" <> regexp_extract(cell, '^\d+\D0?(\d+)', 1)",
}


def load_sheet(
    db: DuckDBPyConnection, table: str, sheet: LongSheet, database: Database, language: str, scratch: Path
) -> list[str]:
    """Returns remarks on what was left out or had to be settled."""
    titles, remarks = sheet.top.header, list[str]()
    with scratch.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows(_lines(sheet, remarks))
    cells = [f"c{n}" for n in range(len(titles))]
    clean = (
        r"nullif(trim(regexp_replace(nfc_normalize({0}), '[\x00-\x09\x0b-\x1f\x7f\xa0]+', ' ', 'g')), '') {0}"
    )
    db.execute(
        f"CREATE OR REPLACE TEMP TABLE raw AS SELECT line, {', '.join(map(clean.format, cells))}"
        """ FROM read_csv(?, columns = ?, auto_detect = false, header = false, delim = ',', quote = '"',"""
        """ escape = '"', new_line = '\\r\\n')""",
        [str(scratch), {"line": "INTEGER"} | dict.fromkeys(cells, "VARCHAR")],
    )
    remarks += _drop_footer(db, cells)
    as_text = set(map(sql_name, database.text))
    surveys = [
        ColumnProfile(title, 0, {}, {}) if sql_name(title) in as_text else _survey(db, cell, title)
        for cell, title in zip(cells, titles, strict=True)
    ]
    readings, settled = read_columns(
        surveys, language=language, locale=database.locale, delimiter=sheet.delimiter
    )
    columns = [
        f'{_converted(db, cell, title, reading)} AS "{name}"'
        for cell, title, reading, name in zip(cells, titles, readings, _names(titles), strict=True)
    ]
    db.execute(f'CREATE TABLE "{table}" AS SELECT {", ".join(columns)} FROM temp.raw')
    return remarks + _drop_bare_sum(db, table) + settled


def _lines(sheet: LongSheet, remarks: list[str]) -> Iterator[list[object]]:
    """Each row of data after its line's number, without empty rows, repeated headers or totals."""
    header, width = sheet.top.header, len(sheet.top.header)
    top = ((row.line, row.cells) for row in sheet.top.rows)
    totals: list[int] = []
    for line, values in chain(top, sheet.rest):
        cells = [value if type(value) is str else _text(value) for value in values]
        if not (first := next(filter(str.strip, cells), "")):
            continue
        if line > MOST_LINES:
            raise TooLarge("too_many_rows", f"it has over {MOST_LINES:,} lines. Use a database server.")
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise Invalid("ragged_row", f"line {line} has more cells than the header. Check its quotes.")
            cells = [*cells, *[""] * width][:width]
        if is_total(first, cells):
            totals.append(line)
        elif cells[0].strip() != header[0] or list(map(text_of, cells)) != header:
            yield [line, *cells]
    if totals:
        remarks.append(f"rows of totals are left out: line {', '.join(map(str, totals[:10]))}.")


def _text(value: object) -> str:
    if isinstance(value, bool | int | float):
        return NUMBER_MARK + (f"{value:.15g}" if isinstance(value, float) else str(value).lower())
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else value.isoformat() if isinstance(value, date | time) else str(value)


def _drop_footer(db: DuckDBPyConnection, cells: Sequence[str]) -> list[str]:
    """Under the table, a note is a sentence that fills only its first cell."""
    if len(cells) < 2:
        return []
    notes = f"line > (SELECT max(line) FROM temp.raw WHERE coalesce({', '.join(cells[1:])}) IS NOT NULL)"
    sentence = r"regexp_matches(c0, '\S \S.* \S|:')"
    dropped = db.execute(f"DELETE FROM temp.raw WHERE {notes} AND {sentence} RETURNING line").fetchall()
    return [f"line {line} is taken for a note under the table." for (line,) in sorted(dropped)[:3]]


def _drop_bare_sum(db: DuckDBPyConnection, table: str) -> list[str]:
    """A last row with no label, whose few cells are each the sum of the column above."""
    last = f'FROM "{table}" WHERE rowid = (SELECT max(rowid) FROM "{table}") AND rowid > 1'
    for row in db.execute(f"SELECT * {last}").fetchall():
        filled = {
            name: value for (name, *_), value in zip(db.description, row, strict=True) if value is not None
        }
        if (
            row[0] is None
            and filled
            and all(type(value) in (int, float, Decimal) for value in filled.values())
        ):
            sums = ", ".join(f'sum("{name}")' for name in filled)
            [totals] = db.execute(f'SELECT {sums} FROM "{table}"').fetchall()
            if all(isclose(total, 2 * value) for total, value in zip(totals, filled.values(), strict=True)):
                db.execute(f"DELETE {last}")
                return ["the last row is the sum of the others, and is left out."]
    return []


def _survey(db: DuckDBPyConnection, cell: str, title: str) -> ColumnProfile:
    filled = f"SELECT line, {cell} AS cell FROM temp.raw WHERE NOT regexp_full_match({cell}, '{NOTHING}')"
    sample = [text for _, text in db.execute(f"{filled} LIMIT {SAMPLE}").fetchall()]
    likely = [it for it in READINGS if any(map(re.compile(it.pattern).fullmatch, sample))]
    if not likely:
        return ColumnProfile(title, 0, {}, {})
    db.execute(
        "CREATE OR REPLACE TEMP TABLE cells AS"
        f" SELECT cell, min(line) AS line, count(*) AS times FROM ({filled}) GROUP BY cell"
    )

    def first(condition: str, *values: str) -> tuple[int, Cell | None]:
        sql = f"SELECT sum(times), min(line), arg_min(cell, line) FROM temp.cells WHERE {condition}"
        [(count, line, text)] = db.execute(sql, values).fetchall()
        return count or 0, Cell(line, text) if count else None

    total, _ = first("true")
    misses = {it: first("NOT regexp_full_match(cell, ?)", it.pattern) for it in likely}
    fits = {reading: total - count for reading, (count, _) in misses.items()}
    kind = next((it.kind for it in likely if fits[it] == total), "")
    doubt = first(_DOUBTFUL[kind])[1] if kind in _DOUBTFUL else None
    return ColumnProfile(title, total, fits, {it: stray for it, (_, stray) in misses.items() if stray}, doubt)


def _converted(db: DuckDBPyConnection, cell: str, title: str, reading: Reading | None) -> str:
    """The SQL that gives the column's values."""
    bare = f"ltrim({cell}, '{NUMBER_MARK}')"
    if reading is None:
        return bare
    if reading.kind == "number":
        value = _number(db, cell, bare, "," if reading.convention == "comma" else ".")
    elif reading.kind == "date":
        value = _date(db, cell, reading)
    else:
        value = f"TRY_CAST({bare} AS {'BIGINT' if reading.kind == 'integer' else reading.kind})"
    lost = f"{value} IS NULL AND NOT regexp_full_match({cell}, '{NOTHING}')"
    for line, text in db.execute(f"SELECT line, {bare} FROM temp.raw WHERE {lost} LIMIT 1").fetchall():
        raise Invalid("bad_cell", f"line {line}, column '{title}': there is no {reading.kind} '{text[:40]}'.")
    return value


def _number(db: DuckDBPyConnection, cell: str, bare: str, point: str) -> str:
    """Exact decimals, so that a sum of money is right to the cent. 12% is 0.12, as in a spreadsheet."""
    digits = f"replace(regexp_replace({cell}, '[^0-9{point}]', '', 'g'), ',', '.')"
    sign = f"if(regexp_matches({cell}, '[-−(]'), '-', '')"
    written = f"{sign} || {digits} || if(ends_with({cell}, '%'), 'e-2', '')"
    db.execute(f"UPDATE temp.raw SET {cell} = NULL WHERE regexp_full_match({cell}, '{NOTHING}')")
    db.execute(f"UPDATE temp.raw SET {cell} = if(starts_with({cell}, '{NUMBER_MARK}'), {bare}, {written})")
    number = f"TRY_CAST({cell} AS DOUBLE)"
    exact = ", ".join(f"bool_and(round({number}, {scale}) = {number})" for scale in range(MOST_DECIMALS + 1))
    [(largest, *fits)] = db.execute(f"SELECT max(abs({number})), {exact} FROM temp.raw").fetchall()
    if not any(fits) or largest >= 1e12:
        return number
    # An amount keeps its cents even when all of them are zero.
    return f"TRY_CAST({number} AS DECIMAL(18, {max(fits.index(True), 2)}))"


def _date(db: DuckDBPyConnection, cell: str, reading: Reading) -> str:
    order = "%d/%m" if reading.convention == "day" else "%m/%d"
    day = f"translate(regexp_extract({cell}, '^[^ T]+'), '-.', '//')"
    value = f"try_strptime({day}, ['{order}/%y', '{order}/%Y', '%Y/%m/%d'])::DATE"
    if not db.execute(f"SELECT 1 FROM temp.raw WHERE contains({cell}, ':') LIMIT 1").fetchall():
        return value
    return f"{value} + coalesce(TRY_CAST(regexp_extract({cell}, '[ T](.*)', 1) AS TIME), TIME '00:00')"


def _names(titles: Sequence[str]) -> list[str]:
    names: list[str] = []
    for place, title in enumerate(titles, 1):
        name = sql_name(title) or f"column_{place}"
        names.append(f"{name}_{place}" if name in names else name)
    return names
