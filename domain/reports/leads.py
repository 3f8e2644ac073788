"""Leads as the rows of a spreadsheet."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import phonenumbers

from domain.fields import FieldValue
from domain.fields.stored import display, fits
from domain.phrases import PHRASES
from domain.playbook.field import Field
from domain.playbook.model import Language, Playbook
from domain.session import Session
from domain.team.customer import fields_in, name_of

Cell = str | int | float | datetime | None

_BEFORE = (
    "session_id", "id_context", "created_at", "state", "owner", "close_reason",
    "contact_name", "contact_phone", "contact_email", "topic",
)  # fmt: skip
_AFTER = (
    "other_fields", "team", "labels", "rating",
    "referral_kind", "referral_id", "referral_title", "referral_url", "referral_click_id",
)  # fmt: skip


class Phone(str):
    """A number in its international form, whose plus a CSV file cannot carry."""

    __slots__ = ()


def worded(key: str, language: Language | None) -> str:
    """With no language a file is for programs, and keeps its codes."""
    return PHRASES.get(f"export_{key}", {}).get(language or "", key)


@dataclass
class LeadSheet:
    playbooks: Sequence[Playbook]
    language: Language | None

    @cached_property
    def _labels(self) -> dict[str, str]:
        fields = (
            field
            for playbook in self.playbooks
            for field in (*playbook.collect, *(each for topic in playbook.topics for each in topic.fields))
        )
        labels: dict[str, str] = {}
        for field in fields:
            labels.setdefault(field.id, field.label if self.language else field.id)
        return labels

    @property
    def header(self) -> list[Cell]:
        before, after = ([worded(key, self.language) for key in keys] for keys in (_BEFORE, _AFTER))
        return [*before, *self._labels.values(), *after]

    def row(self, playbook: Playbook, session: Session) -> list[Cell]:
        fields, sender, referral = fields_in(playbook, session), session.sender, session.referral
        answers = {
            id: _cell(playbook, fields.get(id), value) for id, value in session.progress.fields.items()
        }
        others = {id: value for id, value in answers.items() if id not in self._labels}
        topic, team = playbook.topic(session.progress.topic), playbook.teams.get(session.team or "")
        is_worded = self.language is not None
        return [
            session.id,
            playbook.name if is_worded else playbook.id,
            session.created_at.astimezone(playbook.zone).replace(tzinfo=None, microsecond=0),
            worded(session.state, self.language),
            session.owner,
            session.close_reason and worded(session.close_reason, self.language),
            name_of(playbook, session) if is_worded else sender.name,
            sender.phone and _phone(sender.phone),
            sender.email,
            topic.title if topic and is_worded else session.progress.topic,
            *map(answers.get, self._labels),
            json.dumps(others, ensure_ascii=False) if others else None,
            team.title if team and is_worded else session.team,
            ", ".join(session.labels),
            session.rating,
            *(getattr(referral, part, None) for part in ("kind", "id", "title", "url", "click_id")),
        ]


def in_language(playbook: Playbook, language: Language | None) -> Playbook:
    """One that shows dates, yes and no as the reader of the file has them."""
    if language in (None, playbook.language):
        return playbook
    return playbook.model_copy(update={"language": language, "phrases": {}})


def _cell(playbook: Playbook, field: Field | None, value: FieldValue) -> Cell:
    """Numbers stay numbers, and text is never cut short, as a summary would."""
    if isinstance(value, bool):
        return playbook.say("yes" if value else "no")
    if field is None or field.type in ("text", "name", "integer", "number") or not fits(field, value):
        return value
    return _phone(str(value)) if field.type == "phone" else display(field, value, playbook)


def _phone(number: str) -> Phone:
    try:
        parsed = phonenumbers.parse(number)
    except phonenumbers.NumberParseException:
        return Phone(number)
    return Phone(phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.INTERNATIONAL))
