"""When to look at each scheduled message. An entry holds only an id: the message says whether it goes."""

from dataclasses import dataclass, replace
from datetime import datetime

from activities.adapters.store.conversation.session_items import stamp
from activities.adapters.table.port import Delete, Key, Operation, Put, Table, query_all
from domain.outreach.message import Outreach

_LINES = "OUTREACH_LINES"


@dataclass(frozen=True)
class QueueEntry:
    line: str
    # A sheet's rows wait apart, so that a thousand of them hold up no reminder.
    is_bulk: bool
    at: datetime
    id: str

    @property
    def key(self) -> Key:
        return Key(_partition(self.line, self.is_bulk), f"{stamp(self.at)}#{self.id}")


def _partition(line: str, is_bulk: bool) -> str:
    return f"OUTREACH_DUE#{line}#{is_bulk:d}"


class OutreachQueues:
    """Partitions and not an index, which could lag behind the signal that tells of a new entry."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._listed: set[str] = set()

    async def entry_for(self, outreach: Outreach) -> Operation:
        if outreach.line not in self._listed:
            await self._table.transact([Put(Key(_LINES, outreach.line), {})])
            self._listed.add(outreach.line)
        return Put(
            QueueEntry(outreach.line, outreach.source == "sheet", outreach.send_at, outreach.id).key, {}
        )

    async def lines(self) -> list[str]:
        return [item["SK"] for item in await query_all(self._table, _LINES)]

    async def first(self, line: str, now: datetime) -> QueueEntry | None:
        """The next to go among those that are due, or else the next to fall due."""
        heads = []
        for is_bulk in (False, True):
            for item in (await self._table.query(_partition(line, is_bulk), limit=1)).items:
                at, _, id = item["SK"].partition("#")
                heads.append(QueueEntry(line, is_bulk, datetime.fromisoformat(at), id))
        return min(heads, key=lambda entry: max(entry.at, now), default=None)

    async def remove(self, entry: QueueEntry) -> None:
        await self._table.transact([Delete(entry.key)])

    async def put_off(self, entry: QueueEntry, until: datetime) -> None:
        await self._table.transact([Delete(entry.key), Put(replace(entry, at=until).key, {})])
