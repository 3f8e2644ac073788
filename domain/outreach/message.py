"""A message that the business sends first, from when it is asked for until its fate is known."""

from enum import StrEnum
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from domain.fields import FieldValue
from domain.messages import Sender
from domain.outreach.reference import OutreachReference
from domain.records import Record
from domain.steps.reminders import Carried

Source = Literal["api", "sheet", "reminder"]


class OutreachStatus(StrEnum):
    SCHEDULED = "scheduled"
    SENT = "sent"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    OPTED_OUT = "opted_out"
    FAILED = "failed"


class OutreachWording(Record):
    """With both a text and a template, the template goes only where Meta takes no text."""

    text: str | None = None
    template: str | None = None
    params: dict[str, str] = {}
    topic: str | None = None
    fields: dict[str, FieldValue] = {}
    carried: Carried | None = None


class Outreach(OutreachWording):
    id: str
    context: str
    # Empty until it is stored: only that makes a contact of a number that never wrote.
    contact: str = ""
    to: Sender
    # The directory user's id, in a private context.
    user: str | None = None
    source: Source = "api"
    message_id: str | None = None
    # A later one to the same contact, with the same topic and key, takes its place.
    key: str | None = None
    created_at: AwareDatetime
    send_at: AwareDatetime
    expires_at: AwareDatetime

    status: OutreachStatus = OutreachStatus.SCHEDULED
    session_id: str | None = None
    error: str | None = None

    @property
    def reference(self) -> OutreachReference:
        return OutreachReference(
            id=self.id, contact=self.contact, context=self.context, expires_at=self.expires_at
        )

    @property
    def line(self) -> str:
        """What sends are paced by: a business number, or a context's channel that has none."""
        channel = self.to.channel
        return f"{channel}:{self.to.account if channel.is_provider else self.context}"

    @property
    def keeps_quiet_hours(self) -> bool:
        """A program that names the moment, such as that of a delivery at the door, means it."""
        return self.source != "api"


class Acceptance(BaseModel):
    """The first answer, which a repeated `message_id` is given again."""

    id: str
    status: OutreachStatus


class Dispatched(BaseModel):
    """What a line's workflow waits for after one look at its queue."""

    # Seconds in which nothing more may go, whatever falls due.
    pause: float = 0
    # None if the queue is empty.
    next_at: AwareDatetime | None = None


class OptOut(BaseModel):
    at: AwareDatetime
    by: Literal["customer", "admin"]
