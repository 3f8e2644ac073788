"""Each operator's availability and open sessions, kept so that no two commits can fill one place."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from activities.adapters.store.conversation.session_items import owned_key
from activities.adapters.table.port import (
    ConditionFailed,
    Delete,
    Item,
    Key,
    Operation,
    Put,
    Table,
    Update,
    Value,
    query_all,
)
from domain.conversation.change import Change
from domain.conversation.commands import PHONE
from domain.states import SessionState
from domain.team.assignment import DEFAULT_CAPACITY, Availability

_PARTITION = "WORKLOADS"


class Workloads:
    def __init__(self, table: Table) -> None:
        self._table = table

    def writes(self, change: Change) -> Iterator[Operation]:
        """An assignment's fail if the operator's `version` is no longer the one that it was decided at."""
        command = change.command
        for revision in change.revisions:
            session = revision.session
            before = revision.owner_before if revision.state_before is SessionState.HUMAN else None
            after = session.owner if session.state is SessionState.HUMAN else None
            if before not in (None, PHONE, after):
                yield Delete(owned_key(before or "", session.id))
            if after and after not in (PHONE, before):
                expect = {"version": command.workload_version} if command and command.kind == "assign" else {}
                yield Put(owned_key(after, session.id), {})
                yield Update(Key(_PARTITION, after), add={"version": 1}, expect=expect)

    async def get(self, name: str) -> Availability:
        return _availability(await self._table.get(Key(_PARTITION, name)) or {"SK": name})

    async def all(self) -> dict[str, Availability]:
        return {item["SK"]: _availability(item) for item in await query_all(self._table, _PARTITION)}

    async def change(
        self, name: str, available: bool | None, capacity: int | None = None, until: datetime | None = None
    ) -> None:
        """None leaves `available` or `capacity` as it is."""
        values: dict[str, Value | None] = {} if capacity is None else {"capacity": capacity}
        if available is not None:
            values |= {"available": available, "until": int(until.timestamp()) if until else None}
        await self._table.transact([Update(Key(_PARTITION, name), values, add={"version": 1})])

    async def extend(self, name: str, read: datetime, until: datetime) -> None:
        """Unless the lease was changed since it was `read`."""
        values, expect = {"until": int(until.timestamp())}, {"until": int(read.timestamp())}
        with suppress(ConditionFailed):
            await self._table.transact([Update(Key(_PARTITION, name), values, expect=expect)])


def _availability(item: Item) -> Availability:
    return Availability(
        name=item["SK"],
        available=item.get("available", False),
        capacity=item.get("capacity", DEFAULT_CAPACITY),
        until=datetime.fromtimestamp(item["until"], UTC) if "until" in item else None,
        version=item.get("version", 0),
    )
