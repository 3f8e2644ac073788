"""Each conversation's queue of events for the CRM, and the events that were set aside."""

from collections.abc import Iterable
from contextlib import suppress

from activities.adapters.store.contacts import conversation_key
from activities.adapters.store.conversation.session_items import stamp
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
    query_all,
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

    async def next_of(self, conversation: ConversationId) -> QueuedEvent | None:
        partition, prefix = conversation_key(conversation, "EVENT#retrying#")
        page = await self._table.query(partition, prefix=prefix, limit=1)
        return next((QueuedEvent.model_validate_json(item["data"]) for item in page.items), None)

    async def set_aside(self, conversation: ConversationId) -> list[QueuedEvent]:
        """Oldest first."""
        partition, prefix = conversation_key(conversation, "EVENT#failed#")
        items = await query_all(self._table, partition, prefix=prefix)
        return [QueuedEvent.model_validate_json(item["data"]) for item in items]

    async def replace(self, *changes: tuple[QueuedEvent, QueuedEvent]) -> bool:
        """Each old one by its new, all of one conversation, at once.

        False, and nothing is written, if one has since been tried, moved or removed.
        """
        writes: list[Operation] = []
        for old, new in changes:
            is_moved = new.status != old.status
            expect: dict[str, Value] = {"attempts": old.attempts}
            writes += [Delete(_key(old), expect), _put(new)] if is_moved else [_put(new, **expect)]
        try:
            await self._write(changes[0][0].conversation, *writes)
        except ConditionFailed:
            return False
        return True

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
