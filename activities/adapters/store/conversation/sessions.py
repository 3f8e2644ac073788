"""Sessions, and the indexes that list them."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from activities.adapters.store.contacts import conversation_key
from activities.adapters.store.conversation.session_items import (
    NAME_INDEXES,
    TRANSITIONS,
    Stage,
    active_key,
    has_facet,
    index_terms,
    link_key,
    move_active,
    owned_key,
    put_facet,
    session_key,
    stage_of,
    writes_of,
)
from activities.adapters.table.port import (
    Check,
    ConditionFailed,
    Index,
    Item,
    Operation,
    Table,
    Update,
    query_all,
)
from domain.conversation.change import Revision
from domain.conversation.commands import AuditEntry
from domain.session import ConversationId, Session, Transition
from domain.states import SessionState
from domain.team.filters import facets_of

Listing = tuple[list[Session], str | None]

Cursors = dict[Index, str | None]


class Sessions:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def get(self, id: str) -> Session | None:
        item = await self._table.get(session_key(id))
        return Session.model_validate_json(item["data"]) if item else None

    async def get_many(self, ids: Sequence[str]) -> list[Session]:
        keys = list(dict.fromkeys(map(session_key, ids)))
        items = await self._table.get_many(keys)
        return [Session.model_validate_json(items[key]["data"]) for key in keys if key in items]

    async def transition_state(self, revisions: Sequence[Revision], along: Sequence[Operation] = ()) -> None:
        """Store the sessions, with `along`, if each still has the state, owner and version it was read with.

        Raises `ConditionFailed` otherwise. Whether a move is legal is the domain's business.
        """
        writes = [operation for revision in revisions for operation in writes_of(revision)]
        await self._table.transact([*writes, *move_active(revisions), *along])

    async def mark_erased(self, id: str) -> None:
        """No commit changes the session after this."""
        with suppress(ConditionFailed):
            await self._table.transact([Update(session_key(id), {"erased": True}, expect={"SK": "SESSION"})])

    def index_anew(self, session: Session, terms: Sequence[str]) -> list[Operation]:
        """For a session stored before it had facets. They fail if it has since changed or gone."""
        unchanged = Check(session_key(session.id), {"version": session.version, "erased": None})
        facets = (put_facet(session, facet) for facet in facets_of(session) if facet not in session.facets)
        writes = [*index_terms(session, terms), *facets]
        return [unchanged, *writes] if writes else []

    async def transitions(self, session: Session) -> list[Transition]:
        """Every edge that the session has walked."""
        items = await self._parts(session.id, "EDGES#") if session.transitions_kept_apart else []
        return [edge for data in items for edge in TRANSITIONS.validate_json(data)] + session.transitions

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
        return [each for each in sessions if stage_of(each)[0] == stage and has_facet(each, facet)], cursor

    async def with_facet(self, facet: str, **paging: Any) -> Listing:
        """Of every context, by the time that they began."""
        sessions, cursor = await self._list(f"FACET#{facet}", index="GSI2", **paging)
        return [session for session in sessions if has_facet(session, facet)], cursor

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
        return await self.get_many([item["session_id"] for item in active.values()])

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

    async def named(
        self, word: str, cursors: Cursors | None, limit: int
    ) -> tuple[list[tuple[str, str]], Cursors]:
        """Session ids, each with a name that has a word starting so. After the last page, no cursors."""
        asked = dict.fromkeys(NAME_INDEXES) if cursors is None else cursors
        pages = await asyncio.gather(
            *(
                self._table.query(f"NAME#{word[:2]}", index=index, prefix=word, limit=limit, cursor=cursor)
                for index, cursor in asked.items()
            )
        )
        found = [
            (item["PK"].rpartition("#")[2], item["SK"].split("#")[1]) for page in pages for item in page.items
        ]
        return found, {index: page.next for index, page in zip(asked, pages, strict=True) if page.next}

    async def _parts(self, id: str, prefix: str) -> list[str]:
        return [item["data"] for item in await query_all(self._table, session_key(id).pk, prefix=prefix)]

    async def _list(self, partition: str, **options: Any) -> Listing:
        """An index may lag, so callers check what they get against what they asked for."""
        page = await self._table.query(partition, **options)
        return await self._named_by(page.items), page.next

    async def _named_by(self, items: Sequence[Item]) -> list[Session]:
        # A link ends in its session's id; any other item is in its session's partition.
        places = (item["PK" if item["PK"].startswith("SESSION#") else "SK"] for item in items)
        return await self.get_many([place.rpartition("#")[2] for place in places])
