"""Dates as people give them: "25/03", "dia 15", "sexta que vem", "daqui a duas semanas"."""

import re
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from domain.languages import Lexicon
from domain.languages.numerals import numbers_in
from domain.languages.parsing import Clause, ParsedText, Word

_ISO = re.compile(r"(?<!\S)(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\S)")
_DIGITS = re.compile(
    r"(?<!\S)(?:dia )?(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)(?:(?P=mark)(?P<year>\d{4}|\d\d))?(?!\S)"
)
_RUN_TOGETHER = re.compile(r"^(?P<day>\d\d) ?(?P<month>\d\d) ?(?P<year>(?:19|20)\d\d)$")


@dataclass(frozen=True)
class Calendar:
    today: date
    lexicon: Lexicon
    month_first: bool
    # Which way to look when the year, the month or the week is left out.
    backwards: bool
    needs_year: bool

    def dates_in(self, clause: Clause, message: ParsedText) -> Iterator[tuple[date | None, list[Word]]]:
        """Each date, with None for one that does not exist, such as 31/02."""
        line, starts = _in_digits(clause, message)
        for pattern in (_ISO, _DIGITS, _RUN_TOGETHER, *self.lexicon.date_patterns):
            for match in pattern.finditer(line):
                start, end = match.span()
                line = line[:start] + "#" * (end - start) + line[end:]
                parts = {name: text for name, text in match.groupdict().items() if text}
                try:
                    day = self._resolve(parts)
                except (ValueError, OverflowError):
                    day = None
                yield day, [word for word, at in starts.items() if start <= at < end]

    def _resolve(self, parts: dict[str, str]) -> date | None:
        today, lexicon = self.today, self.lexicon
        sign = -1 if "ago" in parts else 1
        if self.needs_year and "year" not in parts:
            return None
        if "day" in parts:
            return self._by_number(parts)
        if "named" in parts:
            return today + timedelta(lexicon.named_days[parts["named"]] + ("after" in parts))
        if "weekday" in parts:
            ahead = lexicon.weekdays[parts["weekday"]] - today.weekday()
            if "next_week" in parts:
                return today + timedelta(ahead + 7)
            sign = -1 if self.backwards else sign
            return today + timedelta(sign * (sign * ahead % 7 or 7))
        if "unit" in parts:
            count, days = sign * int(parts.get("count", 1)), lexicon.days_in[parts["unit"]]
            return _months_on(today, count, today.day) if days == 30 else today + timedelta(count * days)
        return _months_on(today, 0, 31)

    def _by_number(self, parts: dict[str, str]) -> date | None:
        today, day = self.today, int(parts["day"])
        step = -1 if self.backwards else 1
        if "month" not in parts:
            months = [1] if "next_month" in parts else [0, step, 2 * step]
            days = [found for count in months if (found := _months_on(today, count, day)).day == day]
        else:
            month = self.lexicon.months.get(parts["month"]) or int(parts["month"])
            if self.month_first and "mark" in parts and day <= 12:
                day, month = month, day
            if "year" in parts:
                year = int(parts["year"])
                if len(parts["year"]) == 2:
                    year += 2000 if 2000 + year <= today.year + (0 if self.backwards else 20) else 1900
                return date(year, month, day) if 1900 <= year < 2200 else None
            years = (today.year + count * step for count in range(5))
            days = [date(year, month, day) for year in years if day <= monthrange(year, month)[1]]
        return next((found for found in days if (found - today).days * step >= 0), None)


def _months_on(start: date, count: int, day: int) -> date:
    year, month = divmod(start.year * 12 + start.month - 1 + count, 12)
    return date(year, month + 1, min(day, monthrange(year, month + 1)[1]))


def _in_digits(clause: Clause, message: ParsedText) -> tuple[str, dict[Word, int]]:
    """The clause as one line with its numbers in digits, and where each word starts in it."""
    spelt = {word: "#" if word.taken else word.text for word in clause.words}
    for number in numbers_in(clause, message):
        if number.words[0].text.isalpha():
            spelt |= dict.fromkeys(number.words, "") | {number.words[0]: str(number.value)}
    line, starts, before = "", {}, ""
    for word, text in spelt.items():
        # "Dia primeiro", and "15 dez", where "dez" is no ten.
        if text == "primeiro":
            text = "1"
        elif word.text == "dez" and (before.isdigit() or before == "de"):
            text = "dez"
        line += " " * bool(line and text)
        starts[word] = len(line) - (not text)
        line, before = line + text, text
    return line, starts
