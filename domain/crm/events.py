"""What the CRM is told: the events of a commit, and what becomes of one that it does not take."""

import codecs
import hashlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from domain.conversation.change import Change, Revision
from domain.conversation.jobs import Event, Publish
from domain.messages import Author, Channel, Message, Sender
from domain.records import Record
from domain.reports.counts import confirms_a_lead
from domain.session import ConversationId, Session
from domain.states import TERMINAL_STATES, SessionState

LONGEST_WAIT = 1800
# These refuse the event itself. Any other status may come from an outage or a wrong setting.
REFUSALS = (400, 410, 413, 422)
MOST_CRM_IDS = 100

_Fact = tuple[str, dict[str, Any]]
_Short = Annotated[str, Field(min_length=1, max_length=200, coerce_numbers_to_str=True)]
_SHOWN = {
    "id",
    "state",
    "owner",
    "team",
    "labels",
    "rating",
    "referral",
    "handoff_reason",
    "close_reason",
    "previous_session_id",
    "next_session_id",
    "crm_ids",
    "created_at",
    "closed_at",
}


def delivery_id(conversation: ConversationId) -> str:
    """The id of the workflow that delivers this conversation's events."""
    return f"events:{conversation}"


def publications(change: Change) -> Iterator[Publish]:
    """The jobs that carry a change's events. It numbers them, on the sessions that the change stores."""
    for revision in change.revisions:
        session, events = revision.session, []
        said = _outbound(change, session.id, session.sender)
        for type, data in (*said, *_updates(revision), *_moves(revision)):
            session.event_count += 1
            id = _event_id(session.id, session.event_count, change.at.isoformat())
            events.append(Event(id=id, type=type, sequence=session.event_count, data=data))
        if events:
            yield Publish(at=change.at, session=_snapshot(session), events=events)
    if change.gate:
        for type, data in _outbound(change, str(change.conversation), change.gate.sender):
            event = Event(id=_event_id(data["message_id"]), type=type, data=data)
            yield Publish(at=change.at, events=[event])


def _moves(revision: Revision) -> Iterator[_Fact]:
    session, state = revision.session, revision.state_before
    # A force-close walks no edge, so the state that the session ends in comes last.
    for target in (*(edge.target for edge in revision.edges), session.state):
        if target is state:
            continue
        yield "session.state_changed", {"from": state, "to": target}
        if state is SessionState.CONFIRM and target is session.state and confirms_a_lead(revision):
            yield "lead.confirmed", {}
        if target is SessionState.HANDOFF_PENDING:
            yield "session.handoff", {"reason": session.handoff_reason}
        elif target is SessionState.HUMAN:
            yield "session.takeover", {"operator": session.owner}
        elif target in TERMINAL_STATES:
            yield "session.closed", {"reason": session.close_reason}
        state = target
    if revision.owner_before and revision.owner_before != session.owner:
        yield "session.transferred", {"from": revision.owner_before, "to": session.owner}


def _updates(revision: Revision) -> Iterator[_Fact]:
    session = revision.session
    for field, before in revision.corrected.items():
        facts = {"field": field, "from": before, "to": session.progress.fields.get(field)}
        yield "session.field_corrected", facts | {"operator": revision.audit and revision.audit.operator}
    if session.rating != revision.rating_before:
        yield "session.rated", {"rating": session.rating}


def _outbound(change: Change, thread: str, to: Sender) -> Iterator[_Fact]:
    """Only what nothing else carries: a gateway that forwards these must never repeat a message."""
    if to.channel is Channel.API and not change.answered:
        for message in change.messages:
            if message.id.thread == thread and message.author in (Author.BOT, Author.OPERATOR):
                yield "message.outbound", _message(message, to)


def _message(message: Message, to: Sender) -> dict[str, Any]:
    return {
        "message_id": str(message.id),
        "to": {"wpp_lid": to.channel_id, "phone": to.phone, "email": to.email},
        **message.model_dump(mode="json", include={"text", "author", "operator", "template"}),
    }


def _snapshot(session: Session) -> dict[str, Any]:
    return session.model_dump(mode="json", include=_SHOWN) | {
        "topic": session.progress.topic,
        "fields": session.progress.fields,
        "contact": session.sender.model_dump(mode="json", exclude={"account", "address"}),
    }


def _event_id(*parts: object) -> str:
    """A session's are made from their time too, since a restored store counts its events again."""
    return f"evt_{hashlib.sha256(repr(parts).encode()).hexdigest()[:32]}"


class Envelope(BaseModel, frozen=True):
    """The body of a request, the same at every attempt."""

    id: str
    type: str
    timestamp: AwareDatetime
    id_context: str
    session_id: str | None
    sequence: int | None
    data: dict[str, Any]


class QueuedEvent(Record):
    """An event that the CRM has yet to take."""

    conversation: ConversationId
    # Events sort by this, in the order of their commits.
    place: str
    event: Envelope
    queued_at: AwareDatetime
    status: Literal["retrying", "failed"] = "retrying"
    attempts: int = 0
    attempted_at: AwareDatetime | None = None
    error: str | None = None
    # The CRM refused this very event, so only an admin sends it again.
    refused: bool = False

    @property
    def customer(self) -> str | None:
        """Who it is about, for a list."""
        contact = (self.event.data["session"] or {}).get("contact") or self.event.data["to"]
        names = [contact.get("name"), contact["phone"] or contact["email"] or contact.get("channel_id")]
        return " · ".join(filter(None, names)) or None

    def missed(self, error: str, at: datetime, patience: timedelta, refused: bool = False) -> "QueuedEvent":
        is_over = refused or self.status == "failed" or at >= self.queued_at + patience
        status = "failed" if is_over else "retrying"
        facts = {"status": status, "attempts": self.attempts + 1, "attempted_at": at, "error": error}
        return self.model_copy(update=facts | {"refused": refused})

    def queued_again(self, at: datetime) -> "QueuedEvent":
        return self.model_copy(update={"status": "retrying", "queued_at": at})

    def wait(self, now: datetime) -> float:
        """Half as long as it has been waiting, so that attempts brought on by new events put nothing off."""
        return min(max((now - self.queued_at).total_seconds() / 2, 1), LONGEST_WAIT)


def queued_events(conversation: ConversationId, job: Publish, now: datetime) -> Iterator[QueuedEvent]:
    for position, event in enumerate(job.events):
        envelope = Envelope(
            **event.model_dump(exclude={"data"}),
            timestamp=job.at,
            id_context=conversation.context,
            session_id=job.session["id"] if job.session else None,
            data=event.data | {"session": job.session},
        )
        place = f"{job.id}-{position:02}"
        yield QueuedEvent(conversation=conversation, place=place, event=envelope, queued_at=now)


class _Receipt(BaseModel):
    crm_ids: dict[_Short, _Short] | None = Field(max_length=20)


def answered_ids(body: bytes) -> dict[str, str] | None:
    """The ids in the CRM's answer. None if it names `crm_ids` and they cannot be read."""
    try:
        return _Receipt.model_validate_json(body.removeprefix(codecs.BOM_UTF8)).crm_ids or {}
    except ValidationError:
        return None if b'"crm_ids"' in body else {}
