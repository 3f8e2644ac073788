"""A field's value in its stored form: checking one from outside a conversation, and showing one."""

from datetime import datetime

from domain.fields import FieldValue
from domain.fields.types import type_of
from domain.fields.types.base import ValueType
from domain.fields.values import checked
from domain.playbook.model import Field, Playbook


class RefusedValueError(ValueError):
    """Its text is the cause, in the playbook's language."""


def validate(field: Field, value: FieldValue, playbook: Playbook, now: datetime) -> FieldValue:
    """The stored form of a value, given as people type it or as JSON has it."""
    if (stored := checked(field, value, playbook, now)) is None:
        raise RefusedValueError(playbook.say(f"invalid_{field.type}"))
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
