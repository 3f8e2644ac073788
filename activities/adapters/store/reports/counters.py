"""The overview's counters, kept in the transaction that moves a session, so they are exact."""

import itertools
import secrets
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime

from activities.adapters.table.port import Key, Operation, Table, Update, query_all
from domain.conversation.change import Revision
from domain.reports.counts import day_counts, live_counts

# DynamoDB cancels one of two transactions that touch an item at once, so they take turns over shards.
SHARDS = 16


class Counters:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._turns = itertools.count(secrets.randbelow(SHARDS))

    def count(self, context: str, revisions: Sequence[Revision], at: datetime) -> list[Operation]:
        live, day = Counter[str](), Counter[str]()
        for revision in revisions:
            live.update(live_counts(revision))
            day.update(day_counts(revision))
        shard = next(self._turns) % SHARDS
        all_counts = {f"LIVE#{shard}": live, f"DAY#{at.date()}#{shard}": day}
        return [
            Update(Key(f"COUNTERS#{context}", name), add=counts)
            for name, counts in all_counts.items()
            if counts
        ]

    async def live(self, context: str) -> Counter[str]:
        return await self._sum(context, "LIVE#", "LIVE#~")

    async def since(self, context: str, day: date) -> Counter[str]:
        """From the start of that day, in UTC."""
        return await self._sum(context, f"DAY#{day}", "DAY#~")

    async def _sum(self, context: str, first: str, last: str) -> Counter[str]:
        total = Counter[str]()
        for item in await query_all(self._table, f"COUNTERS#{context}", between=(first, last)):
            total.update({name: count for name, count in item.items() if name not in ("PK", "SK")})
        return total
