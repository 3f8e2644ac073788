"""PostgreSQL, MySQL and SQLite through SQLAlchemy. Each use has a read-only connection of its own."""

import math
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import URL, Connection, NullPool, create_engine, exc, inspect, make_url, text
from sqlalchemy.types import NullType

from domain.databases.parameters import rewritten
from domain.databases.tables import MOST_CHARACTERS, QueryFailed, Rows
from domain.errors import Invalid
from domain.knowledge.passages import Column, TableDescription

CONNECT_SECONDS = 5
# By a url's scheme: sqlglot's dialect, SQLAlchemy's driver, and Prosa's extra that installs it.
_POSTGRES, _MYSQL = ("postgres", "postgresql+psycopg", "postgresql"), ("mysql", "mysql+pymysql", "mysql")
_KINDS = {"postgres": _POSTGRES, "postgresql": _POSTGRES, "mysql": _MYSQL, "mariadb": _MYSQL}
_KINDS["sqlite"] = ("sqlite", "sqlite", "")
# PostgreSQL's, MySQL's, MariaDB's and SQLite's.
_TIMED_OUT = ("57014", 3024, 1969, "interrupted")
# MySQL's errors of syntax, names and grouping, and how SQLite's begin. Others may quote a cell.
_ABOUT_THE_QUERY = (1052, 1054, 1055, 1064, 1111, 1140, 1146, 1305)
_SQLITE_ABOUT_THE_QUERY = ("no such", "near", "ambiguous", "misuse", "wrong number", "attempt to write")


class Server:
    """It blocks. No error quotes the url, which holds a password."""

    remarks: Sequence[str] = ()

    def __init__(self, address: str, listed: Sequence[str], folder: Path) -> None:
        self._listed = listed
        try:
            url = make_url(address)
            self.dialect, driver, extra = _KINDS[url.get_backend_name()]
        except (exc.ArgumentError, ValueError, KeyError):
            raise Invalid("bad_url", "Write its url as postgresql://USER:PASSWORD@HOST/NAME.") from None
        options: dict[str, int] = {"connect_timeout": CONNECT_SECONDS}
        if self.dialect == "sqlite":
            file = f"file:{quote(str(folder / (url.database or '')))}"
            url, options = URL.create(driver, database=file, query={"mode": "ro", "uri": "true"}), {}
        try:
            self._engine = create_engine(url.set(drivername=driver), poolclass=NullPool, connect_args=options)
        except ImportError:
            raise Invalid("no_driver", f"Its driver is missing: install prosa[{extra}].") from None

    def tables(self, seconds: float) -> list[TableDescription]:
        with self._reading(seconds) as connection:
            return [_describe(connection, name) for name in self._listed]

    def run(self, sql: str, parameters: Mapping[str, object] | None, seconds: float) -> Rows:
        """With no `parameters`, the SQL is sent exactly as it is."""
        with self._reading(seconds) as connection:
            # Rows are fetched as they are wanted, so that the caps hold.
            connection.execution_options(stream_results=True, max_row_buffer=100)
            if parameters is None:
                result = connection.exec_driver_sql(sql, execution_options={"no_parameters": True})
            else:
                # SQLAlchemy takes any colon for a parameter's, in quotes too, unless another follows it.
                bound = rewritten(sql, ":{} ".format, other=lambda piece: piece.replace(":", r"\:"))
                result = connection.execute(text(bound), parameters)
            with result:
                return Rows.taken(result.keys(), result)

    @contextmanager
    def _reading(self, seconds: float) -> Iterator[Connection]:
        try:
            connection = self._engine.connect()
        except exc.SQLAlchemyError as error:
            raise QueryFailed(_why_unreachable(str(error)), is_passing=True) from None
        try:
            with connection:
                self._restrain(connection, seconds)
                yield connection
        except exc.DBAPIError as error:
            raise _failure(error, seconds) from None
        except exc.SQLAlchemyError as error:
            raise QueryFailed(f"it gave no rows ({type(error).__name__})") from None

    def _restrain(self, connection: Connection, seconds: float) -> None:
        run, milliseconds = connection.exec_driver_sql, math.ceil(seconds * 1000)
        if self.dialect == "postgres":
            # For this transaction only, since a pooler may hand the session to another program.
            run(f"SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = {milliseconds}")
        elif self.dialect == "mysql":
            is_mariadb = getattr(connection.dialect, "is_mariadb", False)
            run(
                f"SET max_statement_time = {seconds}"
                if is_mariadb
                else f"SET max_execution_time = {milliseconds}"
            )
            run("SET SESSION TRANSACTION READ ONLY")
        else:
            raw: Any = connection.connection.driver_connection
            end = time.monotonic() + seconds
            raw.set_progress_handler(lambda: time.monotonic() > end, 10_000)
            raw.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            raw.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_CHARACTERS)


def _describe(connection: Connection, name: str) -> TableDescription:
    schema, _, table = name.rpartition(".")
    try:
        found = inspect(connection).get_columns(table, schema or None)
    except exc.NoSuchTableError:
        raise QueryFailed(f"it has no table {name}, or its user may not read it") from None
    columns = [
        Column(
            name=column["name"],
            type="" if isinstance(column["type"], NullType) else column["type"].compile(connection.dialect),
            description=column.get("comment") or "",
        )
        for column in found
    ]
    return TableDescription(name=name, columns=columns)


def _why_unreachable(message: str) -> str:
    if "authentication failed" in message or "Access denied" in message:
        return "the server refused its user or password"
    if "does not exist" in message or "Unknown database" in message or "unable to open" in message:
        return "there is no such database or user"
    return "the server could not be reached"


def _failure(error: exc.DBAPIError, seconds: float) -> QueryFailed:
    cause: Any = error.orig
    code = getattr(cause, "sqlstate", None) if not isinstance(cause.args[0], int) else None
    code = code or cause.args[0]
    if code in _TIMED_OUT:
        return QueryFailed(f"it ran for over {seconds:g} s")
    if code in _ABOUT_THE_QUERY or str(code).startswith(("42", "25", "0A", *_SQLITE_ABOUT_THE_QUERY)):
        return QueryFailed(str(cause.args[-1]).partition("\n")[0])
    is_passing = error.connection_invalidated or code == "database is locked"
    return QueryFailed(f"the database refused it or a value ({type(cause).__name__})", is_passing=is_passing)
