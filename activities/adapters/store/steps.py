"""What each call has come to so far, and the calls that a contact has caused lately."""

from datetime import datetime, timedelta

from pydantic import AwareDatetime, TypeAdapter

from activities.adapters.store.contacts import conversation_key, tombstone_key
from activities.adapters.table.port import ABSENT, Check, Item, Put, Table
from domain.records import Record
from domain.session import ConversationId
from domain.steps.calls import CallResult

HOUR = timedelta(hours=1)
_MOMENTS = TypeAdapter(dict[str, AwareDatetime])


class CallLog(Record):
    key: str
    session_id: str
    started_at: AwareDatetime
    tries: int = 0
    # A write has gone out, or is about to, and nothing has been heard of it.
    is_out: bool = False
    may_be_done: bool = False
    result: CallResult | None = None
    version: int = 0


class CallLogs:
    """Every write raises `ConditionFailed` if the contact was erased."""

    def __init__(self, table: Table) -> None:
        self._table = table

    async def get(self, conversation: ConversationId, key: str) -> CallLog | None:
        item = await self._table.get(conversation_key(conversation, f"CALL#{key}"))
        return CallLog.model_validate_json(item["data"]) if item else None

    async def save(self, conversation: ConversationId, log: CallLog) -> None:
        """Of two attempts at one call, only one gets through.

        It lasts as long as its session: if it expired under a job that is still pending, the write would
        look as if it had never gone out.
        """
        expect = {"version": log.version or None}
        log.version += 1
        item: Item = {"data": log.model_dump_json(), "version": log.version, "session_id": log.session_id}
        await self._write(conversation, Put(conversation_key(conversation, f"CALL#{log.key}"), item, expect))

    async def admit(
        self, conversation: ConversationId, step: str, digest: str, limit: int, now: datetime
    ) -> bool:
        """Whether this call is among the first `limit` different ones of its step in the last hour."""
        key = conversation_key(conversation, f"CALLED#{step}")
        item = await self._table.get(key)
        stored = _MOMENTS.validate_json(item["data"]) if item else {}
        recent = {other: at for other, at in stored.items() if now - at < HOUR}
        if digest in recent or len(recent) >= limit:
            return digest in recent
        data = _MOMENTS.dump_json(recent | {digest: now}).decode()
        await self._write(conversation, Put(key, {"data": data, "ttl": int((now + HOUR).timestamp())}))
        return True

    async def _write(self, conversation: ConversationId, put: Put) -> None:
        await self._table.transact([put, Check(tombstone_key(conversation.contact), ABSENT)])
