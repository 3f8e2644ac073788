"""Scripted conversations: what is said in each turn, and what must be so after it."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, WithJsonSchema, model_validator

from domain.fields import FieldValue
from domain.playbook.expectations import ExpectedCalls, ExpectedReminder, LocalTime, described
from domain.playbook.simulation import Played
from domain.playbook.step import Json
from domain.playbook.validation import Authored, OneOrMore, Text
from domain.session import Session
from domain.states import CloseReason, HandoffReason, SessionState
from domain.steps.calls import Call

# An editor reads `user: 12` as a number.
Said = Annotated[Text, WithJsonSchema({"type": ["string", "number"]})]


class Stubbed(Authored):
    results: dict[str, Json] = Field(default={})
    """What calls give, by step id; `null` for a system's no. A turn's come before the conversation's."""
    fails: OneOrMore[Text] = ()
    """The ids of steps whose calls fail."""
    calls: ExpectedCalls | None = None
    """All the calls made, in order: each a step's id, `GET /path`, or `{post: /path, json: {...}}`."""

    def unmet_calls(self, made: Sequence[Call]) -> Iterator[tuple[str, str]]:
        made = [call for call in made if call.kind != "file"]
        if self.calls is not None and not _all_met(self.calls, made):
            yield "calls", f"calls: expected {_shown(self.calls)}, got {_shown(tuple(map(described, made)))}"


class ScriptedTurn(Stubbed):
    """One turn. Only the expectations that are written down are checked."""

    user: Said | None = None
    """What the customer writes."""
    file: Text | None = None
    """The name of a photo or document that the customer sends. No such file need exist."""
    operator: Literal["takeover", "close"] | None = None
    """What an operator does, instead of a message."""
    open: Text | None = None
    """A topic that the business opens, instead of a message: as its reminder, if one was scheduled."""
    given: dict[str, Said] = Field(default={})
    """With `open`, the answers that the topic starts with."""

    reply: OneOrMore[Text] | None = None
    """Pieces of text that the reply must hold, in any case; `null` for no reply."""
    choices: OneOrMore[Text] = ()
    """The choices offered, in order."""
    state: SessionState | None = None
    """The session's state."""
    topic: Text | None = None
    """The topic's id; `null` for none."""
    asking: Text | None = None
    """The id of the pending question; `null` for none."""
    fields: dict[str, FieldValue | None] = Field(default={})
    """Answers in their stored form, by id; `null` for one that must not be stored."""
    handoff_reason: HandoffReason | None = None
    """Why the session was handed off."""
    close_reason: CloseReason | None = None
    """Why the session was closed."""
    team: Text | None = None
    """The team that it was handed to."""
    files: OneOrMore[Text] = ()
    """The files sent, each by its name or path."""
    reminders: tuple[ExpectedReminder, ...] | None = None
    """All the reminders scheduled or cancelled, in order."""

    @model_validator(mode="after")
    def _has_one_speaker(self) -> Self:
        if sum(map(bool, (self.user or self.file, self.operator, self.open))) != 1:
            raise ValueError("a turn needs either `user` (or `file`), `operator` or `open`")
        return self

    def unmet(self, session: Session, answer: Played, zone: ZoneInfo) -> Iterator[tuple[str, str]]:
        """Each expectation that the turn did not meet: its key, and what came instead."""
        came = {
            "state": session.state,
            "topic": session.progress.topic,
            "asking": session.progress.asking if session.is_with_bot else None,
            "choices": tuple(answer.choices),
            "handoff_reason": session.handoff_reason,
            "close_reason": session.close_reason,
            "team": session.team,
            "files": tuple(call.text for call in answer.calls if call.kind == "file"),
        }
        yield from self.unmet_calls(answer.calls)
        reminders = tuple(ExpectedReminder.of(reminder, zone) for reminder in answer.reminders)
        if self.reminders is not None and not _all_met(self.reminders, reminders):
            yield "reminders", f"reminders: expected {_shown(self.reminders)}, got {_shown(reminders)}"
        for key, value in came.items():
            if key in self.model_fields_set and value != getattr(self, key):
                yield key, f"{key}: expected {_shown(getattr(self, key))}, got {_shown(value)}"
        for id, expected in self.fields.items():
            if not _same(expected, stored := session.progress.fields.get(id)):
                yield "fields", f"fields.{id}: expected {_shown(expected)}, got {_shown(stored)}"
        if "reply" in self.model_fields_set and self.reply is None and answer.reply:
            yield "reply", "reply: expected none"
        for piece in self.reply or ():
            if _plain(piece) not in _plain(answer.reply):
                yield "reply", f"reply: expected it to hold '{piece}'"


class ScriptedContact(Authored):
    """What `{contact.phone}` and its like give."""

    phone: Text | None = None
    """In E.164."""
    name: Text | None = None
    """As WhatsApp gives it."""
    email: Text | None = None
    """A signed-in web user's."""


class ScriptedConversation(Stubbed):
    """One customer, from their first message."""

    name: Text
    """What it shows."""
    now: LocalTime = datetime.fromisoformat("2030-01-07 10:00")
    """The date and time throughout, in the playbook's time zone. The default is a Monday morning."""
    contact: ScriptedContact = ScriptedContact()
    """Who the customer is."""
    turns: tuple[ScriptedTurn, ...] = Field(min_length=1)
    """The turns, in order."""


class Script(Authored):
    """Conversations that `prosa check` plays against a playbook."""

    playbook: Text
    """The playbook's id."""
    conversations: tuple[ScriptedConversation, ...] = Field(min_length=1)
    """Each starts afresh."""


def _all_met(expected: Sequence[Any], came: Sequence[object]) -> bool:
    return len(expected) == len(came) and all(
        it.is_met_by(other) for it, other in zip(expected, came, strict=True)
    )


def _same(expected: FieldValue | None, stored: FieldValue | None) -> bool:
    """Scripts are read as text, so that a CEP keeps its zeros. The stored value says what was meant."""
    if isinstance(stored, bool):
        return str(expected).lower() == _shown(stored)
    if isinstance(stored, int | float):
        try:
            return float(str(expected)) == stored
        except ValueError:
            return False
    return expected == stored


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(str, value))}]"
    return {"None": "null", "True": "true", "False": "false"}.get(str(value), str(value))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
