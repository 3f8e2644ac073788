"""A sum over a million rows: loading a spreadsheet, then checking and running a query."""

import random
import statistics
import time
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from activities.adapters.databases.engines import open_engine
from domain.databases.guard import checked
from domain.databases.tables import Base
from domain.playbook.systems import Database

RUNS = 9
QUERIES = {
    "The sum of all rows": "SELECT sum(valor) FROM vendas",
    "One month's sum, by seller": "SELECT vendedor, sum(valor) FROM vendas WHERE month(data) = 3 GROUP BY 1",
}


def write_sales(path, rows):
    """As a Brazilian system exports them. Returns their sum."""
    chance, total = random.Random(1), 0
    with path.open("w", encoding="windows-1252") as file:
        file.write("Relatório de vendas\n\nPedido;Data;Vendedor;Região;Valor\n")
        for order in range(1, rows + 1):
            cents = chance.randrange(100, 2_000_000)
            day = f"{chance.randint(1, 28):02}/{chance.randint(1, 12):02}/2026"
            amount = f"R$ {cents // 100:_},{cents % 100:02}".replace("_", ".")
            file.write(f"{order};{day};Vendedor {order % 40};{chance.choice(['Sul', 'Norte'])};{amount}\n")
            total += cents
    return Decimal(total) / 100


def databases(*, rows: int = 1_000_000):
    """Time a sum over a CSV of sales."""
    with TemporaryDirectory() as folder:
        total = write_sales(path := Path(folder, "vendas.csv"), rows)
        start = time.perf_counter()
        engine = open_engine(path.parent, Database(files=[path.name]), "pt-BR")
        print(f"Loading {rows:,} rows ({path.stat().st_size >> 20} MB): {time.perf_counter() - start:.1f} s")
    assert engine.run(QUERIES["The sum of all rows"], None, 30).values == [(total,)]
    base = Base("vendas", "benchmark", "vendas", engine.dialect, engine.tables(30))
    for name, sql in QUERIES.items():
        times = []
        for _ in range(RUNS):
            start = time.perf_counter()
            engine.run(checked(sql, base, "").sql, None, 30)
            times.append(1000 * (time.perf_counter() - start))
        print(f"{name}, checked and run: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")
