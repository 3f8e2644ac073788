import io
from datetime import datetime

import pytest
from openpyxl import Workbook

from activities.adapters import sheets
from activities.adapters.sheets import parse_sheets
from domain.errors import Invalid, TooLarge


@pytest.mark.parametrize("separator", [";", "\t", "|"])
def test_the_header_is_found_under_a_title_and_rows_keep_their_numbers(separator):
    lines = [
        "Preços, de março",
        "",
        "Item;Preço;Nota",
        "Cabo;1,50",
        ";;",
        "Item;Preço;Nota",
        "Switch;900,00;novo",
    ]
    [sheet] = parse_sheets("\r\n".join(lines).replace(";", separator).encode("cp1252"), "precos.csv")
    assert (sheet.name, sheet.title, sheet.header) == (
        "precos",
        "Preços, de março",
        ["Item", "Preço", "Nota"],
    )
    assert [(row.line, row.cells) for row in sheet.rows] == [
        (4, ["Cabo", "1,50", None]),
        (7, ["Switch", "900,00", "novo"]),
    ]


def test_a_lone_column_of_decimals_is_not_split_at_its_commas():
    [sheet] = parse_sheets("Preço\n1,50\n2,75\n".encode(), "precos.csv")
    assert [row.texts for row in sheet.rows] == [["1,50"], ["2,75"]]


def test_a_workbook_gives_every_visible_sheet_with_typed_cells():
    book, day = Workbook(), datetime.fromisoformat("2027-03-01")
    for title, state in (("Vendas", "visible"), ("Rascunho", "hidden"), ("Metas", "visible")):
        (page := book.create_sheet(title)).sheet_state = state
        page.append(["Dia", "Itens", "Total", "Pago"])
        page.append([day, 3.0, 9.5, True])
    book.save(file := io.BytesIO())
    found = parse_sheets(file.getvalue(), "ano.xlsx")
    assert [(it.name, it.rows[0].cells) for it in found] == [
        (it, [day, 3, 9.5, True]) for it in ("Vendas", "Metas")
    ]


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        (b"\xd0\xcf\x11\xe0", Invalid, "old XLS"),
        (b"PK\3\4", Invalid, "whole XLSX"),
        (b"a\n" * 11, TooLarge, "10 rows"),
        (b"a;" * 1001, TooLarge, "1,000 cells"),
    ],
)
def test_what_cannot_be_read_whole_is_refused(monkeypatch, data, error, cause):
    monkeypatch.setattr(sheets, "MAX_ROWS", 10)
    with pytest.raises(error, match=cause):
        parse_sheets(data, "file")
