"""Days and durations, on a playbook's own clock."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from domain.errors import Invalid
from domain.playbook.hours import DAY, shifts_on
from domain.playbook.model import Playbook

MOST_DAYS = 3660
EARLIEST, LATEST = date(2000, 1, 1), date(2999, 12, 31)


def day_of(playbook: Playbook, at: datetime) -> date:
    return at.astimezone(playbook.zone).date()


@dataclass(frozen=True)
class Period:
    """Whole days. It ends today unless it has a `last`, and has `days` unless it has a `first`."""

    first: date | None = None
    last: date | None = None
    days: int = 7

    def dates(self, playbook: Playbook, now: datetime) -> tuple[date, date]:
        last = self.last or day_of(playbook, now)
        first = self.first or last - DAY * (self.days - 1)
        if not timedelta() <= last - first < DAY * MOST_DAYS:
            detail = f"A period ends on or after its first day, and has at most {MOST_DAYS} days."
            raise Invalid("bad_period", detail)
        return first, last

    def moments(self, playbook: Playbook, now: datetime) -> tuple[datetime, datetime]:
        """Its first instant, and the one after its last."""
        first, last = self.dates(playbook, now)
        return datetime.combine(first, time(), playbook.zone), datetime.combine(
            last + DAY, time(), playbook.zone
        )


def business_seconds(playbook: Playbook, team: str | None, start: datetime, end: datetime) -> float:
    """How much of the time between the two the team was in."""
    hours, total = playbook.hours_of(team), timedelta()
    # The day before may have a shift that runs overnight.
    day = day_of(playbook, start) - DAY
    while day <= day_of(playbook, end):
        for opens, closes in sorted(shifts_on(day, hours, playbook.holidays, playbook.zone)):
            if (counted := min(closes, end) - max(opens, start)) > timedelta():
                total, start = total + counted, min(closes, end)
        day += DAY
    return total.total_seconds()


def after_business_seconds(playbook: Playbook, team: str | None, start: datetime, seconds: float) -> datetime:
    """When the team will have been in for that long."""
    left, day = timedelta(seconds=seconds), day_of(playbook, start) - DAY
    for _ in range(MOST_DAYS):
        for opens, closes in sorted(
            shifts_on(day, playbook.hours_of(team), playbook.holidays, playbook.zone)
        ):
            if (start := max(opens, start)) + left <= closes:
                return start + left
            left, start = left - max(closes - start, timedelta()), max(closes, start)
        day += DAY
    return start + left
