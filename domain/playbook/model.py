"""A playbook: all that makes one assistant differ from another."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

import pydantic
from pydantic import BeforeValidator, field_validator, model_validator

from domain.phrases import PHRASES, fill, placeholders
from domain.playbook import hours as business_hours
from domain.playbook.validation import Authored, OneOrMore, Text, checked_by, matching, problem, unknown

Language = Literal["pt-BR", "en"]
Access = Literal["public", "members", "listed"]
FieldType = Literal[
    "text", "name", "integer", "number", "boolean", "choice", "date",
    "email", "phone", "cpf", "cnpj", "cep", "file",
]  # fmt: skip

# Ids go into URLs, file names and store keys.
Slug = Annotated[
    str,
    matching(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", "an id: use up to 64 unaccented letters, digits, - and _"),
]
Address = Annotated[Text, matching(r"[^@\s,;<>]+@[^@\s,;<>]+", "one e-mail address")]
Seconds = Annotated[float, pydantic.Field(gt=0, le=366 * 86_400)]
Days = Annotated[str, checked_by(business_hours.weekdays)]
Shift = Annotated[Text, checked_by(business_hours.shift)]
Holiday = Annotated[Text, checked_by(business_hours.holiday)]


def _once(what: str, key: str, values: Iterable[str], taken: Iterable[str] = ()) -> None:
    seen = set(taken)
    for position, value in enumerate(values):
        if value in seen:
            raise problem(f"the {what} '{value}' is used twice", key, position)
        seen.add(value)


def _only_placeholders(given: set[str], text: str, key: str) -> None:
    if strange := placeholders(text) - given:
        raise problem(unknown("placeholder", min(strange), sorted(given)), key)


def _or_id(data: Any, key: str) -> Any:
    if isinstance(data, dict) and data.get("id") and not data.get(key):
        return data | {key: str(data["id"])}
    return data


class Field(Authored):
    """Something to ask the customer."""

    id: Slug
    """The name that the answer is stored under."""
    label: Text = ""
    """How the summary and the console name it. Defaults to the id."""
    ask: Text
    """The question."""
    type: FieldType = "text"
    """What counts as an answer, and its stored form."""
    options: OneOrMore[Text] = ()
    """The answers to a `choice`."""
    required: bool = True
    """With `false`, the customer may skip it."""

    @model_validator(mode="before")
    @classmethod
    def _label(cls, data: Any) -> Any:
        return _or_id(data, "label")

    @model_validator(mode="after")
    def _options_fit_the_type(self) -> Self:
        if self.type == "choice" and len(self.options) < 2:
            raise problem("a choice needs at least two options", "type")
        if self.type != "choice" and self.options:
            raise problem("options need `type: choice`", "options")
        _once("option", "options", (option.casefold() for option in self.options))
        return self


class Topic(Authored):
    """One subject of the portfolio."""

    id: Slug
    """The name that sessions record."""
    title: Text = ""
    """How it is offered to the customer. Defaults to the id."""
    examples: OneOrMore[Text] = ()
    """Ways in which customers bring it up."""
    questions: tuple[Field, ...] = ()
    """What to ask about it, in order."""

    @model_validator(mode="before")
    @classmethod
    def _title(cls, data: Any) -> Any:
        return _or_id(data, "title")

    @model_validator(mode="after")
    def _ids_are_distinct(self) -> Self:
        _once("field id", "questions", (field.id for field in self.questions))
        return self


class Channels(Authored):
    """The WhatsApp numbers that lead to this context."""

    meta: OneOrMore[Text] = ()
    """Each number's `phone_number_id` in Meta's Cloud API."""
    evolution: OneOrMore[Text] = ()
    """Evolution API instance names."""


class Handoff(Authored):
    """Who is told that a customer is waiting."""

    notify: OneOrMore[Address] = ()
    """Addresses mailed at once, and again until someone takes over."""
    escalate: OneOrMore[Address] = ()
    """Addresses that join in when the reminders go unheeded."""
    escalate_after: int = pydantic.Field(default=2, ge=0)
    """How many reminders go out before `escalate` joins in."""
    target: Seconds = 900.0
    """Seconds to takeover, after which the console marks the session overdue."""


class ApprovedTemplate(Authored):
    """A message template that Meta has approved, for use after 24 hours."""

    name: Text
    """Its name at Meta."""
    params: OneOrMore[Text] = ()
    """Its parameters, in order."""
    language: Text | None = None
    """Its language code at Meta, such as `pt_BR`. Defaults to the playbook's language."""
    text: Text | None = None
    """Its wording, with `{param}` placeholders, as the transcript shows it."""

    @model_validator(mode="after")
    def _text_names_only_params(self) -> Self:
        _only_placeholders(set(self.params), self.text or "", "text")
        return self


class Timers(Authored):
    """Waits, in seconds."""

    renotify: Seconds = 300.0
    """Until the first reminder of a pending handoff. Later ones wait longer."""
    idle: Seconds = 82_800.0
    """Of silence, after which a session with the bot closes."""
    burst: float = pydantic.Field(default=1.5, ge=0, le=60)
    """To wait for more WhatsApp lines before answering."""
    unanswered: Seconds = 600.0
    """Until an owner is reminded of a customer who awaits their answer."""
    human_idle: Seconds = 259_200.0
    """Of silence after the owner's last word, after which the session closes."""


class CannedReply(Authored):
    """A ready-made reply for operators."""

    title: Text
    """Its name in the console."""
    text: Text
    """The reply."""


def _list_phrases(schema: dict[str, Any]) -> None:
    schema["additionalProperties"] = False
    schema["properties"] = {
        key: {"type": "string", "description": "\n".join(f"{name}: {text}" for name, text in texts.items())}
        for key, texts in PHRASES.items()
    }


def _switch(value: object) -> object:
    return {"false": None, "true": Handoff()}.get(str(value).lower(), value)


class Playbook(Authored):
    """One assistant: what it offers, asks and knows, and whom it calls."""

    id: Slug
    """The context's id, as in `id_context` and in URLs."""
    name: Text = ""
    """The name that customers see. Defaults to the id."""
    description: str = ""
    """What this assistant is for."""
    language: Language = "pt-BR"
    """The language that it speaks and understands."""
    access: Access = "listed"
    """Who may talk to it: anyone, any active directory user, or the users whose payload lists it."""
    channels: Channels = Channels()
    """The WhatsApp numbers that lead here."""
    topics: tuple[Topic, ...] = ()
    """The portfolio. With none, the assistant only answers questions."""
    out_of_scope: OneOrMore[Text] = ()
    """Subjects that it politely turns down."""
    collect: tuple[Field, ...] = ()
    """What to ask after any topic's own questions."""
    knowledge: OneOrMore[Text] = ()
    """Markdown or plain text files, beside the playbook, that questions are answered from."""
    handoff: Annotated[Handoff | None, BeforeValidator(_switch, json_schema_input_type=Handoff | bool)] = (
        Handoff()
    )
    """Who is told of a handoff, or `false` for an assistant that never hands off."""
    templates: tuple[ApprovedTemplate, ...] = ()
    """Templates that operators may send after Meta's 24-hour window."""
    timers: Timers = Timers()
    """How long to wait before reminding, closing and answering."""
    timezone: Text = "America/Sao_Paulo"
    """The IANA time zone of the hours, and of dates that customers give."""
    hours: dict[Days, OneOrMore[Shift]] = pydantic.Field(default={})
    """When the team is in, such as `mon-fri: [09:00-12:00, 13:00-18:00]`. With none, it always is."""
    holidays: OneOrMore[Holiday] = ()
    """Days off: `YYYY-MM-DD`, or `MM-DD` for every year."""
    canned: tuple[CannedReply, ...] = ()
    """Ready-made replies for operators."""
    phrases: dict[str, Text] = pydantic.Field(default={}, json_schema_extra=_list_phrases)
    """Your own wording for any sentence that Prosa says."""

    # By identity, so that whatever is derived from a playbook can be cached on it at no cost per turn.
    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    @property
    def is_private(self) -> bool:
        return self.access != "public"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def say(self, key: str, /, **values: object) -> str:
        return fill(self.phrases.get(key) or PHRASES[key][self.language], values)

    def next_opening(self, now: datetime) -> datetime:
        """`now` while the team is in, and otherwise when it is back."""
        return business_hours.next_opening(now, self.hours, self.holidays, self.zone)

    def opening_notice(self, now: datetime) -> str | None:
        """Outside business hours, a sentence that says when to expect someone."""
        if (opening := self.next_opening(now)) == now:
            return None
        from babel.dates import format_date, format_skeleton, format_time

        local, locale = opening.astimezone(self.zone), self.language.replace("-", "_")
        days = (local.date() - now.astimezone(self.zone).date()).days
        return self.say(
            {0: "opens_today", 1: "opens_tomorrow"}.get(days, "opens_later"),
            time=format_time(local, "short", locale=locale),
            weekday=format_date(local, "EEEE", locale=locale),
            date=format_skeleton("MMMMd", local, locale=locale),
        )

    @model_validator(mode="before")
    @classmethod
    def _name(cls, data: Any) -> Any:
        return _or_id(data, "name")

    @field_validator("timezone")
    @classmethod
    def _zone_exists(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"'{name}' is not an IANA time zone, such as America/Sao_Paulo") from None
        return name

    @field_validator("phrases")
    @classmethod
    def _phrases_exist(cls, phrases: dict[str, str]) -> dict[str, str]:
        for key, text in phrases.items():
            if key not in PHRASES:
                raise problem(unknown("phrase", key, PHRASES), key)
            _only_placeholders(placeholders(" ".join(PHRASES[key].values())), text, key)
        return phrases

    @model_validator(mode="after")
    def _ids_are_distinct(self) -> Self:
        _once("topic id", "topics", (topic.id for topic in self.topics))
        # A topic's answers and the collected ones are stored together.
        for topic in self.topics:
            _once("field id", "collect", (f.id for f in self.collect), (f.id for f in topic.questions))
        _once("field id", "collect", (field.id for field in self.collect))
        _once("template", "templates", (template.name for template in self.templates))
        return self
