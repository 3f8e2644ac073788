"""The contexts that users' payloads have named. Those with a playbook file are not stored."""

from contextlib import suppress

from activities.adapters.table.port import ABSENT, ConditionFailed, Key, Put, Table, query_all
from domain.access.users import Context

_PARTITION = "CONTEXTS"


class ContextStore:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def get(self, context_id: str) -> Context | None:
        item = await self._table.get(Key(_PARTITION, context_id))
        return Context.model_validate_json(item["data"]) if item else None

    async def all(self) -> list[Context]:
        return [
            Context.model_validate_json(item["data"]) for item in await query_all(self._table, _PARTITION)
        ]

    async def add(self, context: Context) -> None:
        """One that is already known stays as it is."""
        put = Put(Key(_PARTITION, context.id), {"data": context.model_dump_json()}, ABSENT)
        with suppress(ConditionFailed):
            await self._table.transact([put])
