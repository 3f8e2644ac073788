"""A day, stored as YYYY-MM-DD, and a time of day, stored as HH:MM."""

import re
from collections.abc import Collection, Iterable
from datetime import date, time

from domain.fields import FieldValue
from domain.fields.calendar import Calendar
from domain.fields.labels import words_of
from domain.fields.leftovers import Certainty, Leftovers
from domain.fields.source import Source, region_of
from domain.fields.types.base import Match, ValueType
from domain.languages import LEXICONS, Cue, Lexicon
from domain.languages.clock import times_in, within
from domain.languages.numerals import numbers_in
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word, texts
from domain.playbook.model import Playbook


class DateType(ValueType):
    stored = re.compile(r"\d{4}-\d\d-\d\d")

    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        calendar, content = self.calendar(source), source.message.content
        days = list(calendar.dates_in(clause, source.message))
        # "Ops, 6" corrects an amount.
        asked = asked and not source.message.has(Cue.WRONG, Cue.RATHER) and "*" not in source.message.text
        asked = asked and not any(times_in(clause, source.message))
        if asked and not days and content == clause.content and len(content) == 1 and _is_a_day(content[0]):
            days = [(calendar.resolve({"day": content[0].text}), content)]
        return [(day.isoformat() if day else None, words) for day, words in days]

    def calendar(self, source: Source) -> Calendar:
        times, own = source.lexicon.times, words_of(self.field, source.lexicon).asked
        birth, today = bool(times.birth & own), source.today.isoformat()
        low, high = self.field.bounds(source.today)
        is_past = (high is not None and str(high) <= today) or birth or bool(times.past & own)
        return Calendar(
            today=source.today,
            lexicon=source.lexicon,
            month_first=region_of(source.playbook) in times.month_first_in,
            backwards=is_past and (low is None or str(low) < today),
            needs_year=birth,
            since=source.arrival if self.ends_a_stay(source.lexicon) else None,
        )

    def ends_a_stay(self, lexicon: Lexicon) -> bool:
        return bool(words_of(self.field, lexicon).asked & lexicon.times.ending)

    def weigh(self, leftovers: Leftovers) -> Certainty:
        source, clause, words = leftovers.source, leftovers.clause, leftovers.words
        times, grammar = source.lexicon.times, leftovers.grammar
        hours = [word for said in times_in(clause, source.message) for word in said.words]
        hours += [word for word in clause.words if word.text in times.periods or word.text in times.birth]
        if words_of(self.field, source.lexicon).asked & times.starting:
            hours += [word for word in leftovers.before if word.text in times.starting]
        leftovers = leftovers.without(hours)
        # A date is read whole or not at all.
        parts = {*times.months, *times.weekdays, *times.day_ordinals, *grammar.shifts, *grammar.other}
        parts |= {unit for unit, days in times.days_in.items() if days > 1} | source.lexicon.numerals.half
        loose = [word for word in leftovers.rest if word.weighty and not word.cue]
        if texts(loose) & parts or _has_a_loose_number(leftovers) or _goes_on(leftovers, parts):
            return Certainty.NONE
        if len(words) == 1 and _is_a_day(words[0]):
            return min(Certainty.DOUBTFUL, leftovers.certainty())
        wanted = leftovers.previous is not None and leftovers.previous.text in source.lexicon.numerals.to
        return leftovers.certainty(anchored=wanted and not self.calendar(source).backwards)

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        from babel.dates import format_date

        lexicon = LEXICONS[playbook.language]
        try:
            return format_date(date.fromisoformat(str(value)), lexicon.times.date_format, lexicon.locale)
        except ValueError:  # It was typed as text, before the field became a date.
            return str(value)


class TimeType(ValueType):
    stored = re.compile(r"(?:[01]\d|2[0-3]):[0-5]\d")

    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        message = source.message
        said = list(times_in(clause, message))
        if asked and not said:
            said = [
                it
                for it in times_in(clause, message, bare=True)
                if not _counts_something(it.words, clause, source)
            ]
        return [(self._likeliest(readings, source), words) for readings, words in said]

    def _likeliest(self, readings: list[int], source: Source) -> str | None:
        """ "Às 8" is in the evening where the field's limits, its question or its topic say so."""
        lexicon, periods = source.lexicon, source.lexicon.times.periods
        about = ParsedText(source.topic.title if source.topic else "", lexicon).words
        hints = words_of(self.field, lexicon).asked | texts([*about, *source.message.content])
        hinted = within(readings, [periods[word] for word in hints if word in periods])
        times = [f"{minute // 60:02}:{minute % 60:02}" for minute in (*hinted, *readings)]
        allowed = (it for it in times if not self.refusal(it, source.playbook, source.today))
        return next(allowed, times[0] if times else None)

    def weigh(self, leftovers: Leftovers) -> Certainty:
        source, clause = leftovers.source, leftovers.clause
        times = source.lexicon.times
        days = {*times.periods, *times.named_days, *times.weekdays}
        leftovers = leftovers.without(word for word in clause.words if word.text in days)
        return Certainty.NONE if _has_a_loose_number(leftovers) else leftovers.certainty()

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        from babel.dates import format_time

        shown = format_time(
            time.fromisoformat(str(value)), "short", locale=LEXICONS[playbook.language].locale
        )
        return " ".join(shown.split())


def _is_a_day(word: Word) -> bool:
    return word.text.isascii() and word.text.isdigit() and len(word.text) < 3


def _counts_something(words: list[Word], clause: Clause, source: Source) -> bool:
    times = source.lexicon.times
    days = {*times.periods, *times.named_days, *times.weekdays}
    return any(word.is_content and word.text not in days for word in clause.after(words)[:1])


def _has_a_loose_number(leftovers: Leftovers) -> bool:
    """True of "dia 15 ou 16", but not of "dia 15 para 4 pessoas"."""
    clause, source = leftovers.clause, leftovers.source
    ones = source.lexicon.numerals.ones
    numbers = [it.words for it in numbers_in(clause, source.message) if it.words[0].text not in ones]
    numbers += [[word] for word in clause.words if word.is_figure and not any(word in it for it in numbers)]
    return any(
        words[0] in leftovers.rest and not _counts_something(words, clause, source) for words in numbers
    )


def _goes_on(leftovers: Leftovers, parts: set[str]) -> bool:
    """Whether another clause holds nothing but more of a date, as in "dia 12, de março"."""
    message = leftovers.source.message
    return any(
        clause.content
        and clause.cues <= SOCIAL | {Cue.YES}
        and all(
            word.text in parts or (word.text.isdigit() and len(word.text) == 4) for word in clause.content
        )
        for clause in message.clauses
        if clause is not leftovers.clause
    )
