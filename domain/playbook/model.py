"""A playbook: all that makes one assistant differ from another."""

from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

import pydantic
from pydantic import BeforeValidator, field_validator, model_validator

from domain.crm.receiver import Receiver
from domain.outreach.settings import DEFAULT_QUIET_HOURS, Nudges, QuietHours, Survey
from domain.phrases import PHRASES, fill, placeholders
from domain.playbook import hours as business_hours
from domain.playbook.field import Field
from domain.playbook.references import problems_in
from domain.playbook.sections import (
    ApprovedTemplate,
    CannedReply,
    Channels,
    Days,
    Handoff,
    Shift,
    Team,
    Timers,
)
from domain.playbook.systems import Database, System
from domain.playbook.topic import Topic
from domain.playbook.validation import (
    Authored,
    OneOrMore,
    Slug,
    Text,
    checked_by,
    once,
    only_placeholders,
    or_id,
    problem,
    problems,
    unknown,
)  # fmt: skip

Language = Literal["pt-BR", "en"]
Access = Literal["public", "members", "listed"]
Holiday = Annotated[Text, checked_by(business_hours.holiday)]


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
    """Files or folders that questions are answered from: PDF, DOCX, XLSX, CSV, HTML, Markdown or text."""
    synonyms: dict[Text, OneOrMore[Text]] = pydantic.Field(default={})
    """Words that mean the same, as in `VR: vale-refeição`."""
    systems: dict[Slug, System] = pydantic.Field(default={})
    """The HTTP APIs that steps may call, by name."""
    databases: dict[Slug, Database] = pydantic.Field(default={})
    """The databases that steps may query, by name."""
    calls_per_hour: int = pydantic.Field(default=10, gt=0)
    """How many different calls one contact may cause in an hour, for each step."""
    events: Receiver | None = None
    """Where this playbook's events go, instead of PROSA_EVENTS_URL. `${NAME}` reads the environment."""
    handoff: Annotated[Handoff | None, BeforeValidator(_switch, json_schema_input_type=Handoff | bool)] = (
        Handoff()
    )
    """Who is told of a handoff, or `false` for an assistant that never hands off."""
    teams: dict[Slug, Team] = pydantic.Field(default={})
    """The departments that handoffs go to, by id."""
    nudges: Nudges = ()
    """What to say, and when, to a customer who leaves a question unanswered."""
    survey: Survey | None = None
    """A rating to ask for once a session is resolved."""
    quiet_hours: QuietHours = DEFAULT_QUIET_HOURS
    """When reminders, sheets and late nudges wait, or `false`."""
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

    @cached_property
    def offered(self) -> tuple[Topic, ...]:
        """The topics that a customer may be shown, or be taken to want."""
        return tuple(topic for topic in self.topics if not topic.hidden)

    @cached_property
    def has_steps(self) -> bool:
        """Whether it does more than ask. In one that does not, braces round an unknown name are text."""
        steps = [*self.collect, *(step for it in self.topics for step in (*it.questions, *it.on_confirm))]
        return any(not isinstance(it, Field) or it.when or it.end or it.options_from for it in steps)

    def topic(self, id: str | None) -> Topic | None:
        return next((topic for topic in self.topics if topic.id == id), None)

    def fields_of(self, topic_id: str | None) -> list[Field]:
        """All that a session on this topic may be asked, on any branch. A session's own are `Form.fields`."""
        topic = self.topic(topic_id)
        return [*(topic.fields if topic else ()), *self.collect]

    def team_for(self, topic_id: str | None) -> str | None:
        """The team that gets a handoff for which no step names one."""
        topic = self.topic(topic_id)
        return (topic.team if topic else None) or (self.handoff.team if self.handoff else None)

    def hours_of(self, team: str | None) -> dict[str, tuple[str, ...]]:
        return (self.teams[team].hours if team in self.teams else None) or self.hours

    def say(self, key: str, /, **values: object) -> str:
        return fill(self.phrases.get(key) or PHRASES[key][self.language], values)

    def next_opening(self, now: datetime, team: str | None = None) -> datetime:
        """`now` while the team is in, and otherwise when it is back."""
        return business_hours.next_opening(now, self.hours_of(team), self.holidays, self.zone)

    def opening_notice(self, now: datetime, team: str | None = None) -> str | None:
        """Outside business hours, a sentence that says when to expect someone."""
        if (opening := self.next_opening(now, team)) == now:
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
        return or_id(data, "name")

    @field_validator("timezone")
    @classmethod
    def _zone_exists(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"'{name}' is not an IANA time zone, such as America/Sao_Paulo") from None
        return name

    @field_validator("teams")
    @classmethod
    def _titles(cls, teams: dict[str, Team]) -> dict[str, Team]:
        return {id: team.model_copy(update={"title": team.title or id}) for id, team in teams.items()}

    @field_validator("phrases")
    @classmethod
    def _phrases_exist(cls, phrases: dict[str, str]) -> dict[str, str]:
        for key, text in phrases.items():
            if key not in PHRASES:
                raise problem(unknown("phrase", key, PHRASES), key)
            only_placeholders(placeholders(" ".join(PHRASES[key].values())), text, key)
        return phrases

    @model_validator(mode="after")
    def _ids_are_distinct(self) -> Self:
        once("topic id", "topics", (topic.id for topic in self.topics))
        # A topic's answers and the collected ones are stored together.
        for topic in self.topics:
            taken = (step.name for step in (*topic.questions, *topic.on_confirm) if step.name)
            once("field id", "collect", (f.id for f in self.collect), taken)
        once("field id", "collect", (field.id for field in self.collect))
        once("template", "templates", (template.name for template in self.templates))
        return self

    @model_validator(mode="after")
    def _steps_name_what_exists(self) -> Self:
        if found := problems_in(self):
            raise problems(found)
        return self
