"""Sessions, and the indexes that list them."""

import asyncio
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import TypeAdapter

from activities.adapters.store.contacts import conversation_key
from activities.adapters.table.port import ABSENT, Check, Delete, Item, Key, Operation, Put, Table, query_all
from domain.conversation.change import Revision
from domain.conversation.commands import AuditEntry
from domain.reports.counts import confirms_a_lead
from domain.session import ConversationId, Session, Transition
from domain.states import AGENTS, TERMINAL_STATES, SessionState
from domain.team.filters import facets_of

Stage = Literal["bot", "waiting", "human", "closed"]
Listing = tuple[list[Session], str | None]

MAX_TRANSITIONS_IN_ITEM = 30
_TRANSITIONS = TypeAdapter(list[Transition])


def stamp(at: datetime) -> str:
    """A time that sorts as text."""
    return at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def session_key(id: str, part: str = "SESSION") -> Key:
    """A session's partition also holds its transcript, its audit trail, its search terms and its facets."""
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


def owned_key(operator: str, session_id: str = "") -> Key:
    """An index may lag, so each of an operator's open sessions has an item to be counted by."""
    return Key(f"OWNED#{operator}", f"SESSION#{session_id}")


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

    def index_anew(self, session: Session, terms: Sequence[str]) -> list[Operation]:
        """For a session stored before it had facets. They fail if it has since changed or gone."""
        unchanged = Check(session_key(session.id), {"version": session.version})
        facets = (_put_facet(session, facet) for facet in facets_of(session) if facet not in session.facets)
        writes = [*self.index_terms(session, terms), *facets]
        return [unchanged, *writes] if writes else []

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

    async def at_stage(self, context: str, stage: Stage, facet: str | None = None, **paging: Any) -> Listing:
        """By the time that they reached the stage, which `between` may bound with two `stamp`s."""
        if facet:
            sessions, cursor = await self._list(f"FACET#{context}#{stage}#{facet}", index="GSI3", **paging)
        else:
            sessions, cursor = await self._list(f"SHELF#{context}#{stage}", index="GSI2", **paging)
        return [each for each in sessions if stage_of(each)[0] == stage and _has(each, facet)], cursor

    async def with_facet(self, facet: str, **paging: Any) -> Listing:
        """Of every context, by the time that they began."""
        sessions, cursor = await self._list(f"FACET#{facet}", index="GSI2", **paging)
        return [session for session in sessions if _has(session, facet)], cursor

    async def owned_by(self, operator: str, limit: int) -> list[Session]:
        """None is missing that was gained before this call. The index has those that format 1 stored."""
        counted, indexed = await asyncio.gather(
            self._table.query(owned_key(operator).pk, limit=limit),
            self._table.query(f"OWNER#{operator}", index="GSI3", limit=limit),
        )
        sessions = await self._named_by([*counted.items, *indexed.items])
        return [session for session in sessions if session.is_open and session.owner == operator]

    async def open_in(self, conversations: Sequence[ConversationId]) -> list[Session]:
        active = await self._table.get_many(list(map(active_key, conversations)))
        return await self._get_many([item["session_id"] for item in active.values()])

    async def beside(self, session: Session, *, later: bool, limit: int) -> list[Session]:
        """The conversation's sessions before or after this one, the nearest first."""
        partition, links = conversation_key(session.conversation, "SESSION#")
        own = link_key(session).sk
        between = (f"{own}~", f"{links}~") if later else (links, own.rpartition("#")[0])
        return (await self._list(partition, between=between, descending=not later, limit=limit))[0]

    async def in_context(self, context: str, **paging: Any) -> Listing:
        return await self._list(f"SESSIONS#{context}", index="GSI2", **paging)

    async def leads(self, context: str, **paging: Any) -> Listing:
        """Those whose customer accepted the summary, by the time that they did."""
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
        return await self._named_by(page.items), page.next

    async def _named_by(self, items: Sequence[Item]) -> list[Session]:
        # A link ends in its session's id; any other item is in its session's partition.
        places = (item["PK" if item["PK"].startswith("SESSION#") else "SK"] for item in items)
        return await self._get_many([place.rpartition("#")[2] for place in places])

    async def _get_many(self, ids: Sequence[str]) -> list[Session]:
        keys = list(dict.fromkeys(map(session_key, ids)))
        items = await self._table.get_many(keys)
        return [Session.model_validate_json(items[key]["data"]) for key in keys if key in items]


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
        lead = {"GSI2PK": f"LEADS#{session.conversation.context}", "GSI2SK": stamp(session.updated_at)}
        writes.append(Put(session_key(session.id, "LEAD"), lead))
    if len(session.transitions) > MAX_TRANSITIONS_IN_ITEM:
        key = session_key(session.id, f"EDGES#{session.version:09}")
        writes.append(Put(key, {"data": _TRANSITIONS.dump_json(session.transitions).decode()}))
        session.transitions, session.transitions_kept_apart = [], True
    writes += _facets(revision)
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


def _facets(revision: Revision) -> Iterator[Operation]:
    """A turn that changes neither a facet nor the stage writes none."""
    session, before = revision.session, revision.session.facets
    session.facets = facets_of(session)
    has_moved = session.state is not revision.state_before and session.state not in AGENTS
    yield from (_put_facet(session, each) for each in session.facets if has_moved or each not in before)
    yield from (
        Delete(session_key(session.id, f"FACET#{each}")) for each in before if each not in session.facets
    )


def _put_facet(session: Session, facet: str) -> Operation:
    stage, since = stage_of(session)
    by_age = {"GSI2PK": f"FACET#{facet}", "GSI2SK": stamp(session.created_at)}
    by_stage = {"GSI3PK": f"FACET#{session.conversation.context}#{stage}#{facet}", "GSI3SK": stamp(since)}
    return Put(session_key(session.id, f"FACET#{facet}"), by_age | by_stage)


def _has(session: Session, facet: str | None) -> bool:
    return facet is None or facet in facets_of(session)


def _active(revisions: Sequence[Revision]) -> list[Operation]:
    """Move `ACTIVE` in one operation, even when a session closes and the next opens."""
    was_open = (r for r in revisions if not r.is_new and r.state_before not in TERMINAL_STATES)
    before = next((revision.session.id for revision in was_open), None)
    after = next((revision.session.id for revision in revisions if revision.session.is_open), None)
    if before == after:
        return []
    key, expect = active_key(revisions[0].session.conversation), {"session_id": before}
    return [Put(key, {"session_id": after}, expect) if after else Delete(key, expect)]
