"""A session: one pass through the state machine."""

from datetime import datetime, timedelta
from typing import Self

from pydantic import AwareDatetime, BaseModel

from domain.conversation.loops import LoopWatch
from domain.dialogue.progress import Progress
from domain.messages import Channel, HeldAnswer, MessageId, Referral, Sender
from domain.records import Record
from domain.states import (
    AGENTS,
    LEGAL_TRANSITIONS,
    TERMINAL_STATES,
    AgentName,
    HandoffReason,
    IllegalStateTransitionError,
    SessionState,
)

# Meta takes free-form text only this long after the customer's last message.
WINDOW = timedelta(hours=24)
# After so long a silence, a returning customer is asked again.
KNOWN_LASTS = timedelta(days=365)
# Enough to tell one session's messages apart. DynamoDB bills each turn by the session's size.
KEY_START = 8


class ConversationId(BaseModel, frozen=True):
    context: str
    contact: str

    def __str__(self) -> str:
        """The workflow id. Contact ids are random, so it holds nothing personal."""
        return f"{self.context}:{self.contact}"


class Transition(BaseModel, frozen=True):
    source: SessionState
    target: SessionState
    at: AwareDatetime


class Usage(BaseModel, frozen=True):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
        )


class Session(Record):
    id: str
    conversation: ConversationId
    sender: Sender
    # The directory user's id, in a private context.
    user: str | None = None
    # Its place among the conversation's sessions, from 1.
    number: int = 1
    previous_session_id: str | None = None
    next_session_id: str | None = None
    previous_owner: str | None = None

    state: SessionState = SessionState.NEW
    agent: AgentName | None = None
    # The latest edges. The store keeps older ones apart, so that a long session costs no more per turn.
    transitions: list[Transition] = []
    transitions_kept_apart: bool = False
    progress: Progress = Progress()

    owner: str | None = None
    team: str | None = None
    labels: list[str] = []
    # The owner was assigned it, and these operators before them left it unanswered.
    assigned: bool = False
    passed_over: list[str] = []
    # The position of the owner's reply that WhatsApp failed, until another goes.
    failed_reply: int | None = None
    handoff_reason: HandoffReason | None = None
    close_reason: str | None = None
    crm_ids: dict[str, str] = {}
    usage: Usage = Usage()
    # The ad or status that brought the customer.
    referral: Referral | None = None
    # From 1 to 5, given after the close.
    rating: int | None = None
    surveyed: bool = False
    # The business opened it, and the customer has yet to write.
    unprompted: bool = False

    created_at: AwareDatetime
    updated_at: AwareDatetime
    # The provider's time for its first message, which an outage leaves long before `created_at`.
    began_at: AwareDatetime | None = None
    handoff_at: AwareDatetime | None = None
    taken_at: AwareDatetime | None = None
    owned_since: AwareDatetime | None = None
    first_reply_at: AwareDatetime | None = None
    first_reply_position: int | None = None
    closed_at: AwareDatetime | None = None
    customer_spoke_at: AwareDatetime | None = None
    # When they last wrote after a silence, which is what the business phone answers by itself.
    customer_returned_at: AwareDatetime | None = None
    # When the bot first asked its pending question. What was sent before then does not answer it.
    asked_at: AwareDatetime | None = None
    # Since when the customer has been owed an answer by the owner.
    unanswered_since: AwareDatetime | None = None

    # Mails about the pending handoff, and mails to an owner who has not answered.
    notifications: int = 0
    reminders: int = 0
    notified_at: AwareDatetime | None = None

    # How many of the playbook's nudges are spent.
    nudges: int = 0
    # On WhatsApp, how much the sender seems to be a machine that answers the bot.
    loop: LoopWatch | None = None
    # For each field, the start of the keys of the messages that filled it, in case one is edited or deleted.
    filled_by: dict[str, list[str]] = {}
    # The fields whose message was edited or deleted after the handoff.
    amended: list[str] = []
    # Another system has written to the customer since the bot did, so their next message may answer that.
    interrupted: bool = False
    held_answer: HeldAnswer | None = None
    # Since when a WhatsApp customer has waited on a step's call without a word.
    calling_since: AwareDatetime | None = None

    message_count: int = 0
    event_count: int = 0
    # The start of the customer's or an operator's last message, for lists.
    preview: str = ""
    # What it can be found by.
    terms: list[str] = []
    # The filtered lists that hold it.
    facets: list[str] = []
    # Zero until it is first stored.
    version: int = 0

    @classmethod
    def after(
        cls,
        previous: "Session | None",
        *,
        id: str,
        conversation: ConversationId,
        sender: Sender,
        user: str | None,
        at: datetime,
    ) -> Self:
        """The conversation's next session. Nothing carries over from one that was another user's."""
        session = cls(
            id=id, conversation=conversation, sender=sender, user=user, created_at=at, updated_at=at
        )
        if previous:
            session.number, session.loop = previous.number + 1, previous.loop
        if previous and previous.user == user:
            session.sender = previous.sender.then(sender)
            session.previous_owner = previous.owner or previous.previous_owner
            if at - previous.updated_at < KNOWN_LASTS:
                session.progress = Progress(
                    known=previous.progress.known | previous.progress.fields,
                    next_topic=previous.progress.next_topic,
                )
        return session

    @property
    def is_open(self) -> bool:
        return self.state not in TERMINAL_STATES

    @property
    def is_with_bot(self) -> bool:
        return self.state in AGENTS

    @property
    def is_calling(self) -> bool:
        return self.is_with_bot and self.progress.calling is not None

    @property
    def is_in_a_loop(self) -> bool:
        return bool(self.loop and self.loop.is_quiet)

    @property
    def asking(self) -> str | None:
        return self.progress.asking if self.is_with_bot else None

    @property
    def window_closes_at(self) -> datetime | None:
        """When free text stops being accepted, on the one channel that has such a window."""
        if self.sender.channel is not Channel.META:
            return None
        return self.customer_spoke_at + WINDOW if self.customer_spoke_at else self.created_at

    def transition_to(
        self, state: SessionState, agent: AgentName | None = None, *, at: datetime | None = None
    ) -> None:
        """Walk one edge, or raise and change nothing.

        The agent defaults to the state's own. The domain has no clock, so without `at` the move counts as
        the instant after the last one.
        """
        if state not in LEGAL_TRANSITIONS[self.state]:
            raise IllegalStateTransitionError(self.state, state)
        at = at or self.updated_at + timedelta.resolution
        self.transitions = [*self.transitions, Transition(source=self.state, target=state, at=at)]
        self.state, self.agent, self.updated_at = state, agent or AGENTS.get(state), at
        if state is SessionState.HANDOFF_PENDING:
            self.handoff_at = at
        elif state is SessionState.HUMAN:
            self.taken_at = at
        elif state in TERMINAL_STATES:
            self.closed_at = at

    def force_close(self, reason: str, *, at: datetime) -> None:
        """Close from any open state. This is not an edge, so no transition is recorded."""
        self.state, self.agent, self.close_reason = SessionState.CLOSED, None, reason
        self.updated_at = self.closed_at = at

    def fields_filled_by(self, key: str | None) -> tuple[str, ...]:
        return tuple(field for field, keys in self.filled_by.items() if key and key[:KEY_START] in keys)

    def follow(self, closed: "Session") -> None:
        """Link this session to the one that was closed to make way for it."""
        closed.next_session_id = self.id
        self.previous_session_id, self.referral = closed.id, closed.referral
        self.customer_spoke_at = closed.customer_spoke_at
        self.customer_returned_at = closed.customer_returned_at

    def move_to(self, sender: Sender) -> None:
        """After a number change, which keeps nothing of the old address."""
        self.sender = sender.model_copy(update={"name": self.sender.name})

    def next_message_id(self) -> MessageId:
        self.message_count += 1
        return MessageId(thread=self.id, position=self.message_count)
