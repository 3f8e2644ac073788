"""Reading sessions, and acting on them."""

from typing import Annotated, Self

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field, model_validator

from activities.services.team.actions import OperatorActions
from activities.services.team.sessions import SessionReader
from domain.conversation.commands import AuditEntry
from domain.session import Session
from domain.states import SessionState
from domain.team.operators import Operator
from starters.http.auth import Admin, Person, Reader
from starters.http.conversation.talking import MAX_MESSAGE, Optional
from starters.http.conversation.views import MessageView, SessionView
from starters.http.injection import Uses
from starters.http.paging import Cursor, Limit, Page

router = APIRouter(prefix="/api", tags=["Team"])

Short = Annotated[str, Field(min_length=1, max_length=200)]


async def _visible(id: str, caller: Reader, sessions: Uses[SessionReader]) -> Session:
    return await sessions.get(caller, id)


Visible = Annotated[Session, Depends(_visible)]


class Reply(BaseModel):
    text: str = Field(default="", max_length=MAX_MESSAGE)
    template: Optional = None
    params: (
        dict[str, Annotated[str, Field(max_length=1024)]] | list[Annotated[str, Field(max_length=1024)]]
    ) = []
    message_id: Optional = Field(default=None, description="A repeat returns the first message again")

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if bool(self.text.strip()) == bool(self.template):
            raise ValueError("give either text or template")
        return self


class Note(BaseModel):
    text: str = Field(min_length=1, max_length=MAX_MESSAGE)
    message_id: Optional = None


class Transfer(BaseModel):
    to: Short


class Closing(BaseModel):
    reason: Optional = None


async def _fresh(sessions: SessionReader, caller: Operator, session: Session) -> SessionView:
    return await SessionView.of(sessions, await sessions.get(caller, session.id))


@router.get("/sessions")
async def list_sessions(
    caller: Reader,
    sessions: Uses[SessionReader],
    state: SessionState | None = None,
    cursor: Cursor = None,
    limit: Limit = 100,
) -> Page[SessionView]:
    """Oldest first. A page may hold fewer than `limit`, or none, and still have a `next`."""
    visible, next = await sessions.page(caller, state, cursor=cursor, limit=limit)
    return Page(items=[await SessionView.of(sessions, session) for session in visible], next=next)


@router.get("/sessions/{id}")
async def get_session(session: Visible, sessions: Uses[SessionReader]) -> SessionView:
    return await SessionView.of(sessions, session)


@router.get("/sessions/{id}/messages")
async def list_messages(
    session: Visible, sessions: Uses[SessionReader], cursor: Cursor = None, limit: Limit = 100
) -> Page[MessageView]:
    """Oldest first."""
    messages, next = await sessions.messages(session, cursor=cursor, limit=limit)
    return Page(items=[MessageView.of(message) for message in messages], next=next)


@router.get("/sessions/{id}/audit")
async def audit_trail(session: Visible, sessions: Uses[SessionReader]) -> Page[AuditEntry]:
    """Who took, transferred and closed the session, and when."""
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


@router.post("/sessions/{id}/notes", status_code=201)
async def add_note(
    body: Note, operator: Person, session: Visible, actions: Uses[OperatorActions]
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
    await actions.transfer(operator, session, body.to)
    return await _fresh(sessions, operator, session)


@router.post("/sessions/{id}/close")
async def close(
    operator: Person,
    session: Visible,
    actions: Uses[OperatorActions],
    sessions: Uses[SessionReader],
    body: Closing | None = None,
) -> SessionView:
    """The customer's next message opens a new session, with the bot."""
    await actions.close(operator, session, body.reason if body else None)
    return await _fresh(sessions, operator, session)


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
    await actions.transfer(admin, session, body.to, force=True)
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
