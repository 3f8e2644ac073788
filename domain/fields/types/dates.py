"""A day, stored as YYYY-MM-DD."""

import re
from collections.abc import Collection, Iterable
from datetime import date

from domain.fields import FieldValue
from domain.fields.calendar import Calendar
from domain.fields.labels import words_of
from domain.fields.types.base import Match, Source, ValueType
from domain.fields.types.identifiers import region_of
from domain.languages import LEXICONS
from domain.languages.parsing import Clause, Word
from domain.languages.vocabulary import singular
from domain.playbook.model import Playbook


class DateType(ValueType):
    stored = re.compile(r"\d{4}-\d\d-\d\d")

    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        days = self.calendar(source).dates_in(clause, source.message)
        return [(day.isoformat() if day else None, words) for day, words in days]

    def calendar(self, source: Source) -> Calendar:
        lexicon, playbook = source.message.lexicon, source.playbook
        own = words_of(self.field, lexicon).asked
        birth = any(singular(word) in own for word in lexicon.birth)
        return Calendar(
            today=source.now.astimezone(playbook.zone).date(),
            lexicon=lexicon,
            month_first=region_of(playbook) in lexicon.month_first_in,
            backwards=birth or any(singular(word) in own for word in lexicon.past),
            needs_year=birth,
        )

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        from babel.dates import format_date

        lexicon = LEXICONS[playbook.language]
        try:
            return format_date(date.fromisoformat(str(value)), lexicon.date_format, lexicon.locale)
        except ValueError:  # It was typed as text, before the field became a date.
            return str(value)
