"""Messages: as they arrive, as the transcript keeps them, and as a caller gets the answer."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, Field

from domain.records import Record
from domain.states import SessionState

# WhatsApp's own ceiling. At four bytes a character it still fits a DynamoDB item.
MAX_TEXT = 65_536
# A provider's clock is not ours, and it counts whole seconds.
CLOCK_SKEW = timedelta(seconds=10)


class Channel(StrEnum):
    API = "api"
    CHAT = "chat"
    META = "meta"
    EVOLUTION = "evolution"

    @property
    def is_provider(self) -> bool:
        """Whether Prosa itself sends to WhatsApp here. Elsewhere a caller waits for the answer."""
        return self in (Channel.META, Channel.EVOLUTION)


class Origin(StrEnum):
    WHATSAPP = "whatsapp"
    WEB_EMAIL = "web_email"
    WEB_PHONE = "web_phone"


class Sender(Record, frozen=True):
    """Who wrote, as far as one payload tells, and how to write back."""

    channel: Channel = Channel.API
    # The business number: Meta's phone_number_id, or Evolution's instance.
    account: str | None = None
    # Where a WhatsApp reply goes, exactly as received: digits, a JID or a BSUID.
    address: str | None = None
    # A LID, a BSUID or a visitor id. Opaque.
    channel_id: str | None = None
    # Canonical E.164.
    phone: str | None = None
    # Set only when a token holder vouches for a signed-in user, so never beside a phone or a channel id.
    email: str | None = None
    name: str | None = None

    @property
    def origin(self) -> Origin:
        if self.channel.is_provider or (self.channel is Channel.API and self.channel_id):
            return Origin.WHATSAPP
        return Origin.WEB_EMAIL if self.email else Origin.WEB_PHONE

    def then(self, later: Self) -> Self:
        """The later payload's facts, keeping those that it lacks."""
        return self.model_copy(update=later.model_dump(exclude_none=True))


MediaKind = Literal["image", "video", "audio", "document", "sticker"]


class Media(Record, frozen=True):
    kind: MediaKind
    mime_type: str = "application/octet-stream"
    filename: str | None = None
    # What the provider needs to hand the bytes over.
    source: str | None = None
    # Where our copy is, or will be: "<contact id>/<name>".
    path: str | None = None


class Template(Record, frozen=True):
    name: str
    language: str
    params: dict[str, str] = {}


class MessageId(BaseModel, frozen=True):
    """A message's place: its session (or, at the gate, its conversation) and its position there."""

    thread: str
    position: int

    def __str__(self) -> str:
        return f"{self.thread}.{self.position}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        thread, _, position = text.rpartition(".")
        return cls(thread=thread, position=int(position)) if thread and position.isdecimal() else None


class Quote(Record, frozen=True):
    """The message that another one quotes, or whose button was tapped."""

    # Its `Inbound.key`, or the same hash of the provider's id for one of ours.
    key: str | None = None
    # Its place, where a button's id or the store has told.
    message: MessageId | None = None
    text: str = ""
    # As the quoted message has it.
    drawn_from: str | None = None


class Referral(Record, frozen=True):
    """The ad, post or status that a message answers."""

    kind: str
    id: str | None = None
    title: str | None = None
    text: str | None = None
    url: str | None = None
    # What Meta's Conversions API needs in order to credit the ad.
    click_id: str | None = None


class Inbound(Record, frozen=True):
    """The `inbound` signal."""

    # A hash of what makes this message unique, by which a repeat of it is known.
    key: str = Field(min_length=1, max_length=128)
    # `staff` was typed on the business phone, to this sender. `edit` and `revoke` amend `original`.
    # `moved` gives the sender's new number. `external` was sent to them by another system, through the
    # same number. `call` is their voice or video call, which is recorded and not answered.
    kind: Literal["message", "staff", "edit", "revoke", "moved", "external", "call"] = "message"
    sender: Sender = Sender()
    text: str = Field(default="", max_length=MAX_TEXT)
    media: Media | None = None
    # The type of a message whose content could not be read. Real content with the same key replaces it.
    placeholder: str | None = None
    # The transcript's placeholder that this message replaces, once the store has said so.
    replaces: MessageId | None = None
    original: str | None = None
    quote: Quote | None = None
    referral: Referral | None = None
    # A tap on a button that stops messages, whatever its text.
    opts_out: bool = False
    # Nobody typed it: an order or a template or, by the evidence, the business phone's own greeting.
    automatic: bool = False
    provider_id: str | None = None
    sent_at: AwareDatetime | None = None
    # Seconds to wait for more lines before answering.
    burst: float = Field(default=0, ge=0, le=60)
    stream: Literal["sentence", "token"] | None = None
    # How many of a model's drafts for this message were abandoned.
    drafts: int = 0
    # Keyed hashes of the code-shaped pieces that were taken out of `text`.
    codes: tuple[str, ...] = ()
    # Whose pairing the starter found. It only saves a read: the gate checks for itself.
    user: str | None = None

    def was_sent_before(self, moment: datetime | None) -> bool:
        return bool(self.sent_at and moment and self.sent_at < moment - CLOCK_SKEW)


class Author(StrEnum):
    CUSTOMER = "customer"
    BOT = "bot"
    OPERATOR = "operator"
    NOTE = "note"


class Delivery(StrEnum):
    """In the only order in which a message may move through them."""

    PENDING = "pending"
    UNKNOWN = "unknown"
    CANCELLED = "cancelled"
    ACCEPTED = "accepted"
    SENT = "sent"
    FAILED = "failed"
    DELIVERED = "delivered"
    READ = "read"

    def follows(self, earlier: "Delivery | None") -> bool:
        order = list(Delivery)
        return earlier is None or order.index(self) > order.index(earlier)


class CallRecord(Record):
    """A step's call, as the transcript shows it."""

    step: str
    kind: str
    target: str = ""
    # `refused` is the system's no.
    outcome: Literal["pending", "ok", "refused", "failed"] = "pending"
    status: int | None = None
    cause: str | None = None
    seconds: float = 0
    # It failed, but the system may have carried it out.
    may_be_done: bool = False
    # The conversation had moved on, so the bot told the customer nothing of it.
    late: bool = False
    # The start of its result, as JSON, if it was late.
    result: str | None = None


class Message(Record):
    """One entry of a transcript."""

    id: MessageId
    author: Author
    at: AwareDatetime
    # The provider's time for a message that came to us. It may be long before `at`.
    sent_at: AwareDatetime | None = None
    text: str = ""
    operator: str | None = None
    choices: list[str] = []
    # The id of the field that a bot's message asks for.
    asking: str | None = None
    reply_to: Quote | None = None
    referral: Referral | None = None
    # The customer's auto-responder wrote it.
    automatic: bool = False
    media: Media | None = None
    template: Template | None = None
    call: CallRecord | None = None
    placeholder: str | None = None
    # The key of the inbound message that this one records.
    key: str | None = None
    # The id that an operator's reply or note was sent with.
    command_id: str | None = None
    delivery: Delivery | None = None
    # Why a send, or the copy of the media, failed.
    error: str | None = None
    edited_at: AwareDatetime | None = None
    # What it said before its first edit.
    edited_from: str | None = None
    deleted: bool = False
    # In a private context, the one whose knowledge a bot's message may hold. Format 1 did not record it.
    drawn_from: str | None = None
    # A question that the knowledge could not answer.
    unanswered: bool = False


class HeldAnswer(Record):
    """The reply so far, for callers who wait until a step's call is over."""

    keys: list[str]
    reply: str | None = None
    files: list[str] = []


class Answer(BaseModel):
    """A finished turn."""

    reply: str | None = None
    choices: list[str] = []
    asking: str | None = None
    files: list[str] = Field(default=[], description="The ids of the messages that carry the bot's files")
    session_id: str | None = None
    state: SessionState | None = None
