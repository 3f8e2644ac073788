"""Sessions and messages as the API shows them."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field, JsonValue

from activities.services.team.sessions import SessionReader
from domain.dialogue.progress import FieldValue
from domain.messages import Author, CallRecord, Channel, Delivery, MediaKind, Message, Referral
from domain.session import Session, Usage
from domain.states import AgentName, HandoffReason, SessionState


class ContactView(BaseModel):
    channel: Channel
    phone: str | None
    channel_id: str | None
    email: str | None
    name: str | None


class TransitionView(BaseModel):
    source: SessionState = Field(serialization_alias="from")
    target: SessionState = Field(serialization_alias="to")
    at: datetime


class SessionView(BaseModel):
    id: str
    id_context: str
    workflow_id: str
    state: SessionState
    agent: AgentName | None
    topic: str | None
    fields: dict[str, FieldValue]
    results: dict[str, JsonValue]
    owner: str | None
    team: str | None
    labels: list[str]
    handoff_reason: HandoffReason | None
    close_reason: str | None
    notifications: int
    previous_session_id: str | None
    next_session_id: str | None
    crm_ids: dict[str, str]
    rating: int | None
    referral: Referral | None
    contact: ContactView
    transitions: list[TransitionView]
    usage: Usage
    window_closes_at: datetime | None
    created_at: datetime
    updated_at: datetime
    handoff_at: datetime | None
    closed_at: datetime | None

    @classmethod
    async def of(cls, sessions: SessionReader, session: Session) -> Self:
        return cls.model_validate(
            vars(session)
            | {
                "id_context": session.conversation.context,
                "workflow_id": str(session.conversation),
                "topic": session.progress.topic,
                "fields": session.progress.fields,
                "results": session.progress.results,
                "contact": vars(session.sender),
                "transitions": [vars(edge) for edge in await sessions.transitions(session)],
                "window_closes_at": session.window_closes_at,
            }
        )


class MediaView(BaseModel):
    kind: MediaKind
    mime_type: str
    filename: str | None


class QuoteView(BaseModel):
    id: str | None = Field(description="The quoted message, if Prosa has it")
    text: str


class MessageView(BaseModel):
    id: str
    author: Author
    operator: str | None
    text: str
    at: datetime
    sent_at: datetime | None = Field(description="WhatsApp's own time for a message that came through it")
    reply_to: QuoteView | None
    referral: Referral | None
    delivery: Delivery | None
    error: str | None
    choices: list[str]
    media: MediaView | None
    call: CallRecord | None
    placeholder: str | None
    edited_at: datetime | None
    automatic: bool = Field(description="The customer's auto-responder wrote it")
    edited_from: str | None
    deleted: bool

    @classmethod
    def of(cls, message: Message) -> Self:
        shown: dict[str, object] = {"id": str(message.id), "media": message.media and vars(message.media)}
        if quote := message.reply_to:
            shown["reply_to"] = QuoteView(id=str(quote.message) if quote.message else None, text=quote.text)
        return cls.model_validate(vars(message) | shown)
