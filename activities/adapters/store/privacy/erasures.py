"""The erasures that have not yet emptied the store, so that a repeated request finds its own."""

from activities.adapters.table.port import Delete, Key, Put, Table, query_all
from domain.privacy.erasure import ErasureRequest

_PARTITION = "ERASURES"


class Erasures:
    """A `subject` is the keyed hash of the address that was asked for."""

    def __init__(self, table: Table) -> None:
        self._table = table

    async def add(self, subject: str, request: ErasureRequest) -> None:
        key = Key(_PARTITION, f"{subject}#{request.id}")
        await self._table.transact([Put(key, {"data": request.model_dump_json()})])

    async def unfinished(self, subject: str = "") -> list[ErasureRequest]:
        """Of one subject, or all."""
        items = await query_all(self._table, _PARTITION, prefix=subject)
        return [ErasureRequest.model_validate_json(item["data"]) for item in items]

    async def finish(self, request: ErasureRequest) -> None:
        items = await query_all(self._table, _PARTITION)
        await self._table.transact(
            [Delete(Key.of(item)) for item in items if item["SK"].endswith(request.id)]
        )
