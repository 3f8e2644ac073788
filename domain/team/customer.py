"""A customer as the team reads them: their name, their answers, and canned replies made out to them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from domain.dialogue.form import Form
from domain.errors import Invalid
from domain.fields import FieldValue
from domain.fields.stored import RefusedValueError, display, validate
from domain.playbook.field import Field
from domain.playbook.model import Playbook
from domain.playbook.validation import unknown
from domain.session import Session

# With the comma or space before it, which goes too when there is nothing to put in.
_PLACEHOLDER = re.compile(r"(,? ?)\{([\w-]+)\}")


@dataclass(frozen=True)
class FilledField:
    id: str
    label: str
    value: FieldValue
    shown: str
    # None once the field has left the playbook.
    field: Field | None


def fields_in(playbook: Playbook, session: Session) -> dict[str, Field]:
    """All that the session's topic may ask. Those that it did ask have the options that it offered."""
    fields = (*playbook.fields_of(session.progress.topic), *Form(playbook, session.progress).fields)
    return {field.id: field for field in fields}


def answers_of(playbook: Playbook, session: Session) -> list[FilledField]:
    fields = fields_in(playbook, session)
    return [_answered(playbook, id, value, fields.get(id)) for id, value in session.progress.fields.items()]


def labelled_fields(playbook: Playbook, session: Session) -> list[tuple[str, str]]:
    """The topic and the answers, as a person reads them."""
    topic = playbook.topic(session.progress.topic)
    rows = [(playbook.say("notice_topic"), topic.title)] if topic else []
    return rows + [(answer.label, answer.shown) for answer in answers_of(playbook, session)]


def known_of(playbook: Playbook, session: Session) -> list[FilledField]:
    """The registration data, from this session or an earlier one."""
    known = session.progress.known | session.progress.fields
    return [
        _answered(playbook, each.id, known[each.id], each) for each in playbook.collect if each.id in known
    ]


def name_of(playbook: Playbook, session: Session) -> str | None:
    """The name that the customer gave, or else their profile's."""
    known = session.progress.known | session.progress.fields
    given = (known.get(field.id) for field in playbook.collect if field.type == "name")
    return next((str(name) for name in given if name), session.sender.name)


def personalised(text: str, playbook: Playbook, session: Session, operator: str) -> str:
    """Braces round anything but a field or one of these names stay as they were written."""
    first_name = next(iter((name_of(playbook, session) or "").split()), "")
    values = dict.fromkeys(fields_in(playbook, session), "")
    values |= {each.id: each.shown for each in (*known_of(playbook, session), *answers_of(playbook, session))}
    values |= {
        "nome": first_name,
        "name": first_name,
        "atendente": operator.title(),
        "operator": operator.title(),
    }

    def filled(found: re.Match[str]) -> str:
        value = values.get(found[2])
        return found[0] if value is None else value and found[1] + value

    return _PLACEHOLDER.sub(filled, text).lstrip(", ")


def stored_value(
    playbook: Playbook, fields: Mapping[str, Field], id: str, value: FieldValue, now: datetime
) -> FieldValue:
    """An operator's value for a field, read as the customer's would be."""
    if id not in fields:
        raise Invalid("unknown_field", f"fields: {unknown('field', id, fields)}", field=id)
    try:
        return validate(fields[id], value, playbook, now)
    except RefusedValueError as cause:
        raise Invalid("bad_value", f"{id}: {cause}", field=id, cause=str(cause)) from None


def correction(
    playbook: Playbook, session: Session, given: Mapping[str, FieldValue | None], now: datetime
) -> tuple[dict[str, FieldValue | None], str]:
    """The values to store, and what they change, for the audit trail. A blank withdraws an answer."""
    fields, before = fields_in(playbook, session), {each.id: each for each in answers_of(playbook, session)}
    values: dict[str, FieldValue | None] = {}
    changes = []
    for id, value in given.items():
        after = None
        if (value is not None and str(value).strip()) or not (id in fields or id in before):
            stored = stored_value(playbook, fields, id, "" if value is None else value, now)
            after = _answered(playbook, id, stored, fields[id])
        values[id] = after.value if after else None
        if (either := after or before.get(id)) and after != before.get(id):
            old, new = (each.shown if each else "—" for each in (before.get(id), after))
            changes.append(f"{either.label}: {old} → {new}")
    return values, "; ".join(changes)


def _answered(playbook: Playbook, id: str, value: FieldValue, field: Field | None) -> FilledField:
    shown = display(field or Field.model_construct(id=id, ask=id), value, playbook)
    return FilledField(id, field.label if field else id, value, shown, field)
