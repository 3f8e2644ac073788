"""A playbook's small sections: numbers, handoff, templates, timers and canned replies."""

from typing import Self

import pydantic

from domain.playbook.validation import Address, Authored, OneOrMore, Seconds, Text, only_placeholders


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
