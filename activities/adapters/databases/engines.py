"""Each database's engine, opened once for a process, and again when its files or its settings change."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar

from activities.adapters.playbook.folder import Playbooks
from activities.config import Config
from domain.databases.tables import QueryFailed, Rows
from domain.errors import ProsaError
from domain.knowledge.passages import TableDescription
from domain.playbook.model import Playbook
from domain.playbook.systems import Database

T = TypeVar("T")

QUERIES_AT_ONCE = 4
# How long a server's columns are remembered.
COLUMNS_SECONDS = 60
# Beyond a query's own time: to connect, to wait for a turn, or for a changed file to load.
SPARE_SECONDS = 10


class Engine(Protocol):
    @property
    def dialect(self) -> str: ...

    @property
    def remarks(self) -> Sequence[str]:
        """What was left out of its files, or had to be settled."""

    def tables(self, seconds: float) -> list[TableDescription]:
        """Those that a model may be asked about."""

    def run(self, sql: str, parameters: Mapping[str, object] | None, seconds: float) -> Rows: ...


def open_engine(folder: Path, database: Database, language: str) -> Engine:
    """It blocks, and is where the engines' libraries are first imported."""
    if database.url:
        from activities.adapters.databases.servers import Server

        return Server(database.url, database.tables, folder)
    from activities.adapters.databases.embedded import Spreadsheets

    return Spreadsheets([folder / file for file in database.files], database, language)


@dataclass
class _Opening:
    made_from: object
    engine: asyncio.Task[Engine]
    # Threads of its own, so that a slow database holds up neither another nor the store.
    threads: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(QUERIES_AT_ONCE))
    tables: list[TableDescription] = field(default_factory=list)
    tables_until: float = 0


@dataclass
class Engines:
    """Every fault is `QueryFailed`."""

    config: Config
    playbooks: Playbooks

    def __post_init__(self) -> None:
        self._openings: dict[tuple[str, str], _Opening] = {}

    async def engine(self, playbook: Playbook, name: str) -> Engine:
        try:
            # Shielded, so that a turn that gives up waiting leaves the work to the next.
            return await asyncio.shield(self._opening(playbook, name).engine)
        except ProsaError as error:
            raise QueryFailed(error.detail) from None

    async def tables(self, playbook: Playbook, name: str) -> list[TableDescription]:
        opening = self._opening(playbook, name)
        if time.monotonic() > opening.tables_until:
            opening.tables = await self._use(playbook, name, lambda engine, seconds: engine.tables(seconds))
            opening.tables_until = time.monotonic() + COLUMNS_SECONDS
        return opening.tables

    def known_tables(self, playbook: Playbook, name: str) -> list[TableDescription]:
        """As they were last read, or else only the database's name. It never waits."""
        known = self._openings.get((playbook.id, name))
        return (known and known.tables) or [TableDescription(name=name)]

    async def run(
        self, playbook: Playbook, name: str, sql: str, parameters: Mapping[str, object] | None
    ) -> Rows:
        return await self._use(playbook, name, lambda engine, seconds: engine.run(sql, parameters, seconds))

    async def _use(self, playbook: Playbook, name: str, action: Callable[[Engine, float], T]) -> T:
        seconds, loop = self.config.query_timeout_seconds, asyncio.get_running_loop()
        try:
            async with asyncio.timeout(seconds + SPARE_SECONDS):
                engine = await self.engine(playbook, name)
                return await loop.run_in_executor(
                    self._opening(playbook, name).threads, action, engine, seconds
                )
        except TimeoutError:
            raise QueryFailed("the database is busy or still loading", is_passing=True) from None

    def _opening(self, playbook: Playbook, name: str) -> _Opening:
        if (database := playbook.databases.get(name)) is None:
            raise QueryFailed("the playbook no longer has this database")
        folder, known = self.playbooks.folder, self._openings.get((playbook.id, name))
        made_from = database, playbook.language, [_version(folder / file) for file in database.files]
        if not known or known.made_from != made_from:
            task = asyncio.create_task(asyncio.to_thread(open_engine, folder, database, playbook.language))
            tables = known.tables if known else []
            known = self._openings[playbook.id, name] = _Opening(made_from, task, tables=tables)
        return known


def _version(path: Path) -> object:
    """A copy may keep its source's time of change, but not the time at which its entry changed."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
