"""The values of a field's type that a clause holds."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from domain.dialogue.progress import FieldValue
from domain.dialogue.understanding.intents import is_question, opener, verdict
from domain.fields.choices import options_of
from domain.fields.dates import Calendar
from domain.fields.identifiers import SHAPES, identifiers_in, region_of
from domain.fields.labels import mentions, words_of
from domain.fields.names import name_in, written
from domain.fields.numbers import Number, numbers_in
from domain.fields.stored import fits
from domain.languages import LEXICONS, Cue
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word
from domain.languages.vocabulary import singular
from domain.playbook.model import Field, Playbook

_NO_ANSWER = SOCIAL | {Cue.DONT_KNOW, Cue.REPEAT, Cue.WAIT, Cue.SKIP}


class Finding(NamedTuple):
    # None when it has the type's shape and fails its check.
    value: FieldValue | None
    words: list[Word]
    clause: Clause


class Finder:
    def __init__(self, message: ParsedText, playbook: Playbook, now: datetime) -> None:
        self.message = message
        self.playbook = playbook
        self.now = now
        self.lexicon = message.lexicon

    def find(
        self, field: Field, clause: Clause, labels: Collection[Word] = (), *, asked: bool
    ) -> list[Finding]:
        """With `asked`, the clause is known to be about this field, so looser answers count."""
        message = self.message
        found: list[tuple[FieldValue | None, list[Word]]] = []
        if field.type in SHAPES:
            found += identifiers_in(field.type, clause, message, self.playbook)
        elif field.type in ("integer", "number"):
            for number in numbers_in(clause, message):
                if self._counts(field, number, clause, asked):
                    found.append((number.value if fits(field, number.value) else None, number.words))
        elif field.type == "date":
            days = self.calendar(field).dates_in(clause, message)
            found += [(day.isoformat() if day else None, words) for day, words in days]
        elif field.type == "choice":
            options = options_of(field.options, self.lexicon)
            picked = (asked and options.containing(clause, message)) or options.described(
                clause, whole=not asked
            )
            found += [picked] if picked else []
        elif field.type == "boolean":
            if (answer := verdict(clause, message, words_of(field, self.lexicon).asked)) is not None:
                found.append((answer, clause.words))
        elif field.type == "name" and (name := name_in(clause, message, labels)):
            found.append((written(name, message), name))
        return [Finding(value, words, clause) for value, words in found]

    def _counts(self, field: Field, number: Number, clause: Clause, asked: bool) -> bool:
        """Whether a number is an amount of this field's, and not an article, an hour or part of a code."""
        lexicon, words, last = self.lexicon, clause.words, number.words[-1]
        own = words_of(field, lexicon).asked
        before = words[: words.index(number.words[0])][-1:]
        after = words[words.index(last) + 1 :][:1]
        if len(number.words) == 1 and last.text in lexicon.articles:
            only = any(word.text in ("so", "apenas", "somente", "only", "just") for word in (*before, *after))
            on_the_point = all(word is last or singular(word.text) in own for word in clause.content)
            return only or (asked and on_the_point and not clause.cues & {Cue.WAIT, Cue.DONT_KNOW})
        glued = any(word.end == number.words[0].start and word.weighty for word in before)
        if glued or any(word.text[0].isdigit() and not word.taken for word in (*before, *after)):
            return False
        spans_time = (
            "h",
            "hora",
            "horas",
            "minuto",
            "minutos",
            "am",
            "pm",
            "minutes",
            "hours",
            *lexicon.days_in,
        )
        timed = any(word.text in spans_time and singular(word.text) not in own for word in after)
        return not timed or not own.isdisjoint(("tempo", "prazo", "duracao", "long", "duration"))

    def calendar(self, field: Field) -> Calendar:
        lexicon, own = self.lexicon, words_of(field, self.lexicon).asked
        birth = any(singular(word) in own for word in lexicon.birth)
        return Calendar(
            today=self.now.astimezone(self.playbook.zone).date(),
            lexicon=lexicon,
            month_first=self.playbook.language == "en" and region_of(self.playbook) == "US",
            backwards=birth or any(singular(word) in own for word in lexicon.past),
            needs_year=birth,
        )


def parse_value(field: Field, text: str, playbook: Playbook, now: datetime) -> FieldValue | None:
    """The stored form of the one value of the field's type that `text` gives, or None."""
    if text in field.options:
        return text
    lexicon = LEXICONS[playbook.language]
    message = ParsedText(text, lexicon)
    if field.type == "text":
        # Whoever proposed it, a question, a greeting or "não sei" is no answer.
        stated = [clause for clause in message.clauses if not is_question(clause)]
        empty = all(not clause.content and clause.cues and clause.cues <= _NO_ANSWER for clause in stated)
        return None if empty else message.text
    if field.type == "choice":
        options = options_of(field.options, lexicon)
        pointed = next(
            filter(None, (options.pointed_at(clause, message) for clause in message.clauses)), None
        )
        if option := options.named(message) or (pointed and pointed[0]):
            return option
    finder, wording = Finder(message, playbook, now), {field.id: words_of(field, lexicon)}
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
    if fits(field, value):
        return value
    readable = type(value) is int and abs(value) < 10**20 and field.type != "boolean"
    return parse_value(field, str(value), playbook, now) if readable else None
