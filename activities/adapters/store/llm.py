"""What must outlive a model's draft that is abandoned, and each contact's calls of the day."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from pydantic import BaseModel

from activities.adapters.store.contacts import contact_key, conversation_key, tombstone_key
from activities.adapters.table.port import ABSENT, Check, Expect, Key, Table, Update
from domain.session import ConversationId

DRAFTS_LAST = timedelta(days=1)


class Draft(BaseModel):
    """What has been done for one message."""

    calls: int = 0
    transcription: str | None = None
    # The sentences that have gone out to the caller.
    said: str = ""


class Drafts:
    """Every write raises `ConditionFailed` if the contact was erased."""

    def __init__(self, table: Table, conversation: ConversationId, now: datetime) -> None:
        self._table = table
        self._conversation = conversation
        self._today = contact_key(conversation.contact, f"CALLS#{now.date()}")
        self._expiry = {"ttl": int((now + DRAFTS_LAST).timestamp())}

    async def of(self, messages: Sequence[str]) -> dict[str, Draft]:
        keys = {self._key(message): message for message in messages}
        items = await self._table.get_many(list(keys))
        return {keys[key]: Draft.model_validate(item) for key, item in items.items()}

    async def calls_today(self) -> int:
        item = await self._table.get(self._today)
        return int(item["calls"]) if item else 0

    async def count_call(self, message: str) -> None:
        keys = (self._today, self._key(message))
        await self._write(*(Update(key, self._expiry, add={"calls": 1}) for key in keys))

    async def keep_transcription(self, message: str, text: str) -> None:
        await self._set(message, {"transcription": text}, {})

    async def say(self, message: str, before: str, said: str) -> None:
        """Raises `ConditionFailed` once the draft is sealed."""
        await self._set(message, {"said": said}, {"sealed": None, "said": before or None})

    async def seal(self, message: str) -> None:
        """An abandoned draft may run on until it hears of its cancellation. After this it says no more."""
        await self._set(message, {"sealed": "yes"}, {})

    async def _set(self, message: str, attributes: dict[str, str], expect: Expect) -> None:
        await self._write(Update(self._key(message), {**attributes, **self._expiry}, expect=expect))

    async def _write(self, *updates: Update) -> None:
        await self._table.transact([*updates, Check(tombstone_key(self._conversation.contact), ABSENT)])

    def _key(self, message: str) -> Key:
        return conversation_key(self._conversation, f"DRAFT#{message}")
