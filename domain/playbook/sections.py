"""A playbook's small sections: numbers, handoff, teams, templates, timers and canned replies."""

from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import ModelWrapValidatorHandler, PrivateAttr, model_validator

from domain.playbook import hours as business_hours
from domain.playbook.validation import (
    Address,
    Authored,
    OneOrMore,
    Seconds,
    Slug,
    Text,
    checked_by,
    matching,
    only_placeholders,
)  # fmt: skip
from domain.team.operators import NAME

Days = Annotated[str, checked_by(business_hours.weekdays)]
Shift = Annotated[Text, checked_by(business_hours.shift)]
Member = Annotated[Text, pydantic.AfterValidator(str.lower), matching(NAME, "an operator's name")]


class Channels(Authored):
    """The WhatsApp numbers that lead to this context."""

    meta: OneOrMore[Text] = ()
    """Each number's `phone_number_id` in Meta's Cloud API."""
    evolution: OneOrMore[Text] = ()
    """Evolution API instance names."""
    _order: tuple[str, ...] = PrivateAttr(())

    @model_validator(mode="wrap")
    @classmethod
    def _keep_the_order(cls, data: Any, build: ModelWrapValidatorHandler[Self]) -> Self:
        channels = build(data)
        if isinstance(data, dict):
            channels._order = tuple(data)
        return channels

    @property
    def numbers(self) -> list[tuple[str, str]]:
        """Each with its provider, as written: outreach goes by the first."""
        return [(channel, account) for channel in self._order for account in getattr(self, channel)]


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
    team: Slug | None = None
    """The team that gets a handoff whose topic or step names none."""


class Team(Authored):
    """A department, with a queue of its own."""

    title: Text = ""
    """How the console names it. Defaults to the id."""
    members: OneOrMore[Member] = ()
    """Its operators, by name."""
    assign: Literal["manual", "auto"] = "manual"
    """With `auto`, whoever has waited longest goes to the available member with the fewest sessions."""
    notify: OneOrMore[Address] = ()
    """Addresses mailed about its handoffs."""
    hours: dict[Days, OneOrMore[Shift]] = pydantic.Field(default={})
    """When it is in. Defaults to the playbook's hours."""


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

    @pydantic.model_validator(mode="after")
    def _text_names_only_params(self) -> Self:
        only_placeholders(set(self.params), self.text or "", "text")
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
