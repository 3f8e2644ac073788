"""How far the sessions that an earlier release stored have been indexed."""

from activities.adapters.table.port import Key, Put, Table

_KEY = Key("BACKFILL", "FACETS")


class BackfillMark:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def get(self) -> tuple[bool, str | None]:
        """Whether it is done, and else the cursor to go on from."""
        item = await self._table.get(_KEY)
        return bool(item and "cursor" not in item), item.get("cursor") if item else None

    async def put(self, cursor: str | None) -> None:
        await self._table.transact([Put(_KEY, {"cursor": cursor})])
