"""Rows as a CSV or an XLSX file."""

import asyncio
import csv
import io
import re
from collections.abc import AsyncIterator, Sequence
from tempfile import TemporaryFile
from typing import Any

from domain.reports.leads import Cell, Phone

# A page of rows at a time, so that a long export needs little memory.
Pages = AsyncIterator[Sequence[Sequence[Cell]]]

CHUNK_BYTES = 256 * 1024
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# XML cannot carry these.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


async def as_csv(pages: Pages, delimiter: str) -> AsyncIterator[bytes]:
    # The mark is how Excel knows UTF-8.
    yield "\ufeff".encode()
    async for rows in pages:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        writer.writerows([_csv_cell(value, delimiter) for value in row] for row in rows)
        yield text.getvalue().encode()
        # SQLite's reads never wait, so a long export would hold up every turn of this process.
        await asyncio.sleep(0)


def _csv_cell(value: Cell, delimiter: str) -> object:
    """CSV has no way to mark text, so what a spreadsheet would run must not start the cell."""
    if isinstance(value, Phone):
        value = value.removeprefix("+")
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    # Where cells are parted by semicolons, the comma is the decimal mark.
    return str(value).replace(".", ",") if isinstance(value, float) and delimiter == ";" else value


async def as_xlsx(pages: Pages) -> AsyncIterator[bytes]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Prosa")
    sheet.freeze_panes = "A2"

    def cell(value: Cell) -> Any:
        if not (isinstance(value, str) and value):
            return None if value == "" else value
        text = WriteOnlyCell(sheet, _CONTROLS.sub("", value))
        # Or what starts with an equals sign would be a formula.
        text.data_type, text.number_format = "s", "@"
        return text

    def append(rows: Sequence[Sequence[Cell]]) -> None:
        for row in rows:
            sheet.append(list(map(cell, row)))

    first = await anext(pages)
    for column in range(len(first[0])):
        sheet.column_dimensions[get_column_letter(column + 1)].width = 22
    with TemporaryFile() as file:
        try:
            append(first)
            async for rows in pages:
                await asyncio.to_thread(append, rows)
        finally:
            # Saving is also what deletes the rows that openpyxl has kept in a file of its own.
            await asyncio.shield(asyncio.to_thread(book.save, file))
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
