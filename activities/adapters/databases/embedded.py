"""Spreadsheets in DuckDB: loaded once, then opened read-only and cut off from every file and address."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from activities.adapters.databases.loading import load_sheet
from activities.adapters.sheets import LongSheet, stream_sheets
from domain.databases.parameters import rewritten
from domain.databases.tables import MOST_ROWS, QueryFailed, Rows, sql_name
from domain.errors import Invalid, ProsaError, TooLarge
from domain.knowledge.passages import Column, TableDescription
from domain.playbook.systems import Database

MOST_FILE_BYTES = 200 << 20
MEMORY = "512MB"

_NO_DOWNLOADS = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}
# With no folder to spill into, a query past its memory fails.
_LOCKED = _NO_DOWNLOADS | {"memory_limit": MEMORY, "temp_directory": "", "threads": "2"}
_LOCKED |= {"python_enable_replacements": "false"}
# Other errors may quote a cell.
_ABOUT_THE_QUERY = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException)


class Spreadsheets:
    """It blocks. Building it raises `Invalid` or `TooLarge`, with the file, the line and the cause."""

    dialect = "duckdb"

    def __init__(self, paths: Sequence[Path], database: Database, language: str) -> None:
        self.remarks: list[str] = []
        self._titles: dict[str, str] = {}
        self._sheet_names: dict[str, str] = {}
        # The open file outlives its folder, so no copy of the data is left behind.
        with TemporaryDirectory(prefix="prosa-") as folder:
            file = Path(folder, "spreadsheets_of_prosa.duckdb")
            with duckdb.connect(file, config={**_NO_DOWNLOADS}) as db:
                for path in paths:
                    self._load(db, path, database, language, Path(folder, "rows.csv"))
            self._db = duckdb.connect(file, read_only=True, config={**_LOCKED})
        self._db.execute("SET enable_external_access = false; SET lock_configuration = true")
        self._tables = [self._describe(name) for name in self._titles]
        own = [*self._titles, *(column.name for table in self._tables for column in table.columns)]
        self._names = self._sheet_names | {name: name for name in own}
        self._listed = [self._names.get(sql_name(name), name) for name in database.tables]
        if missing := [name for name in self._listed if name not in self._titles]:
            raise Invalid("no_table", f"There is no table {missing[0]}, only {', '.join(self._titles)}.")

    def tables(self, seconds: float) -> list[TableDescription]:
        return [table for table in self._tables if table.name in self._listed or not self._listed]

    def run(self, sql: str, parameters: Mapping[str, object] | None, seconds: float) -> Rows:
        """With no `parameters`, the SQL is sent exactly as it is."""
        with self._db.cursor() as cursor:
            timer = threading.Timer(seconds, cursor.interrupt)
            timer.start()
            try:
                cursor.execute(
                    sql if parameters is None else rewritten(sql, "${}".format, self._name), parameters
                )
                return Rows.taken((each[0] for each in cursor.description), cursor.fetchmany(MOST_ROWS + 1))
            except duckdb.InterruptException:
                raise QueryFailed(f"it ran for over {seconds:g} s") from None
            except duckdb.OutOfMemoryException:
                raise QueryFailed(f"it needs over {MEMORY} of memory") from None
            except _ABOUT_THE_QUERY as error:
                raise QueryFailed(str(error).partition("\n")[0]) from None
            except duckdb.Error as error:
                raise QueryFailed(f"the engine refused it or a value ({type(error).__name__})") from None
            finally:
                timer.cancel()

    def _name(self, written: str) -> str:
        """A query may spell a name as the sheet does."""
        name = None if written[0].isdigit() else self._names.get(sql_name(written))
        return f'"{name}"' if name and name != written.lower() else written

    def _load(
        self, db: duckdb.DuckDBPyConnection, path: Path, database: Database, language: str, scratch: Path
    ) -> None:
        place, stem, loaded = path.name, sql_name(path.stem) or "sheet", []
        try:
            for sheet in _sheets(path):
                place = path.name if sheet.delimiter else f"{path.name}, sheet '{sheet.top.name}'"
                name = sql_name(sheet.top.name) or stem
                name = f"{stem}_{name}" if name in self._titles and not sheet.delimiter else name
                if name in self._titles:
                    raise Invalid("same_table", f"there is already a table named {name}. Rename one.")
                remarks = load_sheet(db, name, sheet, database, language, scratch)
                self.remarks += (f"{place}: {remark}" for remark in remarks)
                self._titles[name] = sheet.top.title
                loaded.append(name)
            if not loaded:
                raise Invalid("no_table", "it has no row of column names.")
        except ProsaError as error:
            raise type(error)(error.code, f"{place}: {error.detail}") from None
        if len(loaded) == 1 and stem not in self._titles:
            # A lone sheet is seldom named with care, so it takes the file's name. Steps may use either.
            db.execute(f'ALTER TABLE "{loaded[0]}" RENAME TO "{stem}"')
            self._titles[stem] = self._titles.pop(loaded[0])
            self._sheet_names.setdefault(loaded[0], stem)

    def _describe(self, name: str) -> TableDescription:
        found = self._db.execute(f'DESCRIBE "{name}"').fetchall()
        columns = [Column(name=column, type=type) for column, type, *_ in found]
        return TableDescription(name=name, description=self._titles[name], columns=columns)


def _sheets(path: Path) -> Iterator[LongSheet]:
    try:
        if path.stat().st_size > MOST_FILE_BYTES:
            raise TooLarge("file_too_large", f"it is over {MOST_FILE_BYTES >> 20} MB. Use a database server.")
        return stream_sheets(path.read_bytes(), path.name)
    except OSError as error:
        raise Invalid("unreadable_file", f"it cannot be read: {error.strerror}.") from None
