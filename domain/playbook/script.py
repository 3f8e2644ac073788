"""Scripted conversations: what is said in each turn, and what must be so after it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, NaiveDatetime, WithJsonSchema, model_validator

from domain.dialogue.progress import FieldValue
from domain.messages import Answer
from domain.playbook.validation import Authored, OneOrMore, Text
from domain.session import Session
from domain.states import CloseReason, HandoffReason, SessionState

# An editor reads `user: 12` as a number.
Said = Annotated[Text, WithJsonSchema({"type": ["string", "number"]})]


class ScriptedTurn(Authored):
    """One turn. Only the expectations that are written down are checked."""

    user: Said | None = None
    """What the customer writes."""
    file: Text | None = None
    """The name of a photo or document that the customer sends. No such file need exist."""
    operator: Literal["takeover", "close"] | None = None
    """What an operator does, instead of a message."""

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

    @model_validator(mode="after")
    def _has_one_speaker(self) -> Self:
        if bool(self.user or self.file) == bool(self.operator):
            raise ValueError("a turn needs either `user` (or `file`) or `operator`")
        return self

    def unmet(self, session: Session, answer: Answer) -> Iterator[tuple[str, str]]:
        """Each expectation that the turn did not meet: its key, and what came instead."""
        came = {
            "state": session.state,
            "topic": session.progress.topic,
            "asking": session.progress.asking if session.is_with_bot else None,
            "choices": tuple(answer.choices),
            "handoff_reason": session.handoff_reason,
            "close_reason": session.close_reason,
        }
        for key, value in came.items():
            if key in self.model_fields_set and value != getattr(self, key):
                yield key, f"{key}: expected {_shown(getattr(self, key))}, got {_shown(value)}"
        for id, expected in self.fields.items():
            if not _same(expected, stored := session.progress.fields.get(id)):
                yield "fields", f"fields.{id}: expected {_shown(expected)}, got {_shown(stored)}"
        if "reply" in self.model_fields_set and self.reply is None and answer.reply:
            yield "reply", "reply: expected none"
        for piece in self.reply or ():
            if _plain(piece) not in _plain(answer.reply or ""):
                yield "reply", f"reply: expected it to hold '{piece}'"


class ScriptedConversation(Authored):
    """One customer, from their first message."""

    name: Text
    """What it shows."""
    now: Annotated[NaiveDatetime, WithJsonSchema({"type": "string"})] = datetime.fromisoformat(
        "2030-01-07 10:00"
    )
    """The date and time throughout, in the playbook's time zone. The default is a Monday morning."""
    turns: tuple[ScriptedTurn, ...] = Field(min_length=1)
    """The turns, in order."""


class Script(Authored):
    """Conversations that `prosa check` plays against a playbook."""

    playbook: Text
    """The playbook's id."""
    conversations: tuple[ScriptedConversation, ...] = Field(min_length=1)
    """Each starts afresh."""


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
        return f"[{', '.join(value)}]"
    return {"None": "null", "True": "true", "False": "false"}.get(str(value), str(value))


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
