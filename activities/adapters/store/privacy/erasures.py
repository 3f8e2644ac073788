"""The erasures that this store has seen: those under way, for a repeated request to find, and those done."""

from activities.adapters.table.port import Delete, Key, Put, Table, query_all
from domain.privacy.erasure import ErasureRequest

_PARTITION = "ERASURES"


def _done(id: str) -> Key:
    return Key("ERASURES_DONE", id)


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

    async def unknown(self, ids: list[str]) -> list[str]:
        """Those of `ids` that this store has not finished."""
        done = await self._table.get_many([_done(id) for id in ids])
        return [id for id in ids if _done(id) not in done]

    async def finish(self, request: ErasureRequest) -> None:
        items = await query_all(self._table, _PARTITION)
        own = [Delete(Key.of(item)) for item in items if item["SK"].endswith(request.id)]
        await self._table.transact([*own, Put(_done(request.id), {})])
