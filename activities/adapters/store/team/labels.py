"""The labels lately used in each context, to be offered again."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from activities.adapters.table.port import Key, Put, Table

OFFERED_FOR = timedelta(days=180)
MOST_OFFERED = 200


class Labels:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def remember(self, context: str, labels: Sequence[str], now: datetime) -> None:
        expiry = {"ttl": int((now + OFFERED_FOR).timestamp())}
        await self._table.transact([Put(Key(f"LABELS#{context}", label), expiry) for label in labels])

    async def of(self, context: str) -> list[str]:
        page = await self._table.query(f"LABELS#{context}", limit=MOST_OFFERED)
        return [item["SK"] for item in page.items]
