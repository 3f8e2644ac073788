"""One transaction in the making: sessions, messages, the keys of what it handles, and the outbox."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import AwareDatetime, BaseModel

from domain.conversation.commands import AuditEntry, Command, Outcome
from domain.conversation.jobs import Job, MakeCall, Notify, NotifyAbout, Send
from domain.conversation.payloads import Gate
from domain.errors import ProsaError
from domain.fields import FieldValue
from domain.messages import Answer, Author, Delivery, Inbound, Message, MessageId, Sender
from domain.session import ConversationId, Session, Transition
from domain.states import SessionState

NewId = Callable[[], str]


class Revision(BaseModel):
    """A session as it will be, and what the store must still hold for that to be written."""

    session: Session
    state_before: SessionState = SessionState.NEW
    owner_before: str | None = None
    asking_before: str | None = None
    rating_before: int | None = None
    first_reply_before: AwareDatetime | None = None
    edges_before: int = 0
    # The fields that an operator corrected, with the values that they had.
    corrected: dict[str, FieldValue | None] = {}
    audit: AuditEntry | None = None

    @property
    def is_new(self) -> bool:
        return self.state_before is SessionState.NEW

    @property
    def edges(self) -> list[Transition]:
        return self.session.transitions[self.edges_before :]


class Change(BaseModel):
    conversation: ConversationId
    at: AwareDatetime
    revisions: list[Revision] = []
    messages: list[Message] = []
    jobs: list[Job] = []
    # The messages that this handles, and what a caller who waits for them is told.
    seen: list[Inbound] = []
    answer: Answer | None = None
    # Set by the commit: a caller gets this change's reply, now or when a call is over.
    answered: bool = False
    # The call whose result this handles.
    finishes: MakeCall | None = None
    # The command that this carries out, and its result.
    command: Command | None = None
    outcome: Outcome | None = None
    # Whether the gate changes, and to what.
    sets_gate: bool = False
    gate: Gate | None = None
    # The phrase for the last message. Workflows do not read playbooks, so the commit fills it in.
    phrase: str | None = None
    # The sender, if they have just asked not to be written to, or to be written to again.
    opts_out: Sender | None = None
    opts_in: Sender | None = None
    # A nudge is due, which the commit words.
    nudge: bool = False
    # Where making this change hit a bug. Such a change is never stored.
    bug: str | None = None

    @property
    def callers(self) -> list[str]:
        """The keys of the messages whose senders wait for the answer."""
        return [inbound.key for inbound in self.seen if not inbound.sender.channel.is_provider]

    @contextmanager
    def catching_bugs(self) -> Iterator[None]:
        """An exception in a workflow would block it. A bug is carried to the commit and fails there, so
        that a history still replays once the bug is mended."""
        try:
            yield
        except ProsaError:
            raise
        except Exception as error:
            self.bug = "".join([f"{type(error).__name__}\n", *traceback.format_tb(error.__traceback__)])

    def revise(self, session: Session) -> Session:
        """A copy to change. The original stands if the commit conflicts."""
        draft = session.model_copy(update={"updated_at": self.at})
        self.revisions.append(
            Revision(
                session=draft,
                state_before=session.state,
                owner_before=session.owner,
                asking_before=session.asking,
                rating_before=session.rating,
                first_reply_before=session.first_reply_at,
                edges_before=len(session.transitions),
            )
        )
        return draft

    def open(self, previous: Session | None, id: str, sender: Sender, user: str | None) -> Session:
        session = Session.after(
            previous, id=id, conversation=self.conversation, sender=sender, user=user, at=self.at
        )
        session.transition_to(SessionState.TRIAGE, at=self.at)
        self.revisions.append(Revision(session=session))
        return session

    def set_gate(self, gate: Gate | None) -> None:
        self.sets_gate, self.gate = True, gate

    def audit(self, operator: str, action: str, detail: str | None = None) -> None:
        self.revisions[-1].audit = AuditEntry(operator=operator, action=action, detail=detail, at=self.at)

    def notify(
        self, session: Session, about: NotifyAbout, count: int = 1, operator: str | None = None
    ) -> None:
        self.jobs.append(
            Notify(at=self.at, session_id=session.id, about=about, count=count, operator=operator)
        )

    def record(self, id: MessageId, author: Author, **content: Any) -> Message:
        self.messages.append(Message(id=id, author=author, at=self.at, **content))
        return self.messages[-1]

    def say(self, id: MessageId, to: Sender, author: Author = Author.BOT, **content: Any) -> Message:
        """Record a message to the customer and, on WhatsApp, put its sending in the outbox."""
        if not to.channel.is_provider:
            return self.record(id, author, delivery=Delivery.SENT, **content)
        self.jobs.append(Send(at=self.at, message=id, to=to))
        return self.record(id, author, delivery=Delivery.PENDING, **content)

    def say_at_gate(self, to: Sender, nonce: str, text: str = "") -> None:
        """Speak to a sender who has no session. `nonce` is a fresh UUID, which places the message."""
        self.say(MessageId(thread=str(self.conversation), position=int(nonce[-12:], 16)), to, text=text)
