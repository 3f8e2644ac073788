"""Dates as people give them: "25/03", "dia 15", "sexta que vem", "daqui a duas semanas"."""

import re
from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from domain.languages import Lexicon
from domain.languages.numerals import matches_in
from domain.languages.parsing import Clause, ParsedText, Word

_RUN_TOGETHER = re.compile(r"^(?P<day>\d\d?)(?P<mark> ?)(?P<month>\d\d) ?(?P<year>(?:19|20)\d\d)$")
_SHIFTS = {"last": -1, "this": 0, "next": 1}

Parts = dict[str, str]


@dataclass(frozen=True)
class Calendar:
    today: date
    lexicon: Lexicon
    month_first: bool
    # Which way to look when the year, the month or the week is left out.
    backwards: bool
    needs_year: bool
    # The day that a weekday or a day of the month is counted from, if not today.
    since: date | None = None

    def dates_in(self, clause: Clause, message: ParsedText) -> Iterator[tuple[date | None, list[Word]]]:
        """Each date, with None for one that does not exist, such as 31/02, or is not on the weekday said."""
        for parts, words in matches_in(clause, message, (_RUN_TOGETHER, *self.lexicon.date_patterns)):
            try:
                day = self.resolve(parts)
            except (ValueError, OverflowError):
                day = None
            weekday = self.lexicon.times.weekdays.get(parts.get("weekday", ""))
            yield day if day and weekday in (None, day.weekday()) else None, words

    def resolve(self, parts: Parts) -> date | None:
        today, times = self.today, self.lexicon.times
        sign = -1 if "ago" in parts else 1
        if self.since and parts.keys() <= {"day", "month", "mark", "weekday"}:
            return replace(self, today=self.since, since=None).resolve(parts)
        if "iso" in parts:
            return date(*map(int, re.split("[-/]", parts["iso"])))
        if self.needs_year and self._year(parts) is None and not parts.keys() & {"named", "ago"}:
            return None
        if parts.keys() & {"day", "nth", "month_end"}:
            return self._in_a_month(parts)
        if "named" in parts:
            return today + timedelta(
                times.named_days[parts["named"]] + ("after" in parts) - ("before" in parts)
            )
        if "weekday" in parts:
            ahead = times.weekdays[parts["weekday"]] - today.weekday()
            if (weeks := _shift(parts, "week")) is not None:
                return today + timedelta(ahead + 7 * weeks)
            sign = -1 if self.backwards else sign
            return today + timedelta(sign * (sign * ahead % 7 or 7))
        count, days = sign * int(parts.get("count") or parts.get("few", "1")), times.days_in[parts["unit"]]
        if days < 30:
            return today + timedelta(count * days)
        year, month = self._months_on(count * (days // 30))
        # "Há 30 anos" gives an age, and no birthday.
        return None if self.needs_year else date(year, month, min(today.day, monthrange(year, month)[1]))

    def _in_a_month(self, parts: Parts) -> date | None:
        step, year, months = -1 if self.backwards else 1, self._year(parts), _shift(parts, "month")
        day = int(parts.get("day", 0))
        if "month" in parts:
            month = self.lexicon.times.months.get(parts["month"]) or int(parts["month"])
            if self.month_first and day <= 12 and ("mark" in parts or parts["month"].isdigit()):
                day, month = month, day
            years = [year] if year else [self.today.year + count * step for count in range(5)]
            among = [(each, month) for each in years if 1900 <= each < 2200]
        else:
            among = [
                self._months_on(count) for count in ([0, step, 2 * step] if months is None else [months])
            ]
        days = filter(None, (self._day_of(year, month, day, parts) for year, month in among))
        is_fixed = year or (months is not None and "nth" not in parts)
        return next((found for found in days if is_fixed or (found - self.today).days * step >= 0), None)

    def _day_of(self, year: int, month: int, day: int, parts: Parts) -> date | None:
        first_weekday, length = monthrange(year, month)
        if "month_end" in parts:
            day = length
        elif "nth" in parts:
            first = (self.lexicon.times.weekdays[parts["weekday"]] - first_weekday) % 7 + 1
            nth = int(self.lexicon.numerals.ordinals.get(parts["nth"], parts["nth"]))
            day = first + 7 * (nth - 1) if nth > 0 else range(first, length + 1, 7)[nth - 1]
        return date(year, month, day) if 1 <= day <= length else None

    def _year(self, parts: Parts) -> int | None:
        if (years := _shift(parts, "year")) is not None:
            return self.today.year + years
        if whole := parts.get("year") or parts.get("long_year"):
            return int(whole)
        if not (short := parts.get("two_digits") or parts.get("short_year")):
            return None
        if "century" in parts:
            return int(parts["century"] + short)
        return int(short) + (
            2000 if 2000 + int(short) <= self.today.year + 20 * (not self.backwards) else 1900
        )

    def _months_on(self, count: int) -> tuple[int, int]:
        year, month = divmod(self.today.year * 12 + self.today.month - 1 + count, 12)
        return year, month + 1


def _shift(parts: Parts, unit: str) -> int | None:
    """1 for next week, month or year, 0 for this one and -1 for the last."""
    return next((count for name, count in _SHIFTS.items() if f"{name}_{unit}" in parts), None)
