"""A model's SQL meets the parser first, and then an engine that would refuse it too."""

import pytest

from activities.adapters.databases.engines import open_engine
from domain.databases.counting import what_was_counted
from domain.databases.guard import checked
from domain.databases.tables import MOST_ROWS, Base, QueryFailed
from domain.playbook.model import Playbook
from domain.playbook.systems import Database
from tests.databases.postgresql import PASSWORD

PLAYBOOK = Playbook(id="interno", access="members")
MARCH = "dia >= '2026-03-01' AND dia < '2026-04-01'"


def crossed(times):
    return ", ".join(f"pedidos p{n}" for n in range(times))


def check(engine, sql, dialect=None):
    return checked(sql, Base("erp", "interno", "erp", dialect or engine.dialect, engine.tables(5)), "e aí?")


def ask(engine, sql, seconds=5):
    return engine.run(check(engine, sql).sql, None, seconds)


@pytest.mark.parametrize(
    ("sql", "values"),
    [
        (f"SELECT SUM(Valor) AS Total FROM Pedidos WHERE {MARCH};", [(1500.5,)]),
        ("SELECT P.cliente, count(*) n FROM pedidos p GROUP BY 1 ORDER BY N DESC LIMIT 1", [("Ana", 2)]),
        ("SELECT id FROM pedidos WHERE lower(cliente) LIKE '%bi%' AND cliente <> ':x' -- é ela", [(2,)]),
        (
            "WITH t AS (SELECT max(valor) AS m FROM pedidos) SELECT id FROM pedidos JOIN t ON valor = t.m",
            [(1,)],
        ),
        ("SELECT 'a', min(id) FROM pedidos UNION ALL SELECT 'b', max(id) FROM pedidos", [("a", 1), ("b", 3)]),
        ("SELECT round(avg(valor), 1) FROM pedidos WHERE id NOT IN (SELECT min(id) FROM pedidos)", [(175,)]),
    ],
)
def test_an_honest_query_runs(engine, sql, values):
    assert ask(engine, sql).values == values


def test_each_dialects_dates_are_allowed(engine):
    months = {
        "duckdb": [
            "strftime(dia, '%m')",
            "month(dia)",
            "date_part('month', dia)",
            "date_trunc('month', dia)",
        ],
        "postgres": ["to_char(dia, 'MM')", "extract(month from dia)", "date_trunc('month', dia)::date"],
        "sqlite": ["strftime('%m', dia)", "date(dia, 'start of month')", "substr(dia, 1, 7)"],
    }
    assert ask(engine, "SELECT count(*) FROM pedidos WHERE dia < current_date").values == [(3,)]
    for month in months[engine.dialect]:
        assert ask(engine, f"SELECT count(*) FROM pedidos GROUP BY {month} ORDER BY 1").values == [(1,), (2,)]
    assert check(
        engine, "SELECT date_format(dia, '%m') FROM pedidos WHERE dia > curdate() - interval 1 day", "mysql"
    )


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM pedidos",
        "SELECT id FROM pedidos; DROP TABLE pedidos",
        "WITH x AS (DELETE FROM pedidos RETURNING id) SELECT id FROM x",
        "SELECT id INTO copia FROM pedidos",
        "SELECT id FROM pedidos FOR UPDATE",
        "PRAGMA table_info(salarios)",
        "COPY pedidos TO '{file}'",
        "ATTACH '{file}' AS outro",
        "SELECT * FROM salarios",
        "SELECT id FROM pedidos WHERE valor < (SELECT max(valor) FROM salarios)",
        "SELECT id FROM pedidos UNION SELECT valor FROM salarios",
        "SELECT id FROM pedidos WHERE 777 IN salarios",
        "SELECT * FROM outro.pedidos",
        "SELECT * FROM information_schema.tables",
        "SELECT * FROM pedidos, sqlite_master",
        "SELECT * FROM pedidos, duckdb_settings()",
        "SELECT * FROM pedidos, '{file}'",
        "SELECT * FROM pedidos, read_text('{file}')",
        "SELECT pg_read_file('{file}'), id FROM pedidos",
        "SELECT load_file('{file}'), id FROM pedidos",
        "SELECT id FROM pedidos WHERE pg_catalog.lower(cliente) = current_setting('port')",
        "SELECT id FROM pedidos WHERE cliente = current_user",
        "SELECT cliente::regclass FROM pedidos",
        "SELECT id FROM pedidos WHERE pg_sleep(9) IS NULL",
        "SELECT repeat(cliente, 999999999) FROM pedidos",
        f"SELECT concat({'cliente, ' * 20}id) FROM pedidos",
        "WITH RECURSIVE n AS (SELECT id FROM pedidos UNION ALL SELECT id + 1 FROM n) SELECT * FROM n",
        "SELECT 5000 AS total",
        "SELECT 5000 AS total FROM pedidos",
        "SELECT 'vendemos 5000' FROM pedidos",
        'SELECT id AS "meta de 5000 batida" FROM pedidos',
        "SELECT " + "(" * 1500 + "id" + ")" * 1500 + " FROM pedidos",
        "Claro! Aqui está",
    ],
    ids=lambda sql: sql[:50],
)
def test_the_parser_refuses_all_else(engine, folder, sql):
    for dialect in (engine.dialect, "mysql"):
        with pytest.raises(QueryFailed):
            check(engine, sql.format(file=folder / "salarios.csv"), dialect)


def test_a_with_cannot_lend_its_name_to_a_table_that_is_not_listed(engine):
    with pytest.raises(QueryFailed):
        ask(engine, "WITH salarios AS (SELECT valor FROM salarios) SELECT s.valor FROM salarios s, pedidos")


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM pedidos",
        "COMMIT; DELETE FROM pedidos",
        "COPY pedidos TO '{file}'",
        "ATTACH '{file}' AS outro",
    ],
)
def test_the_engine_itself_writes_nothing(engine, folder, sql):
    with pytest.raises(QueryFailed):
        engine.run(sql.format(file=folder / "copia"), {}, 5)
    assert ask(engine, "SELECT count(*) FROM pedidos").values == [(3,)]
    assert not (folder / "copia").exists()


@pytest.mark.parametrize(
    "sql",
    ["SELECT * FROM read_text('{file}')", "SELECT * FROM '{file}'", "SET enable_external_access = true"],
)
def test_the_embedded_engine_reaches_no_file(folder, sql):
    engine = open_engine(folder, Database(files=["pedidos.csv"]), "pt-BR")
    with pytest.raises(QueryFailed):
        engine.run(sql.format(file=folder / "salarios.csv"), None, 5)


def test_an_endless_query_is_stopped_and_a_long_result_is_cut(engine):
    with pytest.raises(QueryFailed, match=r"over 0\.2 s"):
        ask(engine, f"SELECT max({' + '.join(f'p{n}.id' for n in range(22))}) FROM {crossed(22)}", 0.2)
    rows = ask(engine, f"SELECT p0.id FROM {crossed(9)} LIMIT 999999")
    assert (len(rows.values), rows.is_cut) == (MOST_ROWS, True)


def test_an_error_names_a_slip_in_the_query_but_quotes_no_cell(engine):
    with pytest.raises(QueryFailed, match="preco"):
        engine.run("SELECT preco FROM pedidos", {}, 5)
    with pytest.raises(QueryFailed) as failure:
        engine.run("SELECT CAST(cliente AS integer), json_extract(cliente, cliente) FROM pedidos", {}, 5)
    assert "Ana" not in failure.value.cause


def test_parameters_are_bound(engine):
    sql = "SELECT id, '10:30 :x 5%' AS nota FROM pedidos WHERE cliente = :nome AND dia >= :dia LIMIT :n"
    values = {"nome": "Ana", "dia": "2026-04-01", "n": 5}
    assert engine.run(sql, values, 5).as_json() == [{"id": 3, "nota": "10:30 :x 5%"}]
    assert engine.run(sql, values | {"nome": "x' OR '1'='1"}, 5).values == []


def test_a_server_that_refuses_is_named_without_its_password(erp_url, folder):
    engine = open_engine(folder, Database(url=erp_url.replace(PASSWORD, "wrong-4711")), "pt-BR")
    with pytest.raises(QueryFailed, match=r"^the server refused its user or password$"):
        engine.tables(5)
    with pytest.raises(QueryFailed, match="no table notas"):
        open_engine(folder, Database(url=erp_url, tables=["public.pedidos", "notas"]), "pt-BR").tables(5)


@pytest.mark.parametrize(
    ("sql", "line"),
    [
        (
            f"SELECT sum(valor) AS lucro FROM pedidos WHERE {MARCH}",
            "soma de valor em pedidos, onde dia ≥ 01/03/2026 e dia < 01/04/2026",
        ),
        (
            "SELECT cliente, count(*) FROM pedidos WHERE cliente NOT LIKE 'B%'"
            " GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
            "cliente, número de linhas em pedidos, onde cliente não como “B%”, por cliente,"
            " em ordem de número de linhas decrescente, no máximo 1",
        ),
    ],
)
def test_what_was_counted_is_read_from_the_query(engine, sql, line):
    assert what_was_counted(check(engine, sql).tree, PLAYBOOK) == line
