"""What a script may expect of a turn's calls and reminders."""

import json
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from pydantic import (
    AliasChoices,
    BeforeValidator,
    Field,
    JsonValue,
    NaiveDatetime,
    WithJsonSchema,
    model_validator,
)

from domain.playbook.actions import METHODS
from domain.playbook.step import Json
from domain.playbook.validation import Authored, Text
from domain.steps.calls import Call
from domain.steps.reminders import Reminder

LocalTime = Annotated[NaiveDatetime, WithJsonSchema({"type": "string"})]


class ExpectedCall(Authored):
    """A call. Only what is written down is checked."""

    id: Text | None = Field(default=None, validation_alias=AliasChoices("id", "step"))
    """The step's id."""
    system: Text | None = None
    """The system, the database or the function."""
    method: Text | None = None
    """Such as POST. `post: PATH` gives the method and the path at once."""
    path: Text | None = None
    """With its query, percent-encoded or not."""
    body: Json = Field(default=None, alias="json")
    """Keys that the body must have; for a function, its values; for a query, its parameters."""

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, data: Any) -> Any:
        if isinstance(data, str):
            method, _, path = data.partition(" ")
            data = {"method": method, "path": path} if path else {"path" if "/" in data else "id": data}
        for method in METHODS if isinstance(data, dict) else ():
            if method in data:
                data = {key: it for key, it in data.items() if key != method} | {
                    "method": method,
                    "path": data[method],
                }
        return data

    def is_met_by(self, call: Call) -> bool:
        return (
            self.id in (None, call.step)
            and self.system in (None, call.target)
            and (self.method or call.method).upper() == call.method
            and self.path in (None, call.text, unquote(call.text))
            and (self.body is None or _holds(call.data, self.body))
        )

    def __str__(self) -> str:
        return _words(self.id, self.system, self.method and self.method.upper(), self.path, data=self.body)


def _listed(calls: Any) -> Any:
    """`{consulta: POST /consultas}` names each call by its step."""
    if isinstance(calls, dict):
        named = ((id, ExpectedCall.model_validate(call or {})) for id, call in calls.items())
        return [call.model_copy(update={"id": id}) for id, call in named]
    return [calls] if isinstance(calls, str) else calls


ExpectedCalls = Annotated[
    tuple[ExpectedCall, ...],
    BeforeValidator(_listed, json_schema_input_type=list[str | dict[str, Any]] | dict[str, Any] | str),
]


class ExpectedReminder(Authored):
    """A reminder that is scheduled or cancelled. Only what is written down is checked."""

    remind: Text | None = None
    """The topic of one that is scheduled."""
    cancel_reminder: Text | None = None
    """The topic of one that is cancelled."""
    key: Text | None = None
    """Its key."""
    at: LocalTime | None = None
    """When it goes, in the playbook's time zone."""

    @classmethod
    def of(cls, reminder: Reminder, zone: ZoneInfo) -> "ExpectedReminder":
        at: datetime | None = reminder.send_at and reminder.send_at.astimezone(zone).replace(tzinfo=None)
        kind = "cancel_reminder" if reminder.cancel else "remind"
        return cls.model_validate({kind: reminder.topic, "key": reminder.key, "at": at})

    def is_met_by(self, other: "ExpectedReminder") -> bool:
        return all(getattr(self, key) == getattr(other, key) for key in self.model_fields_set)

    def __str__(self) -> str:
        return "{" + ", ".join(f"{key}: {value}" for key, value in self if value) + "}"


def described(call: Call) -> str:
    if call.kind == "file":
        return f"file {call.text}"
    request = (call.method, call.text) if call.kind == "http" else ()
    return _words(call.step, *request, data=call.data if call.kind != "python" else None)


def _words(*words: str | None, data: JsonValue) -> str:
    return " ".join(filter(None, [*words, None if data is None else json.dumps(data, ensure_ascii=False)]))


def _holds(data: JsonValue, expected: JsonValue) -> bool:
    if isinstance(data, dict) and isinstance(expected, dict):
        return all(key in data and _holds(data[key], inner) for key, inner in expected.items())
    return data == expected
