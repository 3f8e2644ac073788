"""Each conversation's queue of events for the CRM, and the events that were set aside."""

from collections.abc import Iterable
from contextlib import suppress

from activities.adapters.store.contacts import conversation_key
from activities.adapters.store.conversation.sessions import stamp
from activities.adapters.store.conversation.state import ConversationStore, job_key
from activities.adapters.store.conversation.transcripts import GATE_MESSAGES_LAST
from activities.adapters.table.port import (
    ConditionFailed,
    Delete,
    Key,
    Operation,
    Page,
    Put,
    Table,
    Update,
    Value,
)
from domain.conversation.jobs import Publish
from domain.crm.events import QueuedEvent
from domain.session import ConversationId

_MISSED = "MISSED_EVENTS"


def _key(queued: QueuedEvent) -> Key:
    return conversation_key(queued.conversation, f"EVENT#{queued.status}#{queued.place}")


def _put(queued: QueuedEvent, **expect: Value) -> Put:
    event = queued.event
    attributes: dict[str, Value] = {"data": queued.model_dump_json(), "attempts": queued.attempts}
    if queued.attempts:
        attributes |= {"GSI2PK": _MISSED, "GSI2SK": f"{stamp(event.timestamp)}#{queued.place}"}
        attributes |= {"GSI3PK": _MISSED, "GSI3SK": event.id}
    if not event.session_id:
        # Retention finds an event by its session, and this has none.
        attributes["ttl"] = int((queued.queued_at + GATE_MESSAGES_LAST).timestamp())
    return Put(_key(queued), attributes, expect)


class EventQueue:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def queue(self, conversation: ConversationId, job: Publish, events: Iterable[QueuedEvent]) -> None:
        """Once for each job, so that one which runs again brings back nothing that was delivered."""
        key = job_key(conversation, job)
        mark = Update(key, {"queued": True}, expect={"PK": key.pk, "queued": None})
        with suppress(ConditionFailed):
            await self._write(conversation, mark, *map(_put, events))

    async def next_of(self, conversation: ConversationId, limit: int) -> list[QueuedEvent]:
        partition, prefix = conversation_key(conversation, "EVENT#retrying#")
        page = await self._table.query(partition, prefix=prefix, limit=limit)
        return [QueuedEvent.model_validate_json(item["data"]) for item in page.items]

    async def replace(self, old: QueuedEvent, new: QueuedEvent) -> None:
        """Nothing is written if `old` has since been tried, moved or removed."""
        writes: list[Operation] = [_put(new, attempts=old.attempts)]
        if new.status != old.status:
            writes = [Delete(_key(old), {"attempts": old.attempts}), _put(new)]
        with suppress(ConditionFailed):
            await self._write(old.conversation, *writes)

    async def remove(self, queued: QueuedEvent) -> None:
        await self._table.transact([Delete(_key(queued))])

    async def missed(self, limit: int, cursor: str | None) -> tuple[list[QueuedEvent], str | None]:
        """Those that have had an attempt fail, newest first."""
        page = await self._table.query(_MISSED, index="GSI2", descending=True, limit=limit, cursor=cursor)
        return await self._read(page), page.next

    async def find(self, event_id: str) -> QueuedEvent | None:
        page = await self._table.query(_MISSED, index="GSI3", between=(event_id, event_id))
        return next(iter(await self._read(page)), None)

    async def _read(self, page: Page) -> list[QueuedEvent]:
        keys = [Key.of(item) for item in page.items]
        items = await self._table.get_many(keys)
        return [QueuedEvent.model_validate_json(items[key]["data"]) for key in keys if key in items]

    async def _write(self, conversation: ConversationId, *writes: Operation) -> None:
        await self._table.transact([*writes, ConversationStore(self._table).not_erased(conversation.contact)])
