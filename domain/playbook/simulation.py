"""A conversation played in memory, through the functions that a worker calls, with no server or model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from typing import Literal

from domain.conversation.agent import Evidence, respond
from domain.conversation.change import Change
from domain.conversation.commands import Command, Opening
from domain.conversation.jobs import MakeCall, Remind
from domain.conversation.opening import open_session
from domain.conversation.payloads import FinishedCall, Turn
from domain.conversation.turn import take_turn
from domain.dialogue.policy.walk import open_topic
from domain.errors import Conflict, Invalid
from domain.fields import FieldValue
from domain.fields.stored import RefusedValueError, validate
from domain.knowledge.results import SearchResult
from domain.messages import Author, Inbound, Media, Sender
from domain.playbook.model import Playbook
from domain.playbook.validation import unknown
from domain.session import ConversationId, Session
from domain.states import SessionState
from domain.steps.calls import Call, CallResult
from domain.steps.reminders import Reminder
from domain.team.actions import apply_command
from domain.topics.guess import Classifier

Edge = tuple[SessionState, SessionState]


@dataclass
class Played:
    """All that came of one turn, up to the result of its last call."""

    said: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    reminders: list[Reminder] = field(default_factory=list)

    @property
    def reply(self) -> str:
        return "\n\n".join(self.said)


class Simulation:
    def __init__(
        self,
        playbook: Playbook,
        now: datetime,
        classify: Classifier,
        search: Callable[[str], SearchResult],
        answer_call: Callable[[MakeCall], CallResult],
        sender: Sender,
    ) -> None:
        self._playbook, self._now, self._sender = playbook, now, sender
        self._classify, self._search, self._answer_call = classify, search, answer_call
        self._conversation = ConversationId(context=playbook.id, contact="simulation")
        self._numbers = count(1)
        self._scheduled: dict[str, Reminder] = {}
        self.session: Session | None = None
        self.played = Played()
        self.edges: set[Edge] = set()
        # Each step that was taken, as its topic's id and its key.
        self.steps: set[tuple[str | None, str]] = set()

    def say(self, text: str, file: str | None = None) -> None:
        media = Media(kind="document", path=file) if file else None
        turn = self._turn(batch=[Inbound(key=self._new_id(), sender=self._sender, text=text, media=media)])
        response = respond(self._playbook, turn, None, Evidence(self._classify))
        if question := response.question:
            evidence = Evidence(self._classify, passages={question: self._search(question)})
            response = respond(self._playbook, turn, None, evidence)
        self._play(take_turn(turn, response, self._new_id))

    def operate(self, kind: Literal["takeover", "close"]) -> None:
        """An operator acts, or is refused as in the console."""
        if self.session is None:
            raise Conflict("no_session", "There is no session until the customer writes.")
        change = Change(conversation=self._conversation, at=self._now)
        apply_command(change, self.session, Command(kind=kind, operator="operator"), self._new_id)
        self._play(change)

    def open(self, topic: str, given: Mapping[str, FieldValue]) -> None:
        """The business opens a topic. If a reminder of it was scheduled, this is that reminder."""
        playbook, last = self._playbook, self.session
        if not playbook.topic(topic):
            raise Invalid("unknown_topic", unknown("topic", topic, (it.id for it in playbook.topics)))
        if last and last.is_open and not last.is_with_bot:
            raise Conflict("with_a_person", "A topic is not opened while a person has the session.")
        reminder = self._scheduled.pop(topic, Reminder(topic=topic))
        self._now = max(self._now, reminder.send_at or self._now)
        fields = {id: self._stored(topic, id, value) for id, value in given.items()}
        known = last.progress.known | last.progress.fields if last else {}
        decision = open_topic(playbook, topic, fields, known, self._now, self._sender, reminder.carried)
        change = Change(conversation=self._conversation, at=self._now)
        opening = Opening(sender=self._sender, text=reminder.text or "", decision=decision)
        open_session(change, last, opening, self._new_id)
        self._play(change)

    def _stored(self, topic: str, id: str, value: FieldValue) -> FieldValue:
        fields = {field.id: field for field in self._playbook.fields_of(topic)}
        if id not in fields:
            raise Invalid("unknown_field", unknown("field", id, fields))
        try:
            return validate(fields[id], value, self._playbook, self._now)
        except RefusedValueError as refusal:
            raise Invalid("refused_value", f"{id}: {refusal}") from None

    def _play(self, change: Change) -> None:
        while job := self._keep(change):
            self.played.calls.append(job.call)
            change = self._take(FinishedCall(job=job, result=self._answer_call(job)))

    def _take(self, finished: FinishedCall) -> Change:
        turn = self._turn(call=finished)
        return take_turn(turn, respond(self._playbook, turn, None, Evidence(self._classify)), self._new_id)

    def _keep(self, change: Change) -> MakeCall | None:
        for revision in change.revisions:
            self.session, progress = revision.session, revision.session.progress
            self.edges |= {(edge.source, edge.target) for edge in revision.edges}
            calling = progress.calling and progress.calling.step
            keys = (*progress.trail.taken, *progress.fields, progress.asking, calling)
            self.steps |= {(progress.topic, key) for key in keys if key}
        for message in (it for it in change.messages if it.author is Author.BOT and it.text):
            self.played.said.append(message.text)
            self.played.choices = message.choices
        for reminder in (it for job in change.jobs if isinstance(job, Remind) for it in job.reminders):
            self.played.reminders.append(reminder)
            self._scheduled.pop(reminder.topic, None)
            self._scheduled |= {} if reminder.cancel else {reminder.topic: reminder}
        return next((job for job in change.jobs if isinstance(job, MakeCall)), None)

    def _turn(self, batch: list[Inbound] | None = None, call: FinishedCall | None = None) -> Turn:
        about = {"conversation": self._conversation, "at": self._now, "session": self.session}
        return Turn.model_validate({**about, "batch": batch or [], "call": call})

    def _new_id(self) -> str:
        return str(next(self._numbers))
