"""Reading a field's value out of a message."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from domain.fields import FieldValue
from domain.fields.labels import mentions, words_of
from domain.fields.leftovers import Certainty, Leftovers
from domain.fields.source import Source
from domain.fields.types import type_of
from domain.languages import LEXICONS
from domain.languages.intents import opener
from domain.languages.parsing import Clause, ParsedText, Word
from domain.playbook.field import Field
from domain.playbook.model import Playbook


class Finding(NamedTuple):
    # None when it has the type's shape and fails its check.
    value: FieldValue | None
    words: list[Word]
    clause: Clause
    # Set where the value was worked out from several parts, which are not weighed again.
    certainty: Certainty | None = None


def find(
    field: Field, clause: Clause, source: Source, labels: Collection[Word] = (), *, asked: bool
) -> list[Finding]:
    return [
        Finding(value, words, clause) for value, words in type_of(field).read(clause, source, labels, asked)
    ]


def weigh(field: Field, finding: Finding, source: Source, known: Collection[Word] = ()) -> Certainty:
    if finding.certainty is not None:
        return finding.certainty
    return type_of(field).weigh(Leftovers(field, finding.words, finding.clause, source, known))


def parse_value(field: Field, text: str, playbook: Playbook, now: datetime) -> FieldValue | None:
    """The stored form of the one value that `text` gives, where the text is known to be meant as one."""
    message = ParsedText(text, LEXICONS[playbook.language])
    source, wording = Source(message, playbook, now), {field.id: words_of(field, message.lexicon)}
    if (whole := type_of(field).read_whole(source)) is not None:
        return whole
    # Doubt about a name is only whether the word is one, and here it is given as one.
    least = Certainty.DOUBTFUL if field.type == "name" else Certainty.SURE
    values = set()
    for clause in message.clauses:
        if not opener(clause, message.lexicon) and not (field.type == "name" and clause.asked):
            labels = mentions(clause, wording).get(field.id, ())
            found = find(field, clause, source, labels, asked=True)
            values |= {it.value for it in found if weigh(field, it, source, labels) >= least}
    values.discard(None)
    return values.pop() if len(values) == 1 else None
