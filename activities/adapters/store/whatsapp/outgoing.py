"""How far each send has got, kept in its message's item, and the ways from a provider's word back to one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from activities.adapters.store.conversation.session_items import session_key
from activities.adapters.store.conversation.transcripts import message_key
from activities.adapters.table.port import Key, Operation, Put, Table, Update
from domain.messages import Message, MessageId
from domain.session import ConversationId
from domain.whatsapp.outgoing import OutgoingMessage, Reference, SendState

# WhatsApp holds a message for a phone that is off for 30 days.
POINTERS_LAST = timedelta(days=31)


@dataclass(slots=True)
class StoredOutgoing(OutgoingMessage):
    # The item's attributes as they were last read or written.
    stored: dict[str, str | None]


def _pointer(name: str) -> Key:
    """It belongs to no contact and holds no content."""
    return Key(f"SENT#{name}", "SENT")


class OutgoingMessages:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def get(self, id: MessageId, of: ConversationId | None = None) -> StoredOutgoing | None:
        """`of` lets a send begin that format 1 stored and never tried."""
        if not (item := await self._table.get(message_key(id))):
            return None
        if data := item.get("send") or await self._kept_apart(id):
            state = SendState.model_validate_json(data)
        elif of:
            state = SendState(conversation=of)
        else:
            return None
        stored = {"data": item["data"], "send": item.get("send")}
        return StoredOutgoing(Message.model_validate_json(item["data"]), state, stored)

    async def _kept_apart(self, id: MessageId) -> str | None:
        """Format 1 gave a send an item of its own."""
        item = await self._table.get(session_key(id.thread, f"SEND#{id.position:015}"))
        return item["data"] if item else None

    async def save(self, outgoing: StoredOutgoing, along: Sequence[Operation] = ()) -> bool:
        """Whether anything was written. Raises `ConditionFailed` if the item has changed or is gone."""
        attributes: dict[str, str | None] = {
            "data": outgoing.message.model_dump_json(exclude_defaults=True),
            "send": outgoing.state.model_dump_json(exclude_defaults=True),
        }
        if attributes == outgoing.stored and not along:
            return False
        update = Update(message_key(outgoing.message.id), attributes, expect=outgoing.stored)
        await self._table.transact([update, *along])
        outgoing.stored = attributes
        return True

    def pointer(self, name: str, reference: Reference, at: datetime) -> Operation:
        expiry = int((at + POINTERS_LAST).timestamp())
        return Put(_pointer(name), {"reference": str(reference), "ttl": expiry})

    async def point(self, name: str, reference: Reference, at: datetime) -> None:
        await self._table.transact([self.pointer(name, reference, at)])

    async def follow(self, name: str) -> Reference | None:
        item = await self._table.get(_pointer(name))
        return Reference.parse(item["reference"]) if item else None
