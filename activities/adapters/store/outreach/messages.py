"""Scheduled messages. Each is in its contact's partition, where an erasure finds it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from activities.adapters.store.contacts import conversation_key
from activities.adapters.store.conversation.session_items import stamp
from activities.adapters.table.port import (
    ABSENT,
    ConditionFailed,
    Index,
    Item,
    Key,
    Operation,
    Put,
    Table,
    Update,
    query_all,
)
from domain.outreach.message import Acceptance, Outreach, OutreachStatus
from domain.outreach.reference import OutreachReference
from domain.session import ConversationId

# From its expiry.
KEPT_FOR = timedelta(days=90)
# Attributes of their own, so that a commit changes them without reading the item.
_CHANGING = {"status", "session_id", "error"}


def _key(context: str, contact: str, id: str = "") -> Key:
    return conversation_key(ConversationId(context=context, contact=contact), f"OUTREACH#{id}")


def _pointer(id: str) -> Key:
    """It holds no content and outlives an erasure, so that a repeat still sends nothing."""
    return Key(f"OUTREACH#{id}", "OUTREACH")


def _status(status: OutreachStatus) -> dict[str, Any]:
    is_pending = status is OutreachStatus.SCHEDULED
    return {"status": status.value, "pending": is_pending or None, "GSI1PK": f"OUTREACH#{status}"}


def _outreach(item: Item) -> Outreach:
    outreach = Outreach.model_validate_json(item["data"])
    outreach.status = OutreachStatus(item["status"])
    outreach.session_id, outreach.error = item.get("session_id"), item.get("error")
    return outreach


class OutreachStore:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def add(self, outreach: Outreach, retention: timedelta | None, along: Sequence[Operation]) -> None:
        """Raises `ConditionFailed` if its id is taken, or one of `along` fails."""
        at = stamp(outreach.send_at)
        attributes = _status(outreach.status) | {
            "data": outreach.model_dump_json(exclude=_CHANGING, exclude_defaults=True),
            "error": outreach.error,
            "user": outreach.user,
            "ttl": int((outreach.expires_at + min(retention or KEPT_FOR, KEPT_FOR)).timestamp()),
            "GSI1SK": at,
            "GSI2PK": f"OUTREACH#{outreach.context}",
            "GSI2SK": at,
            "GSI3PK": "OUTREACH",
            "GSI3SK": at,
        }
        place: Item = {
            "context": outreach.context,
            "contact": outreach.contact,
            "status": outreach.status.value,
            "ttl": int((max(outreach.expires_at, outreach.created_at) + KEPT_FOR).timestamp()),
        }
        own = Put(_key(outreach.context, outreach.contact, outreach.id), attributes)
        await self._table.transact([own, Put(_pointer(outreach.id), place, ABSENT), *along])

    async def first_answer(self, id: str) -> Acceptance | None:
        place = await self._table.get(_pointer(id))
        return Acceptance(id=id, status=place["status"]) if place else None

    async def get(self, id: str) -> Outreach | None:
        place = await self._table.get(_pointer(id))
        item = place and await self._table.get(_key(place["context"], place["contact"], id))
        return _outreach(item) if item else None

    async def of_contact(self, context: str, contact: str) -> list[Outreach]:
        partition, prefix = _key(context, contact)
        return list(map(_outreach, await query_all(self._table, partition, prefix=prefix)))

    async def page(
        self, status: OutreachStatus | None, context: str | None, **paging: Any
    ) -> tuple[list[Outreach], str | None]:
        """By `send_at`. With both a status and a context, a page may be short."""
        index: Index = "GSI1" if status else "GSI2" if context else "GSI3"
        partition = "#".join(filter(None, ["OUTREACH", status or context]))
        page = await self._table.query(partition, index=index, **paging)
        keys = [Key.of(item) for item in page.items]
        items = await self._table.get_many(keys)
        found = (_outreach(items[key]) for key in keys if key in items)
        return [
            it for it in found if status in (None, it.status) and context in (None, it.context)
        ], page.next

    def move(
        self,
        reference: OutreachReference,
        status: OutreachStatus,
        *,
        was: OutreachStatus = OutreachStatus.SCHEDULED,
        **facts: str | None,
    ) -> Operation:
        """Of a send and a cancellation that race, only one finds it still scheduled."""
        key = _key(reference.context, reference.contact, reference.id)
        return Update(key, _status(status) | facts, expect={"status": was.value})

    async def settle(
        self, reference: OutreachReference, status: OutreachStatus, error: str | None = None
    ) -> None:
        """End one that is still scheduled, unless something else has come first."""
        with suppress(ConditionFailed):
            await self._table.transact([self.move(reference, status, error=error)])

    async def undelivered(self, reference: OutreachReference, error: str | None = None) -> None:
        """One that was committed has failed with this error, or with none has expired in the outbox."""
        status = OutreachStatus.FAILED if error else OutreachStatus.EXPIRED
        with suppress(ConditionFailed):
            await self._table.transact([self.move(reference, status, was=OutreachStatus.SENT, error=error)])
