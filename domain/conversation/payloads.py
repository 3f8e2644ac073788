"""What a conversation's workflow and its activities hand to each other."""

from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel

from domain.conversation.commands import Command, Outcome
from domain.conversation.jobs import Job, MakeCall, PairingMail
from domain.conversation.loops import LoopWatch
from domain.dialogue.progress import Decision
from domain.messages import Inbound, MessageId, Quote, Sender
from domain.records import Record
from domain.session import ConversationId, Session, Usage
from domain.states import HandoffReason, SessionState
from domain.steps.calls import CallResult


class Start(BaseModel):
    """A run's input. All else that it needs is in the store."""

    conversation: ConversationId
    waiting: list[Inbound] = []


class Gate(Record):
    """An unpaired sender, waiting before the state machine."""

    sender: Sender
    # The question that started it all, to be answered once they pair.
    held: Inbound | None = None
    # When the live code expires.
    expires_at: AwareDatetime | None = None
    loop: LoopWatch | None = None


class Verdict(BaseModel):
    """The gate's word on a turn in a private context. The sender is admitted if there is a `user`."""

    user: str | None = None
    # The private contexts that this user may draw on.
    contexts: list[str] = []
    # To a sender who is kept out, what to do next. To one who has just paired, the welcome.
    reply: str | None = None
    asking: Literal["@email", "@code"] | None = None
    gate: Gate | None = None
    mails: list[PairingMail] = []
    # The keys of what they wrote after the code, in the batch that paired them.
    after_code: list[str] = []


class Deadline(BaseModel, frozen=True):
    kind: Literal["idle", "renotify", "unanswered", "human_idle", "code_expiry", "nudge", "slow_call"]
    at: AwareDatetime
    # What the customer is then told, since a workflow reads no playbook.
    say: str | None = None


class Recall(BaseModel):
    """A request for the stored conversation, and for what it holds about a command."""

    conversation: ConversationId
    command: Command | None = None


class Stored(BaseModel):
    """The conversation as the store has it. Timers and search attributes derive from this."""

    # The open session, or else the last one.
    session: Session | None = None
    gate: Gate | None = None
    pending: list[Job] = []
    deadline: Deadline | None = None
    erased: bool = False


class Recalled(Stored):
    """With what the store holds about a command."""

    # The session that it names, and its result if it has run before.
    named: Session | None = None
    outcome: Outcome | None = None


class CommitResult(Stored):
    """After a `conflict` nothing was written, and the turn or command is decided again."""

    conflict: bool = False
    # The keys of the messages that an earlier commit handled.
    seen: list[str] = []
    # The placeholders in the transcript whose real content has now come, by its key.
    replaces: dict[str, MessageId] = {}


class ConversationStatus(BaseModel):
    """The answer to the `state` query."""

    session_id: str | None = None
    state: SessionState | None = None
    owner: str | None = None
    handoff_reason: HandoffReason | None = None
    asking: str | None = None
    notifications: int = 0
    pairing: bool = False
    waiting_messages: int = 0
    pending_jobs: int = 0
    deadline: Deadline | None = None

    @classmethod
    def of(cls, stored: Stored, waiting_messages: int, pending_jobs: int) -> Self:
        status = cls(
            pairing=stored.gate is not None,
            waiting_messages=waiting_messages,
            pending_jobs=pending_jobs,
            deadline=stored.deadline,
        )
        if session := stored.session:
            status.session_id, status.state, status.owner = session.id, session.state, session.owner
            status.handoff_reason, status.notifications = session.handoff_reason, session.notifications
            status.asking = session.asking
        return status


class FinishedCall(BaseModel):
    job: MakeCall
    result: CallResult


class CallProgress(BaseModel):
    """What came of one attempt at a call. With neither, it had been handled already."""

    result: CallResult | None = None
    retry_in: float | None = None


class Turn(BaseModel):
    """Messages to be answered together, or the result of a step's call."""

    conversation: ConversationId
    batch: list[Inbound] = []
    call: FinishedCall | None = None
    at: AwareDatetime
    session: Session | None = None
    gate: Gate | None = None
    # The model had its chance, or must not have one.
    rules_only: bool = False
    # An earlier try at this turn hit a bug.
    failed: bool = False

    @property
    def said(self) -> list[Inbound]:
        """What the customer wrote, without amendments or staff's messages."""
        return [inbound for inbound in self.batch if inbound.kind == "message"]

    @property
    def amendments(self) -> list[Inbound]:
        return [inbound for inbound in self.batch if inbound.original]

    @property
    def moved_to(self) -> Sender | None:
        return next((inbound.sender for inbound in reversed(self.batch) if inbound.kind == "moved"), None)

    def to_answer(self, verdict: Verdict | None) -> list[Inbound]:
        """What reaches the agent. The turn that pairs gives it the held question, not the code."""
        if verdict and verdict.reply:
            held = [self.gate.held] if verdict.user and self.gate and self.gate.held else []
            return held + [inbound for inbound in self.said if inbound.key in verdict.after_code]
        return self.said


class Note(BaseModel):
    text: str
    # Only operators of this context may read it.
    drawn_from: str


class TurnPlan(BaseModel):
    """What the gate and the agent decided for a turn."""

    verdict: Verdict | None = None
    decision: Decision | None = None
    # The messages are filed under the closed session and open nothing, as a bare thank-you does.
    afterword: bool = False
    # The keys of those that an auto-responder wrote.
    automatic: list[str] = []
    loop: LoopWatch | None = None
    rating: int | None = None
    # Whether the customer agrees to be written to first, if they have just said.
    consent: bool | None = None
    # What the messages quote, by their keys.
    quotes: dict[str, Quote] = {}
    # The seconds that a model may take, when the rules are unsure or it could word the answer better.
    consult: float = 0
    usage: Usage = Usage()
    # Voice notes as text, by message key.
    transcriptions: dict[str, str] = {}
    # What the turn leaves in the transcript for audit: the queries that a model wrote.
    notes: list[Note] = []
    # Some of the batch was seen before, found out before anything was spent on it.
    repeat: CommitResult | None = None


class Consultation(BaseModel):
    turn: Turn
    # The plan that the rules made.
    reading: TurnPlan


class Attempt(BaseModel):
    conversation: ConversationId
    job: Job
    # The seconds that a send may keep the activity waiting. It goes on without it.
    patience: float | None = None


class Parked(BaseModel):
    """Input that could not be handled, kept so that it is not lost."""

    conversation: ConversationId
    id: str
    cause: str
    content: str
