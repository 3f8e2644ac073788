"""From a question to rows: a model's query, checked, run, and mended once if it fails."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from importlib import import_module

from activities.adapters.databases.engines import Engines
from domain.databases.prompt import WrittenQuery, to_query
from domain.databases.tables import Base, QueryFailed, Rows, described
from domain.knowledge.passages import TableDescription
from domain.llm.prompts import Prompt
from domain.messages import Message
from domain.playbook.model import Playbook

TRIES = 2

# It gives None if the model failed.
Writer = Callable[[Prompt], Awaitable[WrittenQuery | None]]


@dataclass
class Try:
    base: Base | None
    sql: str
    rows: Rows | None = None
    # What the query counted, in the playbook's language.
    counted: str = ""
    failure: QueryFailed | None = None


@dataclass
class Inquiry:
    engines: Engines
    # The context that is asked in.
    playbook: Playbook
    bases: list[Base] = field(default_factory=list)
    _listers: dict[str, Playbook] = field(default_factory=dict)

    async def add(self, lister: Playbook, key: str, descriptions: Sequence[TableDescription]) -> None:
        """Offer the model one of a context's databases. Raises `QueryFailed`."""
        tables = [described(table, descriptions) for table in await self.engines.tables(lister, key)]
        dialect = (await self.engines.engine(lister, key)).dialect
        name = f"{lister.id}/{key}" if any(base.name == key for base in self.bases) else key
        self.bases.append(Base(name, lister.id, key, dialect, tables))
        self._listers[lister.id] = lister

    def lister_of(self, base: Base) -> Playbook:
        return self._listers[base.context]

    async def ask(
        self, write: Writer, question: str, history: Sequence[Message], now: datetime
    ) -> list[Try] | None:
        """The queries tried: none if the model finds that no table answers, and None if it failed at once."""
        tries: list[Try] = []
        failed = None
        while len(tries) < TRIES:
            written = await write(to_query(self.playbook, self.bases, history, question, now, failed))
            if not (written and written.sql and written.sql.strip()):
                return tries if written or tries else None
            tries.append(last := await self.run(written.database, written.sql, question))
            if not last.failure or last.failure.is_passing:
                break
            failed = {"sql": last.sql, "error": last.failure.cause}
        return tries

    async def run(self, database: str | None, sql: str, question: str) -> Try:
        # sqlglot is slow to import.
        await asyncio.to_thread(import_module, "domain.databases.counting")
        from domain.databases.counting import what_was_counted
        from domain.databases.guard import checked

        named = [base for base in self.bases if base.name == database or len(self.bases) == 1]
        if not named:
            names = ", ".join(base.name for base in self.bases)
            return Try(None, sql, failure=QueryFailed(f"name one of these databases: {names}"))
        base = named[0]
        try:
            query = await asyncio.to_thread(checked, sql, base, question)
            rows = await self.engines.run(self.lister_of(base), base.key, query.sql, None)
        except QueryFailed as failure:
            return Try(base, sql, failure=failure)
        return Try(base, sql, rows, what_was_counted(query.tree, self.playbook))


def listed_by(playbook: Playbook) -> list[str]:
    """The databases that a model may be asked about."""
    databases = playbook.databases if playbook.is_private else {}
    return [key for key, database in databases.items() if database.files or database.tables]
