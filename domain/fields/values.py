"""Reading a field's value out of a message."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from domain.fields import FieldValue
from domain.fields.labels import mentions, words_of
from domain.fields.types import type_of
from domain.fields.types.base import Source
from domain.languages import LEXICONS
from domain.languages.intents import opener
from domain.languages.parsing import Clause, ParsedText, Word
from domain.playbook.model import Field, Playbook


class Finding(NamedTuple):
    # None when it has the type's shape and fails its check.
    value: FieldValue | None
    words: list[Word]
    clause: Clause


class Finder:
    def __init__(self, message: ParsedText, playbook: Playbook, now: datetime) -> None:
        self.source = Source(message, playbook, now)
        self.message, self.playbook, self.lexicon = message, playbook, message.lexicon

    def find(
        self, field: Field, clause: Clause, labels: Collection[Word] = (), *, asked: bool
    ) -> list[Finding]:
        found = type_of(field).read(clause, self.source, labels, asked)
        return [Finding(value, words, clause) for value, words in found]


def parse_value(field: Field, text: str, playbook: Playbook, now: datetime) -> FieldValue | None:
    """The stored form of the one value of the field's type that `text` gives, or None."""
    if text in field.options:
        return text
    message = ParsedText(text, LEXICONS[playbook.language])
    finder, wording = Finder(message, playbook, now), {field.id: words_of(field, message.lexicon)}
    if (whole := type_of(field).read_whole(finder.source)) is not None:
        return whole
    values = {
        finding.value
        for clause in message.clauses
        if not opener(clause) and not (field.type == "name" and clause.asked)
        for finding in finder.find(field, clause, mentions(clause, wording).get(field.id, ()), asked=True)
    } - {None}
    return values.pop() if len(values) == 1 else None


def checked(field: Field, value: FieldValue, playbook: Playbook, now: datetime) -> FieldValue | None:
    """A proposed value in its stored form, or None if the field's type refuses it."""
    if isinstance(value, str):
        return parse_value(field, value, playbook, now)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type_of(field).fits(value):
        return value
    readable = type(value) is int and abs(value) < 10**20 and field.type != "boolean"
    return parse_value(field, str(value), playbook, now) if readable else None
