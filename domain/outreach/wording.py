"""What a first message says, given the channel that it goes by."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from domain.conversation.commands import Opening
from domain.dialogue.policy.walk import open_topic
from domain.errors import Invalid
from domain.fields import FieldValue
from domain.fields.stored import RefusedValueError, validate
from domain.messages import Channel, Sender
from domain.outreach.message import OutreachWording
from domain.playbook.model import Playbook
from domain.playbook.templates import fill_template, offered_templates
from domain.playbook.topic import Topic
from domain.playbook.validation import unknown
from domain.session import Session


@dataclass(frozen=True)
class Recipient:
    sender: Sender
    # None for a number that has never written or been written to.
    contact: str | None = None
    user: str | None = None
    # Their open session in the context, or else their last.
    last: Session | None = None

    def takes_text(self, at: datetime) -> bool:
        """Meta's window is open only at the number that they wrote to."""
        if self.sender.channel is not Channel.META:
            return True
        closes_at = (
            self.last and self.last.sender.account == self.sender.account and self.last.window_closes_at
        )
        return bool(closes_at and at < closes_at)

    def known(self, at: datetime) -> dict[str, FieldValue]:
        """What their next session would start with."""
        if not (last := self.last):
            return {}
        return Session.after(
            last, id="", conversation=last.conversation, sender=self.sender, user=self.user, at=at
        ).progress.known


def topic_named(playbook: Playbook, id: str) -> Topic:
    if topic := playbook.topic(id):
        return topic
    raise Invalid("unknown_topic", f"topic: {unknown('topic', id, (each.id for each in playbook.topics))}")


def checked_fields(
    playbook: Playbook, topic: str | None, given: Mapping[str, FieldValue], now: datetime
) -> dict[str, FieldValue]:
    """The values in their stored form."""
    if not topic:
        if given:
            raise Invalid("unknown_field", f"fields: {', '.join(given)} can be filled only with a topic.")
        return {}
    fields, stored = {field.id: field for field in playbook.fields_of(topic_named(playbook, topic).id)}, {}
    for id, value in given.items():
        if id not in fields:
            raise Invalid("unknown_field", f"fields: {unknown('field', id, fields)}", field=id)
        try:
            stored[id] = validate(fields[id], value, playbook, now)
        except RefusedValueError as refusal:
            raise Invalid(
                "bad_value", f"fields.{id}: {value!r:.80} is refused. {refusal}", field=id
            ) from None
    return stored


def opening_for(playbook: Playbook, wording: OutreachWording, to: Recipient, at: datetime) -> Opening:
    """Raises `Invalid` if these words cannot reach them at that time."""
    takes_text, template, text = to.takes_text(at), None, wording.text or ""
    if wording.template and not (text and takes_text):
        template, text = fill_template(playbook, wording.template, wording.params)
        if to.sender.channel.is_provider and to.sender.channel is not Channel.META:
            template, text = None, text if _has_text(playbook, wording.template) else ""
            if not (text or wording.topic):
                detail = f"Only Meta knows the template {wording.template!r}. Give it a text in the playbook."
                raise Invalid("template_has_no_text", detail)
    elif not takes_text:
        raise Invalid(
            "window_closed",
            "Meta takes text only within 24 hours of the customer's last message. "
            "Send an approved template instead.",
            templates=offered_templates(playbook),
        )
    decision = None
    if wording.topic:
        topic = topic_named(playbook, wording.topic).id
        decision = open_topic(
            playbook, topic, wording.fields, to.known(at), at, sender=to.sender, carried=wording.carried
        )
    return Opening(
        sender=to.sender,
        user=to.user,
        text=text,
        template=template,
        template_stands_alone=not takes_text,
        decision=decision,
    )


def _has_text(playbook: Playbook, name: str) -> bool:
    return any(template.text for template in playbook.templates if template.name == name)
