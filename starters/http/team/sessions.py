"""Reading sessions, and acting on them."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from pydantic import Field

from activities.services.team.actions import OperatorActions
from activities.services.team.sessions import SessionReader
from domain.conversation.commands import AuditEntry
from domain.session import Session
from domain.states import SessionState
from domain.team.filters import SessionFilter
from domain.team.operators import Operator
from starters.http.auth import Admin, Person, Reader
from starters.http.conversation.views import MessageView, SessionView
from starters.http.injection import Uses
from starters.http.paging import Cursor, Limit, Page, SealedCursors
from starters.http.team.bodies import (
    Closing,
    Given,
    Labelling,
    NoteBody,
    OwnersClosing,
    Reply,
    Short,
    Transfer,
)

router = APIRouter(prefix="/api", tags=["Team"])

Filter = Annotated[str | None, Query(pattern=r"\S", max_length=200)]


async def _visible(id: str, caller: Reader, sessions: Uses[SessionReader]) -> Session:
    return await sessions.get(caller, id)


Visible = Annotated[Session, Depends(_visible)]


async def _fresh(sessions: SessionReader, caller: Operator, session: Session) -> SessionView:
    return await SessionView.of(sessions, await sessions.get(caller, session.id))


async def _wanted(
    state: SessionState | None = None,
    id_context: Filter = None,
    topic: Filter = None,
    team: Filter = None,
    owner: Filter = None,
    label: Filter = None,
    unconfirmed: Annotated[bool, Query(description="Only forms that were left at the summary")] = False,
) -> SessionFilter:
    return SessionFilter(id_context, team, topic, owner, label, unconfirmed, state)


@router.get("/sessions")
async def list_sessions(
    caller: Reader,
    wanted: Annotated[SessionFilter, Depends(_wanted)],
    sessions: Uses[SessionReader],
    cursors: Uses[SealedCursors],
    cursor: Cursor = None,
    limit: Limit = 100,
) -> Page[SessionView]:
    """Oldest first. A page may hold fewer than `limit`, or none, and still have a `next`."""
    visible, next = await sessions.page(caller, wanted, limit, cursors.open(cursor))
    return Page(
        items=[await SessionView.of(sessions, session) for session in visible], next=cursors.seal(next)
    )


@router.get("/labels")
async def list_labels(caller: Reader, sessions: Uses[SessionReader], id_context: Filter = None) -> Page[str]:
    """Those that were given in the last 180 days."""
    return Page(items=await sessions.labels(caller, id_context))


@router.get("/sessions/{id}")
async def get_session(session: Visible, sessions: Uses[SessionReader]) -> SessionView:
    return await SessionView.of(sessions, session)


@router.get("/sessions/{id}/messages")
async def list_messages(
    caller: Reader, session: Visible, sessions: Uses[SessionReader], cursor: Cursor = None, limit: Limit = 100
) -> Page[MessageView]:
    """Oldest first. What the bot drew from a context that the caller may not see is `withheld`."""
    messages, next = await sessions.messages(caller, session, cursor=cursor, limit=limit)
    return Page(items=[MessageView.of(message) for message in messages], next=next)


@router.get("/sessions/{id}/audit")
async def audit_trail(session: Visible, sessions: Uses[SessionReader]) -> Page[AuditEntry]:
    """Who took, transferred, corrected and closed the session, and when."""
    return Page(items=await sessions.audit_trail(session))


@router.post("/sessions/{id}/takeover")
async def take_over(
    operator: Person, session: Visible, actions: Uses[OperatorActions], sessions: Uses[SessionReader]
) -> SessionView:
    """Of operators who race, one wins. The others get a 409 that names the `owner`."""
    await actions.take_over(operator, session)
    return await _fresh(sessions, operator, session)


@router.post("/sessions/{id}/messages", status_code=201)
async def reply(
    body: Reply, operator: Person, session: Visible, actions: Uses[OperatorActions]
) -> MessageView:
    """Only the owner may. Outside Meta's 24 hours, text gets a 409 that lists the `templates`."""
    return MessageView.of(await actions.reply(operator, session, **dict(body)))


@router.post("/sessions/{id}/messages/{message_id}/retry")
async def retry(
    message_id: str,
    operator: Person,
    session: Visible,
    actions: Uses[OperatorActions],
    sessions: Uses[SessionReader],
) -> MessageView:
    """Send again a reply that WhatsApp failed. Only the owner may."""
    message = await sessions.message(operator, session, message_id)
    return MessageView.of(await actions.retry(operator, session, message))


@router.post("/sessions/{id}/notes", status_code=201)
async def add_note(
    body: NoteBody, operator: Person, session: Visible, actions: Uses[OperatorActions]
) -> MessageView:
    """A note that the customer never sees."""
    return MessageView.of(await actions.note(operator, session, body.text, body.message_id))


@router.post("/sessions/{id}/transfer")
async def transfer(
    body: Transfer,
    operator: Person,
    session: Visible,
    actions: Uses[OperatorActions],
    sessions: Uses[SessionReader],
) -> SessionView:
    """With a `team`, this session closes, and its `next_session_id` waits in that queue with the answers."""
    await actions.transfer(operator, session, body.to, body.team)
    return await _fresh(sessions, operator, session)


@router.post("/sessions/{id}/close")
async def close(
    operator: Person,
    session: Visible,
    actions: Uses[OperatorActions],
    sessions: Uses[SessionReader],
    body: OwnersClosing | None = None,
) -> SessionView:
    """With a `topic`, the bot goes on at once in `next_session_id`; else at the customer's next message."""
    if body and body.topic:
        await actions.hand_back(operator, session, body.topic, body.fields, body.reason)
    else:
        await actions.close(operator, session, body.reason if body else None)
    return await _fresh(sessions, operator, session)


@router.patch("/sessions/{id}/fields")
async def correct_fields(
    fields: Annotated[dict[Short, Given | None], Field(min_length=1, max_length=100)],
    caller: Reader,
    session: Visible,
    actions: Uses[OperatorActions],
    sessions: Uses[SessionReader],
) -> SessionView:
    """Correct answers, which are checked as the customer's would be. Null withdraws one."""
    await actions.correct(caller, session, fields)
    return await _fresh(sessions, caller, session)


@router.put("/sessions/{id}/labels")
async def set_labels(
    body: Labelling,
    caller: Reader,
    session: Visible,
    actions: Uses[OperatorActions],
    sessions: Uses[SessionReader],
) -> SessionView:
    """They are kept in lower case."""
    await actions.label(caller, session, body.labels)
    return await _fresh(sessions, caller, session)


@router.patch("/sessions/{id}/crm_ids")
async def set_crm_ids(
    ids: Annotated[dict[Short, Short], Field(max_length=20)],
    admin: Admin,
    session: Visible,
    actions: Uses[OperatorActions],
    sessions: Uses[SessionReader],
) -> SessionView:
    """Add to, or overwrite, the session's `crm_ids`. It works on closed sessions too."""
    await actions.set_crm_ids(admin, session, ids)
    return await _fresh(sessions, admin, session)


@router.post("/admin/sessions/{id}/reassign")
async def reassign(
    body: Transfer,
    admin: Admin,
    session: Visible,
    actions: Uses[OperatorActions],
    sessions: Uses[SessionReader],
) -> SessionView:
    await actions.transfer(admin, session, body.to, body.team, force=True)
    return await _fresh(sessions, admin, session)


@router.post("/admin/sessions/{id}/force_close")
async def force_close(
    admin: Admin,
    session: Visible,
    actions: Uses[OperatorActions],
    sessions: Uses[SessionReader],
    body: Closing | None = None,
) -> SessionView:
    """Close from any open state. The `reason` goes into the audit trail."""
    await actions.force_close(admin, session, (body and body.reason) or "")
    return await _fresh(sessions, admin, session)
