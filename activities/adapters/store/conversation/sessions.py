"""Sessions, and the indexes that list them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import TypeAdapter

from activities.adapters.store.contacts import conversation_key
from activities.adapters.table.port import ABSENT, Delete, Key, Operation, Put, Table, query_all
from domain.conversation.change import Revision
from domain.conversation.commands import AuditEntry
from domain.reports.counts import confirms_a_lead
from domain.session import ConversationId, Session, Transition
from domain.states import TERMINAL_STATES, SessionState

Stage = Literal["bot", "waiting", "human", "closed"]
Listing = tuple[list[Session], str | None]

MAX_TRANSITIONS_IN_ITEM = 30
_TRANSITIONS = TypeAdapter(list[Transition])


def stamp(at: datetime) -> str:
    """A time that sorts as text."""
    return at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def session_key(id: str, part: str = "SESSION") -> Key:
    """A session's partition also holds its transcript, its audit trail and its search terms."""
    return Key(f"SESSION#{id}", part)


def active_key(conversation: ConversationId) -> Key:
    return conversation_key(conversation, "STATE#ACTIVE")


def link_key(session: Session) -> Key:
    return conversation_key(session.conversation, f"SESSION#{session.number:08}#{session.id}")


def stage_of(session: Session) -> tuple[Stage, datetime]:
    """The inbox list that a session is on, and since when."""
    if session.closed_at:
        return "closed", session.closed_at
    if session.taken_at:
        return "human", session.taken_at
    return ("waiting", session.handoff_at) if session.handoff_at else ("bot", session.created_at)


class Sessions:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def get(self, id: str) -> Session | None:
        item = await self._table.get(session_key(id))
        return Session.model_validate_json(item["data"]) if item else None

    async def transition_state(self, revisions: Sequence[Revision], along: Sequence[Operation] = ()) -> None:
        """Store the sessions, with `along`, if each still has the state, owner and version it was read with.

        Raises `ConditionFailed` otherwise. Whether a move is legal is the domain's business.
        """
        writes = [operation for revision in revisions for operation in _writes(revision)]
        await self._table.transact([*writes, *_active(revisions), *along])

    def index_terms(self, session: Session, terms: Sequence[str]) -> list[Operation]:
        """Among sessions with the same term the newest comes first, since a search reads only so many."""
        age = f"{10**10 - int(session.created_at.timestamp()):010}"
        return [
            Put(
                session_key(session.id, f"TERM#{term}"),
                {"GSI3PK": f"TERM#{term[:2]}", "GSI3SK": f"{term}\t{age}"},
            )
            for term in terms
        ]

    async def transitions(self, session: Session) -> list[Transition]:
        """Every edge that the session has walked."""
        items = await self._parts(session.id, "EDGES#") if session.transitions_kept_apart else []
        return [edge for data in items for edge in _TRANSITIONS.validate_json(data)] + session.transitions

    async def audit_trail(self, id: str) -> list[AuditEntry]:
        return [AuditEntry.model_validate_json(data) for data in await self._parts(id, "AUDIT#")]

    async def in_state(self, state: SessionState | None, **paging: Any) -> Listing:
        """Oldest first; every session if there is no `state`."""
        if state is None:
            return await self._list("SESSIONS", index="GSI3", **paging)
        sessions, cursor = await self._list(f"STATE#{state}", index="GSI1", **paging)
        return [session for session in sessions if session.state is state], cursor

    async def at_stage(self, context: str, stage: Stage, **paging: Any) -> Listing:
        """By the time that they reached the stage, which `between` may bound with two `stamp`s."""
        sessions, cursor = await self._list(f"SHELF#{context}#{stage}", index="GSI2", **paging)
        return [session for session in sessions if stage_of(session)[0] == stage], cursor

    async def owned_by(self, operator: str, **paging: Any) -> Listing:
        sessions, cursor = await self._list(f"OWNER#{operator}", index="GSI3", **paging)
        return [session for session in sessions if session.is_open and session.owner == operator], cursor

    async def in_context(self, context: str, **paging: Any) -> Listing:
        return await self._list(f"SESSIONS#{context}", index="GSI2", **paging)

    async def leads(self, context: str, **paging: Any) -> Listing:
        """Those whose customer accepted the summary, by the time that they began."""
        return await self._list(f"LEADS#{context}", index="GSI2", **paging)

    async def of_conversation(self, conversation: ConversationId, **paging: Any) -> Listing:
        partition, prefix = conversation_key(conversation, "SESSION#")
        return await self._list(partition, prefix=prefix, **paging)

    async def matching(self, term: str, **paging: Any) -> Listing:
        return await self._list(f"TERM#{term[:2]}", index="GSI3", prefix=term, **paging)

    async def _parts(self, id: str, prefix: str) -> list[str]:
        return [item["data"] for item in await query_all(self._table, session_key(id).pk, prefix=prefix)]

    async def _list(self, partition: str, **options: Any) -> Listing:
        """An index may lag, so callers check what they get against what they asked for."""
        page = await self._table.query(partition, **options)
        # A link ends in its session's id; any other item is in its session's partition.
        places = (item["PK" if item["PK"].startswith("SESSION#") else "SK"] for item in page.items)
        keys = list(dict.fromkeys(session_key(place.rpartition("#")[2]) for place in places))
        items = await self._table.get_many(keys)
        return [Session.model_validate_json(items[key]["data"]) for key in keys if key in items], page.next


def _writes(revision: Revision) -> list[Operation]:
    session = revision.session
    created_at = stamp(session.created_at)
    writes: list[Operation] = []
    expect = {
        "version": session.version,
        "state": revision.state_before.value,
        "owner": revision.owner_before,
    }
    if revision.is_new:
        link = {"GSI2PK": f"SESSIONS#{session.conversation.context}", "GSI3PK": "SESSIONS"}
        writes.append(Put(link_key(session), link | {"GSI2SK": created_at, "GSI3SK": created_at}))
        expect = dict(ABSENT)
    session.version += 1
    if revision.audit:
        key = session_key(session.id, f"AUDIT#{session.version:09}")
        writes.append(Put(key, {"data": revision.audit.model_dump_json()}))
    if confirms_a_lead(revision):
        lead = {"GSI2PK": f"LEADS#{session.conversation.context}", "GSI2SK": created_at}
        writes.append(Put(session_key(session.id, "LEAD"), lead))
    if len(session.transitions) > MAX_TRANSITIONS_IN_ITEM:
        key = session_key(session.id, f"EDGES#{session.version:09}")
        writes.append(Put(key, {"data": _TRANSITIONS.dump_json(session.transitions).decode()}))
        session.transitions, session.transitions_kept_apart = [], True
    stage, since = stage_of(session)
    attributes: dict[str, Any] = {
        "data": session.model_dump_json(exclude_defaults=True),
        "version": session.version,
        "state": session.state.value,
        "owner": session.owner,
        "GSI1PK": f"STATE#{session.state}",
        "GSI1SK": created_at,
        "GSI2PK": f"SHELF#{session.conversation.context}#{stage}",
        "GSI2SK": stamp(since),
    }
    if stage == "human":
        attributes |= {"GSI3PK": f"OWNER#{session.owner}", "GSI3SK": stamp(since)}
    return [Put(session_key(session.id), attributes, expect), *writes]


def _active(revisions: Sequence[Revision]) -> list[Operation]:
    """Move `ACTIVE` in one operation, even when a session closes and the next opens."""
    was_open = (r for r in revisions if not r.is_new and r.state_before not in TERMINAL_STATES)
    before = next((revision.session.id for revision in was_open), None)
    after = next((revision.session.id for revision in revisions if revision.session.is_open), None)
    if before == after:
        return []
    key, expect = active_key(revisions[0].session.conversation), {"session_id": before}
    return [Put(key, {"session_id": after}, expect) if after else Delete(key, expect)]
