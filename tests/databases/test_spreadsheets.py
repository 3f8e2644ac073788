"""Files as people save them, in the embedded engine."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from openpyxl import Workbook

from activities.adapters.databases.engines import open_engine
from activities.adapters.sheets import TOP_LINES
from domain.errors import Invalid
from domain.playbook.systems import Database

SALES = """Relatório de vendas;;;
Gerado em 05/04/2026

Data;Região;Valor (R$);CEP
05/03/2026;Sul;R$ 1.234,50;01310100
25/03/2026; Norte ;"2.000";90010000
;;;
Data;Região;Valor (R$);CEP
01/04/2026;Sul;(34,50);
02/04/2026;Sul;-;
Total;;3.200,00;
Fonte: sistema de vendas
"""


@pytest.fixture
def load(tmp_path):
    def load(content, language="pt-BR", encoding="utf-8", **settings):
        (tmp_path / "Vendas.csv").write_bytes(content.encode(encoding))
        return open_engine(tmp_path, Database(files=["Vendas.csv"], **settings), language)

    return load


def rows(engine, sql="SELECT * FROM vendas", **parameters):
    return engine.run(sql, parameters, 5).values


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "windows-1252", "utf-16"])
def test_a_brazilian_report_is_read_rightly(load, encoding):
    engine = load(SALES.replace("\n", "\r\n"), encoding=encoding)
    assert rows(engine) == [
        (date(2026, 3, 5), "Sul", Decimal("1234.50"), "01310100"),
        (date(2026, 3, 25), "Norte", 2000, "90010000"),
        (date(2026, 4, 1), "Sul", Decimal("-34.50"), None),
        (date(2026, 4, 2), "Sul", None, None),
    ]
    [table] = engine.tables(5)
    assert [column.name for column in table.columns] == ["data", "regiao", "valor", "cep"]
    assert table.description.startswith("Relatório de vendas")
    assert "totals are left out: line 11" in engine.remarks[0]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.50", "$7", "-$0.25"], [Decimal("1234.5"), 7, Decimal("-0.25")]),
        (["12,5%", "100%"], [Decimal("0.125"), 1]),
        (["1.234", "R$\xa05,00", "3,10-"], [1234, 5, Decimal("-3.1")]),
        (["1.234", "2.5"], [Decimal("1.234"), Decimal("2.5")]),
        (["03/04/2026", "03/25/2026"], [date(2026, 3, 4), date(2026, 3, 25)]),
        (["3/4/26", "2026-01-31", "31.12.2025"], [date(2026, 4, 3), date(2026, 1, 31), date(2025, 12, 31)]),
        (
            ["31/01/2026 14:30", "01/02/2026"],
            [datetime.fromisoformat(it) for it in ("2026-01-31T14:30", "2026-02-01")],
        ),
        (["007", "120", "130"], ["007", "120", "130"]),
        (["12", "14", "s/n"], ["12", "14", "s/n"]),
        (["123.456.789-09", "=1+1"], ["123.456.789-09", "=1+1"]),
    ],
)
def test_a_columns_cells_decide_together(load, cells, values):
    text = "id;campo\n" + "".join(f"x;{cell}\n" for cell in cells)
    assert [value for _, value in rows(load(text))] == values


@pytest.mark.parametrize(
    ("text", "language", "cause"),
    [
        ("item,peso\na,1.234\n", "pt-BR", "Vendas.csv: line 2, column 'peso': '1.234' .*`locale`"),
        ("item,day\na,01/02/2026\n", "en", "line 2, column 'day': '01/02/2026' .*`locale`"),
        (
            "item;valor\na;1,50\nb;2,50\nc;a combinar\n",
            "pt-BR",
            "line 4.*'a combinar' is not a number.*`text`",
        ),
        ("item;valor\na;1,50\nb;2,50\nc;3.5\n", "pt-BR", "line 4.*'3.5' is not a number"),
        ("item;dia\na;30/01/2026\nb;30/02/2026\n", "pt-BR", "line 3.*no date '30/02/2026'"),
        ("item,valor\na,1\nb,2\nc,3\nd,1,50\n", "pt-BR", "line 5 has more cells"),
        ("", "pt-BR", "no row of column names"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused_with_its_line(load, text, language, cause):
    with pytest.raises(Invalid, match=cause):
        load(text, language)


def test_settings_settle_what_the_cells_cannot(load):
    text = "peso,dia,valor\n1.234,01/02/2026,2.50\n1.000,01/03/2026,a combinar\n"
    assert rows(load(text, locale="en-US", text=["Valor"]))[0] == (Decimal("1.234"), date(2026, 1, 2), "2.50")
    engine = load("peso;dia\n1.234;01/02/2026\n")
    assert rows(engine) == [(1234, date(2026, 2, 1))]
    assert "'01/02/2026' is read with the day first" in engine.remarks[1]


@pytest.mark.parametrize(
    ("foot", "total"),
    [(";;3,50", 3.5), ("Total Sul;;3,50", 3.5), (";;4,00", 7.5), ("Total Express;Sul;3,50", 7)],
)
def test_a_sum_in_the_sheet_is_not_counted_again(load, foot, total):
    engine = load(f"cliente;loja;valor\nAna;Sul;1,00\nBia;Sul;2,50\n{foot}\n")
    assert rows(engine, "SELECT sum(valor) FROM vendas") == [(total,)]


def test_a_cell_far_down_counts_like_the_first(load):
    text = "item;valor\n" + "a;1\n" * (5 * TOP_LINES) + "item;valor\n\n b ;0,50\nTotal;2.500,50\n"
    assert rows(load(text), "SELECT sum(valor), max(item) FROM vendas") == [(Decimal("2500.5"), "b")]


def test_a_step_binds_its_values_and_may_spell_names_as_the_sheet_does(load):
    sql = (
        """SELECT sum("Valor (R$)") AS "Região", ':x' FROM Vendas WHERE Região = :r AND data >= :dia::date"""
    )
    engine = load(SALES)
    assert engine.run(sql, {"r": "Sul", "dia": "2026-03-01"}, 5).as_json()[0]["Região"] == 1200
    assert rows(engine, sql, r="x' OR '1'='1", dia="2026-03-01") == [(None, ":x")]
    assert rows(engine, "SELECT count(*) FROM vendas WHERE data > :dia", dia="2026-03-31") == [(2,)]


def test_a_workbook_gives_a_table_for_each_sheet_and_a_lone_one_takes_the_files_name(tmp_path):
    book = Workbook()
    for row in (
        ["Vendas"],
        [],
        ["Dia", "Valor", "Pago"],
        [date(2026, 3, 1), 1.234, True],
        ["02/03/2026", "2,50", False],
    ):
        book.active.append(row)
    book.save(tmp_path / "vendas.xlsx")
    book.active.title = "Metas 2026"
    book.create_sheet("Lojas").append(["Loja", "Loja"])
    book.save(tmp_path / "plano.xlsx")
    engine = open_engine(tmp_path, Database(files=["vendas.xlsx", "plano.xlsx"]), "pt-BR")
    assert [table.name for table in engine.tables(5)] == ["vendas", "metas_2026", "lojas"]
    assert rows(engine) == [(date(2026, 3, 1), Decimal("1.234"), True), (date(2026, 3, 2), 2.5, False)]
    assert rows(engine, "SELECT * FROM Sheet") == rows(engine)
