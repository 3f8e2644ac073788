"""What a conversation keeps beside its sessions: the gate, the outbox, and input that was parked."""

from contextlib import suppress
from datetime import datetime, timedelta

from pydantic import TypeAdapter

from activities.adapters.store.contacts import conversation_key, tombstone_key
from activities.adapters.store.conversation.session_items import active_key, stamp
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.table.port import (
    ABSENT,
    Check,
    ConditionFailed,
    Delete,
    Key,
    Operation,
    Put,
    Table,
    Update,
    query_all,
)
from domain.conversation.change import Change
from domain.conversation.jobs import Job
from domain.conversation.payloads import Gate, Parked, Stored
from domain.session import ConversationId

GATE_LASTS = timedelta(days=1)
JOB: TypeAdapter[Job] = TypeAdapter(Job)


def job_key(conversation: ConversationId, job: Job) -> Key:
    """A job is pending for as long as this item exists."""
    return conversation_key(conversation, f"STATE#OUTBOX#{job.id}")


def _gate_key(conversation: ConversationId) -> Key:
    return conversation_key(conversation, "STATE#GATE")


class ConversationStore:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._sessions = Sessions(table)

    async def load(self, conversation: ConversationId) -> Stored:
        stored = Stored()
        partition, prefix = conversation_key(conversation, "STATE#")
        for item in await query_all(self._table, partition, prefix=prefix):
            if Key.of(item) == active_key(conversation):
                stored.session = await self._sessions.get(item["session_id"])
            elif Key.of(item) == _gate_key(conversation):
                stored.gate = Gate.model_validate_json(item["data"])
            else:
                stored.pending.append(job := JOB.validate_json(item["data"]))
                job.attempts = item.get("attempts", 0)
        if stored.session is None:
            latest, _ = await self._sessions.of_conversation(conversation, descending=True, limit=1)
            stored.session = next(iter(latest), None)
        return stored

    def not_erased(self, contact: str) -> Operation:
        return Check(tombstone_key(contact), ABSENT)

    async def is_erased(self, contact: str) -> bool:
        return await self._table.get(tombstone_key(contact)) is not None

    def put_gate(self, change: Change) -> Operation:
        key, gate = _gate_key(change.conversation), change.gate
        if gate is None:
            return Delete(key)
        ttl = int((change.at + GATE_LASTS).timestamp())
        # An expiry handles no message, so this is what keeps it from being announced twice.
        expect = {} if change.seen else {"has_code": True}
        return Put(
            key, {"data": gate.model_dump_json(), "has_code": bool(gate.expires_at), "ttl": ttl}, expect
        )

    def put_job(self, conversation: ConversationId, job: Job) -> Operation:
        return Put(job_key(conversation, job), {"data": job.model_dump_json()})

    async def pending(self, conversation: ConversationId, job: Job) -> Job | None:
        """The job with its stored counts, unless it is finished."""
        item = await self._table.get(job_key(conversation, job))
        if item is None:
            return None
        counts = {"attempts": max(job.attempts, item.get("attempts", 0)), "bugs": item.get("bugs", 0)}
        return job.model_copy(update=counts)

    async def count_attempt(self, conversation: ConversationId, job: Job, *, bug: bool) -> None:
        """In the store, since the workflow's own count starts again with each run."""
        key = job_key(conversation, job)
        counts = {"attempts": job.attempts + 1, "bugs": job.bugs + bug}
        with suppress(ConditionFailed):
            await self._table.transact([Update(key, counts, expect={"PK": key.pk})])

    def take_job(self, conversation: ConversationId, job: Job) -> Operation:
        """Finish a job within a commit, which fails if another has finished it."""
        key = job_key(conversation, job)
        return Delete(key, {"PK": key.pk})

    async def finish(self, conversation: ConversationId, job: Job) -> None:
        await self._table.transact([Delete(job_key(conversation, job))])

    async def park(self, parked: Parked, at: datetime) -> None:
        """Raises `ConditionFailed` if the contact was erased."""
        key = conversation_key(parked.conversation, f"PARKED#{parked.id}")
        attributes = {"data": parked.model_dump_json(), "GSI2PK": "PARKED", "GSI2SK": stamp(at)}
        await self._table.transact([Put(key, attributes), self.not_erased(parked.conversation.contact)])

    async def parked(self, limit: int, cursor: str | None) -> tuple[list[Parked], str | None]:
        page = await self._table.query("PARKED", index="GSI2", limit=limit, cursor=cursor)
        items = await self._table.get_many([Key.of(item) for item in page.items])
        return [Parked.model_validate_json(item["data"]) for item in items.values()], page.next
