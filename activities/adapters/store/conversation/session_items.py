"""The items that hold a session, and their keys in the table and its indexes."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import TypeAdapter

from activities.adapters.store.contacts import conversation_key
from activities.adapters.table.port import (
    ABSENT,
    Delete,
    Index,
    Key,
    Operation,
    Put,
)
from domain.conversation.change import Revision
from domain.reports.counts import confirms_a_lead
from domain.session import ConversationId, Session, Transition
from domain.states import AGENTS, TERMINAL_STATES
from domain.team.filters import facets_of
from domain.team.search import NAME

Stage = Literal["bot", "waiting", "human", "closed"]

NAME_INDEXES: tuple[Index, ...] = ("GSI2", "GSI3")
MAX_TRANSITIONS_IN_ITEM = 30
TRANSITIONS = TypeAdapter(list[Transition])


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


def writes_of(revision: Revision) -> list[Operation]:
    session = revision.session
    created_at = stamp(session.created_at)
    writes: list[Operation] = []
    expect = {
        "version": session.version,
        "state": revision.state_before.value,
        "owner": revision.owner_before,
        "erased": None,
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
        writes.append(Put(key, {"data": TRANSITIONS.dump_json(session.transitions).decode()}))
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


def index_terms(session: Session, terms: Sequence[str]) -> Iterator[Operation]:
    """Among sessions with the same term the newest comes first, since a search reads only so many."""
    age = f"{10**10 - int(session.created_at.timestamp()):010}"
    for term in terms:
        if not term.startswith(NAME):
            yield Put(
                session_key(session.id, f"TERM#{term}"),
                {"GSI3PK": f"TERM#{term[:2]}", "GSI3SK": f"{term}\t{age}"},
            )
            continue
        # An item may be in two indexes, so one serves two words.
        name = term.removeprefix(NAME)
        words = name.split()
        for start in range(0, len(words), len(NAME_INDEXES)):
            keys: dict[str, str] = {}
            for index, word in zip(NAME_INDEXES, words[start:], strict=False):
                keys |= {f"{index}PK": f"NAME#{word[:2]}", f"{index}SK": f"{word}\t{age}"}
            yield Put(session_key(session.id, f"NAME#{name}#{start}"), keys)


def _facets(revision: Revision) -> Iterator[Operation]:
    """A turn that changes neither a facet nor the stage writes none."""
    session, before = revision.session, revision.session.facets
    session.facets = facets_of(session)
    has_moved = session.state is not revision.state_before and session.state not in AGENTS
    yield from (put_facet(session, each) for each in session.facets if has_moved or each not in before)
    yield from (
        Delete(session_key(session.id, f"FACET#{each}")) for each in before if each not in session.facets
    )


def put_facet(session: Session, facet: str) -> Operation:
    stage, since = stage_of(session)
    by_age = {"GSI2PK": f"FACET#{facet}", "GSI2SK": stamp(session.created_at)}
    by_stage = {"GSI3PK": f"FACET#{session.conversation.context}#{stage}#{facet}", "GSI3SK": stamp(since)}
    return Put(session_key(session.id, f"FACET#{facet}"), by_age | by_stage)


def has_facet(session: Session, facet: str | None) -> bool:
    return facet is None or facet in facets_of(session)


def move_active(revisions: Sequence[Revision]) -> list[Operation]:
    """Move `ACTIVE` in one operation, even when a session closes and the next opens."""
    was_open = (r for r in revisions if not r.is_new and r.state_before not in TERMINAL_STATES)
    before = next((revision.session.id for revision in was_open), None)
    after = next((revision.session.id for revision in revisions if revision.session.is_open), None)
    if before == after:
        return []
    key, expect = active_key(revisions[0].session.conversation), {"session_id": before}
    return [Put(key, {"session_id": after}, expect) if after else Delete(key, expect)]
