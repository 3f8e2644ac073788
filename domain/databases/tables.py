"""Tables, and the rows that a query gives."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from itertools import product
from typing import Any

from pydantic import JsonValue

from domain.knowledge.passages import TableDescription
from domain.languages import fold

MOST_ROWS = 10_000
MOST_CHARACTERS = 5_000_000


class QueryFailed(Exception):
    """The cause quotes no cell and no secret, so that an alert or a model may be given it."""

    def __init__(self, cause: str, *, is_passing: bool = False) -> None:
        super().__init__(cause)
        self.cause = cause
        # The fault is the database's, and the same query may work later.
        self.is_passing = is_passing


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    values: list[Sequence[Any]]
    # There were more.
    is_cut: bool = False

    @classmethod
    def taken(cls, columns: Iterable[str], source: Iterable[Sequence[Any]]) -> "Rows":
        """As many of the source's as the caps allow."""
        values: list[Sequence[Any]] = []
        room = MOST_CHARACTERS
        for row in source:
            room -= sum(len(str(value)) for value in row)
            if room < 0 or len(values) == MOST_ROWS:
                return cls(list(columns), values, is_cut=True)
            values.append(tuple(row))
        return cls(list(columns), values)

    def holds(self, other: "Rows") -> bool:
        """Whether it has the other's rows, to the cent, in any order and perhaps with more columns."""
        ours, theirs = ([tuple(map(_to_the_cent, row)) for row in it.values] for it in (self, other))
        fitting = [
            [at for at, column in enumerate(zip(*ours, strict=True)) if Counter(column) == Counter(wanted)]
            for wanted in zip(*theirs, strict=True)
        ]
        return len(ours) == len(theirs) and any(
            Counter(tuple(row[at] for at in places) for row in ours) == Counter(theirs)
            for places in product(*fitting)
        )

    def as_json(self) -> JsonValue:
        return [dict(zip(self.columns, map(_as_json, row), strict=True)) for row in self.values]


@dataclass(frozen=True)
class Base:
    """A database as a model may know it: only its listed tables."""

    name: str
    # The context that lists it, and its name there.
    context: str
    key: str
    # As sqlglot names it.
    dialect: str
    tables: Sequence[TableDescription]


def sql_name(title: str) -> str:
    """ "Preço Unitário (R$)" is `preco_unitario`, which SQL takes without quotes."""
    name = "_".join(re.findall(r"[^\W_]+", re.sub(r"(?:r|us)\$", " ", fold(title))))
    return f"_{name}" if name[:1].isdigit() else name


def described(table: TableDescription, descriptions: Iterable[TableDescription]) -> TableDescription:
    """The table as it is, with what its owner has said that it and its columns mean."""
    names = (sql_name(table.name), sql_name(table.name.rpartition(".")[2]))
    if not (told := next((each for each in descriptions if sql_name(each.name) in names), None)):
        return table
    meanings = {sql_name(column.name): column.description for column in told.columns}
    columns = [
        column.model_copy(update={"description": meanings.get(sql_name(column.name)) or column.description})
        for column in table.columns
    ]
    return TableDescription(
        name=table.name, description=told.description or table.description, columns=columns
    )


def _to_the_cent(value: object) -> str:
    return f"{value:.2f}" if isinstance(value, int | float | Decimal) else str(value)


def _as_json(value: object) -> JsonValue:
    if isinstance(value, Decimal):
        value = int(value) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, float):
        # A binary sum's last digits are noise.
        return float(f"{value:.15g}") if math.isfinite(value) else None
    if isinstance(value, time) and not value.second:
        return value.isoformat("minutes")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list):
        return list(map(_as_json, value))
    if isinstance(value, dict):
        return {str(key): _as_json(inner) for key, inner in value.items()}
    return value if value is None or isinstance(value, str | int) else str(value)
