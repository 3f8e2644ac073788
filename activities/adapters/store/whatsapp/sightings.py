"""Who a thing was first seen with. Both are named by keyed hashes or random ids, so there is no content."""

from datetime import UTC, datetime, timedelta

from activities.adapters.table.port import ABSENT, ConditionFailed, Key, Put, Table


class Sightings:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def first_with(self, thing: str, whom: str, lasts: timedelta) -> str:
        """`whom`, unless it was seen with someone before. Of those who race, one is first."""
        key, expiry = Key(f"SIGHTED#{thing}", "SIGHTED"), int((datetime.now(UTC) + lasts).timestamp())
        try:
            await self._table.transact([Put(key, {"whom": whom, "ttl": expiry}, ABSENT)])
        except ConditionFailed:
            item = await self._table.get(key)
            return str(item["whom"]) if item else whom
        return whom
