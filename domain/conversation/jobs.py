"""The outbox's entries: all that must follow a commit, and is stored with it."""

from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field

from domain.messages import Inbound, Media, MessageId, Sender
from domain.outreach.reference import OutreachReference
from domain.records import Record
from domain.steps.calls import Call
from domain.steps.reminders import Reminder

NotifyAbout = Literal["handoff", "unanswered", "given", "taken", "failed"]


class _Job(Record):
    # Given by the commit; it sorts in the order of commits.
    id: str = ""
    at: AwareDatetime
    # How many times it has been tried, and how many of those hit a bug.
    attempts: int = 0
    bugs: int = 0


class Send(_Job):
    kind: Literal["send"] = "send"
    message: MessageId
    to: Sender
    outreach: OutreachReference | None = None


class CopyMedia(_Job):
    kind: Literal["copy_media"] = "copy_media"
    message: MessageId
    media: Media
    sender: Sender


class Amend(_Job):
    kind: Literal["amend"] = "amend"
    # The key of the message that was edited or deleted.
    original: str
    # None for a deletion.
    text: str | None
    # The provider told of an edit, but not what the message now says.
    is_unreadable: bool = False
    # The `edit` or `revoke` itself, to correct the form with if it overtook its original.
    inbound: Inbound | None = None


class Notify(_Job):
    kind: Literal["notify"] = "notify"
    session_id: str
    about: NotifyAbout
    count: int = 1
    # Whom it is for, if not the owner or the team.
    operator: str | None = None


class PairingMail(_Job):
    kind: Literal["pairing_mail"] = "pairing_mail"
    about: Literal["code", "replaced"]
    user: str
    sender: Sender
    # The code is derived from this and the secret key, so a retry mails the same one.
    nonce: str = ""


class MakeCall(_Job):
    """It is finished by the commit that handles its result, so the result cannot be lost."""

    kind: Literal["call"] = "call"
    session_id: str
    # The idempotency key.
    key: str
    call: Call
    # Its line in the transcript.
    message: MessageId
    # The WhatsApp message beside which to show "typing".
    cue: Inbound | None = None


class Remind(_Job):
    kind: Literal["remind"] = "remind"
    session_id: str
    sender: Sender
    user: str | None = None
    reminders: list[Reminder]


class Event(BaseModel):
    id: str
    type: str
    # Its place among its session's events, from 1.
    sequence: int | None = None
    data: dict[str, Any]


class Publish(_Job):
    kind: Literal["publish"] = "publish"
    # The session as the commit left it, once for all its events. None at the gate.
    session: dict[str, Any] | None = None
    events: list[Event]


Job = Annotated[
    Send | CopyMedia | Amend | Notify | PairingMail | Publish | MakeCall | Remind, Field(discriminator="kind")
]


def lane_of(job: Job) -> str:
    """Jobs in one lane run in order. An amendment or a call may wait long, so it has a lane to itself."""
    return job.id if job.kind in ("amend", "call") else job.kind


def session_of(job: Job) -> str | None:
    if isinstance(job, Send | CopyMedia):
        return job.message.thread
    if isinstance(job, Publish):
        return job.session["id"] if job.session else None
    return job.session_id if isinstance(job, Notify | MakeCall | Remind) else None
