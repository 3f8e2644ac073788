"""Proof that a message or a command was handled, with what a repeat of it is told."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from pydantic import BaseModel

from activities.adapters.store.contacts import conversation_key
from activities.adapters.table.port import ABSENT, Key, Operation, Put, Table, Value
from domain.conversation.commands import Command, Outcome
from domain.messages import Answer, Inbound, MessageId
from domain.session import ConversationId

# Meta retries a webhook for seven days.
SEEN_LASTS = timedelta(days=8)


def seen_name(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


class Seen(BaseModel):
    message: MessageId | None = None
    # The message is a placeholder, which real content may still replace.
    placeholder: bool = False
    answer: Answer | None = None
    outcome: Outcome | None = None


def provider_seen_key(name: str) -> Key:
    """WhatsApp's records belong to no contact, since one message may come under two addresses.

    They outlive an erasure, so they hold no content.
    """
    return Key(f"SEEN#{name}", "SEEN")


def _key(conversation: ConversationId, subject: Inbound | Command) -> Key:
    if isinstance(subject, Command):
        name = seen_name(subject.kind, subject.operator, subject.session_id or "", subject.id or "")
        return conversation_key(conversation, f"SEEN#{name}")
    if subject.sender.channel.is_provider:
        return provider_seen_key(subject.key)
    return conversation_key(conversation, f"SEEN#{subject.key}")


def put_seen(key: Key, seen: Seen, at: datetime, *, over_placeholder: bool = False) -> Put:
    attributes: dict[str, Value | None] = {
        "data": seen.model_dump_json(exclude_defaults=True),
        "placeholder": seen.placeholder or None,
        "ttl": int((at + SEEN_LASTS).timestamp()),
    }
    return Put(key, attributes, {"placeholder": True} if over_placeholder else ABSENT)


class SeenStore:
    def __init__(self, table: Table) -> None:
        self._table = table

    def put(
        self, conversation: ConversationId, subject: Inbound | Command, seen: Seen, at: datetime
    ) -> Operation:
        replaces = isinstance(subject, Inbound) and subject.replaces is not None
        return put_seen(_key(conversation, subject), seen, at, over_placeholder=replaces)

    def put_answer(self, conversation: ConversationId, key: str, answer: Answer, at: datetime) -> Operation:
        """For a caller's message that was handled earlier, and whose answer waited for a step's call."""
        return replace(
            put_seen(conversation_key(conversation, f"SEEN#{key}"), Seen(answer=answer), at), expect={}
        )

    async def get(self, conversation: ConversationId, subject: Inbound | Command) -> Seen | None:
        return await self._get(_key(conversation, subject))

    async def of_provider(self, name: str) -> Seen | None:
        return await self._get(provider_seen_key(name))

    async def of_batch(self, conversation: ConversationId, batch: Sequence[Inbound]) -> dict[str, Seen]:
        names = {_key(conversation, inbound): inbound.key for inbound in batch}
        items = await self._table.get_many(list(names))
        return {names[key]: Seen.model_validate_json(item["data"]) for key, item in items.items()}

    async def _get(self, key: Key) -> Seen | None:
        item = await self._table.get(key)
        return Seen.model_validate_json(item["data"]) if item else None
