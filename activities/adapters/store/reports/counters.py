"""The counters, kept in the transaction that moves a session, so they are exact.

A commit adds to one item, `LIVE#day#shard`, both its change in the open sessions and its day's counts. Once
the day is over, `settle` folds the first into `LIVE#0` and the second into `DAY#day#0`, so that neither is
read from many items. Readers add up whatever is there, format 1's shards included.
"""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from activities.adapters.table.port import (
    ConditionFailed,
    Delete,
    Item,
    Key,
    Operation,
    Table,
    Update,
    query_all,
)
from domain.conversation.change import Change
from domain.playbook.model import Playbook
from domain.reports.counts import day_counts, live_counts
from domain.reports.figures import CountKey, team_counts
from domain.reports.periods import day_of
from domain.states import SessionState

# DynamoDB cancels one of two transactions that touch an item at once, so they spread over shards.
SHARDS = 16
_STATES = frozenset(SessionState)
# It tells `settle` whether an item has changed since it was read.
_WRITES = "writes"


class Counters:
    def __init__(self, table: Table) -> None:
        self._table = table

    def count(self, playbook: Playbook, change: Change) -> Iterator[Operation]:
        """A team's items need no shards: each is one operator's, who does one thing at a time."""
        cells = defaultdict[CountKey, Counter[str]](Counter)
        for revision in change.revisions:
            for cell, figures in team_counts(playbook, revision, change.at):
                cells[cell].update(figures)
        for cell, counts in cells.items():
            yield Update(_key(playbook.id, f"TEAM#{cell.day}#{cell.team}#{cell.operator}"), add=counts)
        yield from _recent(change, day_of(playbook, change.at), day_counts(playbook, change))

    def count_live(self, change: Change) -> Iterator[Operation]:
        """Only the change in the open sessions."""
        return _recent(change, change.at.date(), Counter())

    async def live(self, context: str) -> Counter[str]:
        total = Counter[str]()
        for item in await self._between(context, "LIVE#", "LIVE#~"):
            total.update(_standing(item))
        return total

    async def by_day(self, context: str, first: date, last: date) -> dict[date, Counter[str]]:
        days = defaultdict[date, Counter[str]](Counter)
        for kind in ("DAY", "LIVE"):
            for item in await self._between(context, f"{kind}#{first}", f"{kind}#{last}~"):
                if day := _day(item):
                    days[day].update(_history(item))
        return days

    async def by_team(self, context: str, first: date, last: date) -> dict[CountKey, dict[str, int]]:
        cells = {}
        for item in await self._between(context, f"TEAM#{first}", f"TEAM#{last}~"):
            _, day, team, operator = item["SK"].split("#", 3)
            cells[CountKey(date.fromisoformat(day), team, operator)] = _history(item)
        return cells

    async def settle(self, context: str, today: date) -> None:
        """Any number of processes may: one wins each item, and a late write leaves it for next time."""
        for item in await self._between(context, "LIVE#", "LIVE#~"):
            if (day := _day(item)) and day < today:
                parts = {"LIVE#0": _standing(item), f"DAY#{day}#0": _history(item)}
                moves = [Update(_key(context, name), add=counts) for name, counts in parts.items() if counts]
                with suppress(ConditionFailed):
                    await self._table.transact([Delete(Key.of(item), {_WRITES: item[_WRITES]}), *moves])

    async def _between(self, context: str, first: str, last: str) -> list[Item]:
        return await query_all(self._table, _key(context, first).pk, between=(first, last))


def _key(context: str, name: str) -> Key:
    return Key(f"COUNTERS#{context}", name)


def _recent(change: Change, day: date, counts: Counter[str]) -> Iterator[Operation]:
    for revision in change.revisions:
        counts.update(live_counts(revision))
    if counts:
        key = _key(change.conversation.context, f"LIVE#{day}#{secrets.randbelow(SHARDS)}")
        yield Update(key, add={**counts, _WRITES: 1})


def _day(item: Item) -> date | None:
    _, *parts = item["SK"].split("#")
    return date.fromisoformat(parts[0]) if len(parts) > 1 else None


def _standing(item: Item) -> dict[str, int]:
    return {name: count for name, count in item.items() if name in _STATES}


def _history(item: Item) -> dict[str, int]:
    return {name: count for name, count in item.items() if name not in (*_STATES, _WRITES, "PK", "SK")}
