"""The embedded store: one SQLite file, shared by the processes of one host."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock
from pydantic_core import from_json, to_json

from activities.adapters.table import rules
from activities.adapters.table.port import (
    ConditionFailed,
    Delete,
    Index,
    Item,
    Key,
    Operation,
    Page,
    Put,
    Update,
)
from domain.errors import Unavailable

LOCK_WAIT_SECONDS = 10
SWEEP_SECONDS = 60
SWEEP_ITEMS = 500

_COLUMNS = ("PK", "SK", *(index + part for index in rules.INDEXES for part in ("PK", "SK")), "ttl")
_SCHEMA = [
    f"CREATE TABLE IF NOT EXISTS items ({', '.join(_COLUMNS)}, body TEXT NOT NULL, PRIMARY KEY (PK, SK))",
    "CREATE INDEX IF NOT EXISTS expiry ON items (ttl) WHERE ttl IS NOT NULL",
    *(
        f"CREATE INDEX IF NOT EXISTS {i} ON items ({i}PK, {i}SK, PK, SK) WHERE {i}PK IS NOT NULL"
        for i in rules.INDEXES
    ),
]
_PUT = f"INSERT OR REPLACE INTO items VALUES ({'?, ' * len(_COLUMNS)}?)"

_Transaction = Sequence[Operation]


class SqliteTable:
    """Reads run on the event loop: under WAL they wait for no writer, and cost less than a hop to a thread.

    Writes go to one thread. Those that arrive while it syncs the disk share the next commit.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")
        self._waiting: list[tuple[_Transaction, asyncio.Future[None]]] = []
        self._writing: asyncio.Task[None] | None = None
        self._sweep_at = 0.0

    @cached_property
    def _reader(self) -> sqlite3.Connection:
        return self._connect()

    @cached_property
    def _writer(self) -> sqlite3.Connection:
        return self._connect()

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA synchronous = FULL")
        # What is erased must not stay readable in the file's free pages.
        db.execute("PRAGMA secure_delete = ON")
        return db

    @contextmanager
    def _outages(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            raise Unavailable("store_unavailable", f"The SQLite store failed: {error}.") from error

    async def create(self) -> None:
        with self._outages():
            await asyncio.get_running_loop().run_in_executor(self._thread, self._create)

    def _create(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        # The switch to WAL fails at once, without waiting, when another process is making it too.
        with FileLock(f"{self._path}.lock"):
            # Closing any descriptor of a file drops this process's locks on it, so never open a live one.
            if not self._path.exists():
                self._path.touch(mode=0o600)
            self._writer.execute("PRAGMA journal_mode = WAL")
            for statement in _SCHEMA:
                self._writer.execute(statement)

    async def get(self, key: Key) -> Item | None:
        rules.check_key(key)
        with self._outages():
            return _read(self._reader, key)

    async def get_many(self, keys: Sequence[Key]) -> dict[Key, Item]:
        for key in keys:
            rules.check_key(key)
        with self._outages():
            return {key: item for key in keys if (item := _read(self._reader, key))}

    async def query(
        self,
        partition: str,
        *,
        index: Index | None = None,
        prefix: str = "",
        between: tuple[str, str] | None = None,
        descending: bool = False,
        limit: int = 100,
        cursor: str | None = None,
    ) -> Page:
        span = rules.Span.of(partition, index, prefix, between, cursor)
        pk, sk = span.names
        order = [sk, "PK", "SK"] if index else [sk]
        # SQLite seeks by one bound at each end, so the cursor takes the place of the bound that it is past.
        low, high = between or (prefix, prefix + "\U0010ffff" * 2)
        bounds: list[tuple[str, Sequence[str]]] = [(f"{sk} >= ?", [low]), (f"{sk} <= ?", [high])]
        if span.after:
            past = f"({', '.join(order)}) {'<' if descending else '>'} ({', '.join('?' * len(order))})"
            bounds[descending] = past, span.after[: len(order)]
        body = f"json_object('PK', PK, 'SK', SK, '{pk}', {pk}, '{sk}', {sk})" if index else "body"
        sql = (
            f"SELECT {body} FROM items WHERE {pk} = ? AND {bounds[0][0]} AND {bounds[1][0]} "
            f"ORDER BY {', '.join(f'{column} DESC' if descending else column for column in order)} LIMIT ?"
        )
        values = [partition, *bounds[0][1], *bounds[1][1], limit + 1]
        items: list[Item] = []
        size = 0
        with self._outages(), closing(self._reader.execute(sql, values)) as rows:
            for (text,) in rows:
                if size >= rules.MAX_PAGE_BYTES:
                    return span.page(items, limit, cut_short=True)
                items.append(from_json(text))
                size += len(text)
        return span.page(items, limit, cut_short=False)

    async def keys(self, prefix: str) -> AsyncIterator[Key]:
        sql = "SELECT PK, SK FROM items WHERE (PK, SK) > (?, ?) AND PK <= ? ORDER BY PK, SK LIMIT 1000"
        key = Key(prefix, "")
        while True:
            with self._outages():
                rows = self._reader.execute(sql, [*key, prefix + "\U0010ffff"]).fetchall()
            if not rows:
                return
            for key in map(Key._make, rows):
                yield key
            await asyncio.sleep(0)

    async def transact(self, operations: Sequence[Operation]) -> None:
        if not operations:
            return
        rules.check_transaction(operations)
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((operations, done))
        if not self._writing or self._writing.done():
            self._writing = asyncio.create_task(self._write_waiting())
        await done

    async def _write_waiting(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            group, self._waiting = self._waiting, []
            try:
                errors = await loop.run_in_executor(self._thread, self._commit, [each for each, _ in group])
            except Exception as error:
                errors = [error] * len(group)
            for (_, done), refusal in zip(group, errors, strict=True):
                if done.cancelled():
                    continue
                if refusal:
                    done.set_exception(refusal)
                else:
                    done.set_result(None)

    def _commit(self, group: list[_Transaction]) -> list[Exception | None]:
        with self._outages(), self._writer as db:
            db.execute("BEGIN IMMEDIATE")
            if time.monotonic() >= self._sweep_at:
                self._sweep(db)
            return [_apply(db, operations) for operations in group]

    def _sweep(self, db: sqlite3.Connection) -> None:
        swept = db.execute(
            "DELETE FROM items WHERE rowid IN (SELECT rowid FROM items WHERE ttl < ? LIMIT ?)",
            (time.time(), SWEEP_ITEMS),
        ).rowcount
        if swept < SWEEP_ITEMS:
            self._sweep_at = time.monotonic() + SWEEP_SECONDS

    async def close(self) -> None:
        if self._writing:
            await self._writing
        self._thread.shutdown()
        for name in ("_reader", "_writer"):
            if db := self.__dict__.pop(name, None):
                db.close()


def _read(db: sqlite3.Connection, key: Key) -> Item | None:
    rows = db.execute("SELECT body FROM items WHERE PK = ? AND SK = ?", key).fetchall()
    return from_json(rows[0][0]) if rows else None


def _apply(db: sqlite3.Connection, operations: _Transaction) -> Exception | None:
    """Judge every operation before writing any, so that a refusal leaves the rest of the group whole."""
    puts: list[Item] = []
    try:
        for operation in operations:
            is_read = operation.expect or isinstance(operation, Update)
            old = (is_read and _read(db, operation.key)) or {}
            for name, value in operation.expect.items():
                # In Python True == 1; in DynamoDB it is not.
                if old.get(name) != value or isinstance(old.get(name), bool) != isinstance(value, bool):
                    return ConditionFailed()
            if isinstance(operation, Put):
                puts.append(rules.item_of(operation.key, operation.attributes))
            elif isinstance(operation, Update):
                counters = {name: old.get(name, 0) + step for name, step in operation.add.items()}
                puts.append(rules.item_of(operation.key, {**old, **operation.set, **counters}))
                rules.check_item(puts[-1])
    except sqlite3.Error:
        raise
    except Exception as error:
        return error
    for operation in operations:
        if isinstance(operation, Delete):
            db.execute("DELETE FROM items WHERE PK = ? AND SK = ?", operation.key)
    db.executemany(_PUT, [(*map(item.get, _COLUMNS), to_json(item).decode()) for item in puts])
    return None
