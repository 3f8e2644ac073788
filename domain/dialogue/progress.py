"""What the bot remembers between turns, and what it decides in one."""

from enum import StrEnum

from pydantic import BaseModel, JsonValue

from domain.actions import Action
from domain.fields import FieldValue as FieldValue
from domain.messages import Media
from domain.records import Record
from domain.states import CloseReason, HandoffReason
from domain.steps.calls import Call
from domain.steps.reminders import Reminder
from domain.steps.trail import Calling, Trail


class Offer(StrEnum):
    """A question of the bot's own, which the next message may answer."""

    TOPICS = "topics"  # Which of these subjects?
    SUBJECT = "subject"  # Is it this subject?
    PERSON = "person"  # Would you like a person?
    FIX = "fix"  # Which answer is wrong?
    MORE = "more"  # Anything else?
    VALUE = "value"  # Is this the value that you meant?
    HEADINGS = "headings"  # Is your question one of these?
    SEND = "send"  # Before you go, shall I send the request?
    DROP = "drop"  # Drop the form, as you asked?
    LEAVE = "leave"  # Drop the form, since you said goodbye?


YES_OR_NO = frozenset({Offer.SUBJECT, Offer.PERSON, Offer.VALUE, Offer.SEND, Offer.DROP, Offer.LEAVE})


class Progress(Record):
    """How far the dialogue has come. It is stored with the session, so a new attribute needs a default."""

    topic: str | None = None
    fields: dict[str, FieldValue] = {}
    asking: str | None = None
    # What this person answered in earlier sessions.
    known: dict[str, FieldValue] = {}
    failures: int = 0
    skipped: list[str] = []
    # The fields whose value is a stored file, and not something typed.
    attached: list[str] = []
    offer: Offer | None = None
    # The topic that `Offer.SUBJECT` is about.
    subject: str | None = None
    # The value that `Offer.VALUE` is about, by field, and the question that led to `Offer.HEADINGS`.
    proposed: dict[str, FieldValue] = {}
    question: str | None = None
    # The last reply dealt with a question, so an "ok" may be about that.
    digressed: bool = False
    # The choices last shown, which "2" and "a segunda" refer to.
    choices: list[str] = []
    greeted: bool = False
    voice_notes: int = 0
    # The first message that needed the menu. With `topic`, it is an example that the playbook lacks.
    missed: str | None = None
    # The summary has been shown, and not accepted.
    unconfirmed: bool = False
    # A topic that was asked for while accepting the summary. The next session offers it.
    next_topic: str | None = None
    # What the topic's steps gave, by id, the call that is awaited, and which steps have run.
    results: dict[str, JsonValue] = {}
    calling: Calling | None = None
    trail: Trail = Trail()


class Decision(BaseModel):
    """An agent's turn. The codes are applied in order; those after a 98 apply to the new session."""

    actions: list[Action] = []
    reply: str | None = None
    choices: list[str] = []
    # The progress after the turn: the new session's, after a 98.
    progress: Progress
    # Where a 98 follows an accepted summary: the progress of the session that it completes.
    completed: Progress | None = None
    handoff_reason: HandoffReason | None = None
    close_reason: CloseReason | None = None
    # The id of the context whose knowledge the reply opens with.
    drawn_from: str | None = None
    # A question that the knowledge could not answer.
    unanswered: str | None = None
    # What the topic's steps ask for: a call to make, files to send and reminders to set.
    call: Call | None = None
    files: list[Media] = []
    reminders: list[Reminder] = []
    # The team that a handoff goes to.
    team: str | None = None
