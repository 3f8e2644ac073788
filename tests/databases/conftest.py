import sqlite3
from contextlib import closing

import pytest

from activities.adapters.databases.engines import open_engine
from domain.playbook.systems import Database

TABLES = """
CREATE TABLE pedidos (id integer, dia date, cliente text, valor numeric(10, 2));
INSERT INTO pedidos VALUES (1, '2026-03-05', 'Ana', 1200.50), (2, '2026-03-20', 'Bia', 300),
    (3, '2026-04-02', 'Ana', 50);
CREATE TABLE salarios (nome text, valor integer);
INSERT INTO salarios VALUES ('segredo', 777);
"""
FILES = {
    "pedidos.csv": "id;dia;cliente;valor\n1;5/3/2026;Ana;1.200,50\n2;20/3/2026;Bia;300\n3;2/4/2026;Ana;50\n",
    "salarios.csv": "nome;valor\nsegredo;777\n",
}


@pytest.fixture(scope="session")
def erp_url(postgresql_url):
    """Its user may do anything, so that only Prosa's guards stand in a query's way."""
    import psycopg

    with psycopg.connect(postgresql_url) as connection:
        connection.execute(TABLES)
    return postgresql_url


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("databases")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with closing(sqlite3.connect(folder / "erp.db")) as connection:
        connection.executescript(TABLES)
    return folder


@pytest.fixture(scope="session", params=["duckdb", "postgres", "sqlite"])
def engine(request, folder):
    if request.param == "duckdb":
        source = {"files": list(FILES)}
    else:
        source = {
            "url": request.getfixturevalue("erp_url") if request.param == "postgres" else "sqlite:///erp.db"
        }
    return open_engine(folder, Database(tables=["pedidos"], **source), "pt-BR")
