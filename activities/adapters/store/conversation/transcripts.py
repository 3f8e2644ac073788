"""Messages."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

from activities.adapters.store.conversation.session_items import session_key, stamp
from activities.adapters.table.port import ConditionFailed, Item, Key, Operation, Put, Table, Update
from domain.messages import Delivery, Message, MessageId
from domain.session import ConversationId
from domain.whatsapp.outgoing import SendState

# What is said at the gate belongs to no session. It is kept only as long as its delivery can be reported.
GATE_MESSAGES_LAST = timedelta(days=8)


def message_key(id: MessageId) -> Key:
    return session_key(id.thread, f"MSG#{id.position:015}")


def _data(message: Message) -> str:
    return message.model_dump_json(exclude_defaults=True)


def _message(item: Item) -> Message:
    return Message.model_validate_json(item["data"])


class Transcripts:
    def __init__(self, table: Table) -> None:
        self._table = table

    def put(self, conversation: ConversationId, message: Message) -> Operation:
        attributes: dict[str, Any] = {"data": _data(message)}
        if message.delivery is Delivery.PENDING:
            attributes["send"] = SendState(conversation=conversation).model_dump_json(exclude_defaults=True)
        if message.id.thread == str(conversation):
            attributes["ttl"] = int((message.at + GATE_MESSAGES_LAST).timestamp())
        if message.unanswered:
            attributes |= {"GSI2PK": f"UNANSWERED#{conversation.context}", "GSI2SK": stamp(message.at)}
        return Put(message_key(message.id), attributes)

    async def get(self, id: MessageId) -> Message | None:
        item = await self._table.get(message_key(id))
        return _message(item) if item else None

    async def of(self, session_id: str, *, after: int = 0, **paging: Any) -> tuple[list[Message], str | None]:
        """A page of a session's transcript past position `after`, oldest first unless `descending`."""
        partition, first = message_key(MessageId(thread=session_id, position=after + 1))
        page = await self._table.query(partition, between=(first, "MSG#~"), **paging)
        return [_message(item) for item in page.items], page.next

    async def unanswered(self, context: str, limit: int) -> list[Message]:
        """The latest questions that the knowledge could not answer."""
        page = await self._table.query(f"UNANSWERED#{context}", index="GSI2", descending=True, limit=limit)
        items = await self._table.get_many([Key.of(item) for item in page.items])
        return sorted(map(_message, items.values()), key=lambda message: message.at, reverse=True)

    async def revise(
        self, id: MessageId, edit: Callable[[Message], object], along: Sequence[Operation] = ()
    ) -> Message | None:
        """Change a message in place, atomically. Raises `ConditionFailed` only if one of `along` fails."""
        key, tried = message_key(id), None
        while item := await self._table.get(key):
            if item["data"] == tried:
                raise ConditionFailed
            message, tried = _message(item), item["data"]
            edit(message)
            if _data(message) == tried and not along:
                return message
            try:
                await self._table.transact(
                    [Update(key, {"data": _data(message)}, expect={"data": tried}), *along]
                )
            except ConditionFailed:
                continue
            return message
        return None
