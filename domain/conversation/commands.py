"""What operators, admins and Prosa itself may ask of a session, and what they are told."""

from typing import Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, Field

from domain import errors
from domain.dialogue.progress import Decision
from domain.fields import FieldValue
from domain.messages import MAX_TEXT, Media, MessageId, Sender, Template
from domain.outreach.reference import OutreachReference

# Staff who answer from the business phone.
PHONE = "phone"
# Prosa itself, as when a user's access ends.
SYSTEM = "system"
# Another program, which sends through the same business number.
EXTERNAL = "external"


class Opening(BaseModel, frozen=True):
    """A session that the business opens. The service makes it, since a workflow reads no playbook."""

    sender: Sender
    user: str | None = None
    text: str = Field(default="", max_length=MAX_TEXT)
    # With a template, `text` is what the transcript shows. Outside Meta's window nothing may follow it, so
    # it stands for the topic's first question.
    template: Template | None = None
    template_stands_alone: bool = True
    # The operator who starts the conversation, and owns it.
    owner: str | None = None
    outreach: OutreachReference | None = None
    # The topic's first steps, from `TRIAGE`.
    decision: Decision | None = None


class Command(BaseModel, frozen=True):
    kind: Literal[
        "takeover",
        "reply",
        "note",
        "transfer",
        "reassign",
        "close",
        "force_close",
        "set_crm_ids",
        "refresh",
        "renew",
        "assign",
        "requeue",
        "correct",
        "label",
        "undelivered",
        "retry",
        "open",
    ]
    operator: str = Field(min_length=1, max_length=64)
    # A repeat with the same id returns the first result.
    id: str | None = Field(default=None, max_length=256)
    # None means the conversation's latest.
    session_id: str | None = None
    text: str = Field(default="", max_length=MAX_TEXT)
    media: Media | None = None
    template: Template | None = None
    to: str | None = None
    reason: str | None = None
    crm_ids: dict[str, str] = {}
    team: str | None = None
    # An assignment holds only if the session's owner, and the heir's workload, are still as they were read.
    expected_owner: str | None = None
    workload_version: int | None = None
    fields: dict[str, FieldValue | None] = {}
    labels: list[str] = []
    message: MessageId | None = None
    opening: Opening | None = None

    @property
    def silences_the_bot(self) -> bool:
        return self.kind in ("takeover", "reassign", "force_close")


class Refusal(BaseModel):
    """A `ProsaError`, in a form that can leave a workflow."""

    kind: str
    code: str
    detail: str
    extra: dict[str, Any] = {}

    @classmethod
    def of(cls, error: errors.ProsaError) -> Self:
        return cls(kind=type(error).__name__, code=error.code, detail=error.detail, extra=error.extra)

    def error(self) -> errors.ProsaError:
        kind: type[errors.ProsaError] = getattr(errors, self.kind)
        return kind(self.code, self.detail, **self.extra)


class Outcome(BaseModel):
    refusal: Refusal | None = None
    message: MessageId | None = None


class AuditEntry(BaseModel):
    """Who did what, and when. Replies and notes are in the transcript."""

    operator: str
    action: str
    detail: str | None = None
    at: AwareDatetime
