"""A field's value in its stored form: checking one from outside a conversation, and showing one."""

from datetime import datetime

from domain.fields import FieldValue
from domain.fields.types import type_of
from domain.fields.types.base import ValueType
from domain.fields.values import parse_value
from domain.languages import fold
from domain.playbook.field import Field
from domain.playbook.model import Playbook


class RefusedValueError(ValueError):
    """Its text is the cause, in the playbook's language."""


def validate(field: Field, value: FieldValue, playbook: Playbook, now: datetime) -> FieldValue:
    """The stored form of a value, given as people type it or as JSON has it."""
    kind = type_of(field)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    stored: FieldValue | None = value
    if field.type == "choice":
        # A program or a sheet gives an id or a label. Its "2" is no place in a list that it never saw.
        named = (
            it.id for it in field.choices if fold(str(value).strip()) in (fold(str(it.id)), fold(it.label))
        )
        stored = value if kind.fits(value) else next(named, None)
    elif isinstance(value, str) or (type(value) is int and abs(value) < 10**20 and not kind.fits(value)):
        stored = parse_value(field, str(value), playbook, now)
    if stored is None:
        raise RefusedValueError(playbook.say(f"invalid_{field.type}"))
    if refusal := kind.refusal(stored, playbook, now.astimezone(playbook.zone).date()):
        raise RefusedValueError(refusal)
    return stored


def fits(field: Field, value: FieldValue) -> bool:
    return type_of(field).fits(value)


def display(field: Field, value: FieldValue, playbook: Playbook) -> str:
    """An answer given before its field changed type is shown as what it is."""
    if fits(field, value):
        return type_of(field).show(value, playbook)
    if isinstance(value, str):
        return ValueType(field).show(value, playbook)
    former = field.model_copy(update={"type": "boolean" if isinstance(value, bool) else "number"})
    return type_of(former).show(value, playbook)
