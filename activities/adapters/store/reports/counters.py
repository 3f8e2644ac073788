"""The counters, kept in the transaction that moves a session, so they are exact."""

import secrets
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator, Mapping
from datetime import date

from activities.adapters.table.port import Key, Operation, Table, Update, query_all
from domain.conversation.change import Change
from domain.playbook.model import Playbook
from domain.reports.counts import day_counts, live_counts
from domain.reports.figures import Cell, team_counts
from domain.reports.periods import day_of

# DynamoDB cancels one of two transactions that touch an item at once, so they spread over shards.
SHARDS = 16


class Counters:
    def __init__(self, table: Table) -> None:
        self._table = table

    def count_live(self, change: Change) -> Iterator[Operation]:
        live = Counter[str]()
        for revision in change.revisions:
            live.update(live_counts(revision))
        return _adding(change, {f"LIVE#{secrets.randbelow(SHARDS)}": live})

    def count_history(self, playbook: Playbook, change: Change) -> Iterator[Operation]:
        """A team's items need no shards: each is one operator's, who does one thing at a time."""
        counts = defaultdict[str, Counter[str]](Counter)
        counts[f"DAY#{day_of(playbook, change.at)}#{secrets.randbelow(SHARDS)}"] = day_counts(
            playbook, change
        )
        for revision in change.revisions:
            for cell, figures in team_counts(playbook, revision, change.at):
                counts[f"TEAM#{cell.day}#{cell.team}#{cell.operator}"].update(figures)
        return _adding(change, counts)

    async def live(self, context: str) -> Counter[str]:
        total = Counter[str]()
        async for _, counts in self._between(context, "LIVE#", "LIVE#~"):
            total.update(counts)
        return total

    async def by_day(self, context: str, first: date, last: date) -> dict[date, Counter[str]]:
        days = defaultdict[date, Counter[str]](Counter)
        async for name, counts in self._between(context, f"DAY#{first}", f"DAY#{last}~"):
            days[date.fromisoformat(name.split("#")[1])].update(counts)
        return days

    async def by_team(self, context: str, first: date, last: date) -> dict[Cell, dict[str, int]]:
        cells = {}
        async for name, counts in self._between(context, f"TEAM#{first}", f"TEAM#{last}~"):
            _, day, team, operator = name.split("#", 3)
            cells[Cell(date.fromisoformat(day), team, operator)] = counts
        return cells

    async def _between(
        self, context: str, first: str, last: str
    ) -> AsyncIterator[tuple[str, dict[str, int]]]:
        for item in await query_all(self._table, f"COUNTERS#{context}", between=(first, last)):
            yield item["SK"], {name: count for name, count in item.items() if name not in ("PK", "SK")}


def _adding(change: Change, counts: Mapping[str, Mapping[str, int]]) -> Iterator[Operation]:
    partition = f"COUNTERS#{change.conversation.context}"
    return (Update(Key(partition, name), add=steps) for name, steps in counts.items() if steps)
