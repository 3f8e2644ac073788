"""Messages on their way out, and the ways from a provider's word back to one."""

from datetime import datetime, timedelta

from activities.adapters.store.conversation.seen import SEEN_LASTS
from activities.adapters.store.conversation.sessions import session_key
from activities.adapters.table.port import Check, Key, Operation, Put, Table
from domain.messages import MessageId
from domain.whatsapp.outgoing import OutgoingMessage, Reference

# WhatsApp holds a message for a phone that is off for 30 days.
KEPT_FOR = timedelta(days=31)


def _key(id: MessageId) -> Key:
    return session_key(id.thread, f"SEND#{id.position:015}")


def _pointer(name: str) -> Key:
    """It belongs to no contact and holds no content."""
    return Key(f"SENT#{name}", "SENT")


class OutgoingMessages:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def get(self, id: MessageId) -> OutgoingMessage | None:
        item = await self._table.get(_key(id))
        return OutgoingMessage.model_validate_json(item["data"]) if item else None

    def put(self, outgoing: OutgoingMessage) -> Operation:
        """It fails if the send has changed since it was read."""
        expect = {"version": outgoing.version or None}
        outgoing.version += 1
        data, ttl = (
            outgoing.model_dump_json(exclude_defaults=True),
            int((outgoing.job.at + KEPT_FOR).timestamp()),
        )
        return Put(
            _key(outgoing.job.message), {"data": data, "version": outgoing.version, "ttl": ttl}, expect
        )

    def has_no_owner(self, id: MessageId) -> Operation:
        return Check(session_key(id.thread), {"owner": None})

    def point(self, name: str, reference: Reference, at: datetime) -> Operation:
        return Put(_pointer(name), {"reference": str(reference), "ttl": int((at + SEEN_LASTS).timestamp())})

    async def follow(self, name: str) -> Reference | None:
        item = await self._table.get(_pointer(name))
        return Reference.parse(item["reference"]) if item else None

    async def claim(self, outgoing: OutgoingMessage, along: list[Operation]) -> None:
        await self._table.transact([self.put(outgoing), *along])
