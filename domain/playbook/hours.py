"""Business hours: when the team is in, on the wall clock of its time zone."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
_WEEKS = (
    ["mon", "tue", "wed", "thu", "fri", "sat", "sun"],
    ["seg", "ter", "qua", "qui", "sex", "sab", "dom"],
)
_WEEKDAYS = {name: number for week in _WEEKS for number, name in enumerate(week)} | {"sáb": 5}
_CLOCK = r"([01]?\d|2[0-4]):([0-5]\d)"
_SHIFT = re.compile(rf"{_CLOCK} *[-–] *{_CLOCK}")
# Holidays that repeat every year could close every day, so the search must end somewhere.
_HORIZON = 800


def weekdays(days: str) -> set[int]:
    """The days of `sat`, `mon-fri` or `mon,wed`, with Monday as 0."""
    found: set[int] = set()
    for part in days.lower().replace(" ", "").split(","):
        first, _, last = part.partition("-")
        if not {first, last or first} <= _WEEKDAYS.keys():
            raise ValueError(f"'{days}' is not a day or a range of days, such as sat, mon-fri or seg-sex")
        start, end = _WEEKDAYS[first], _WEEKDAYS[last or first]
        found.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return found


def shift(text: str) -> tuple[timedelta, timedelta]:
    """When `09:00-18:00` starts and ends, from midnight. One that ends before it starts runs overnight."""
    if found := _SHIFT.fullmatch(text):
        start, end = (timedelta(hours=int(found[n]), minutes=int(found[n + 1])) for n in (1, 3))
        if start < DAY and end <= DAY and start != end:
            return start, end if end > start else end + DAY
    raise ValueError(f"'{text}' is not a shift, such as 09:00-18:00, or 00:00-24:00 for the whole day")


def holiday(text: str) -> str:
    """Check that `text` is one date or a day of every year."""
    try:
        dated = f"2000-{text}" if len(text) == len("MM-DD") else text
        if date.fromisoformat(dated).isoformat() == dated:
            return text
    except ValueError:
        pass
    raise ValueError(f"'{text}' is not a date: write YYYY-MM-DD, or MM-DD for every year")


def next_opening(
    now: datetime, hours: Mapping[str, Sequence[str]], holidays: Collection[str], zone: ZoneInfo
) -> datetime:
    """`now` while the team is in, and otherwise the start of its next shift, in UTC."""
    # Yesterday's shift may run overnight.
    yesterday = now.astimezone(zone).date() - DAY
    for day in (yesterday + DAY * step for step in range(_HORIZON)):
        for start, end in sorted(shifts_on(day, hours, holidays, zone)):
            if now < end:
                return max(now, start)
    return now


def shifts_on(
    day: date, hours: Mapping[str, Sequence[str]], holidays: Collection[str], zone: ZoneInfo
) -> Iterator[tuple[datetime, datetime]]:
    """The start and end, in UTC, of each shift that starts on `day`."""
    if day.isoformat() in holidays or f"{day:%m-%d}" in holidays:
        return
    midnight = datetime.combine(day, time(), zone)
    for days, shifts in (hours or {"mon-sun": ["00:00-24:00"]}).items():
        if day.weekday() in weekdays(days):
            for start, end in map(shift, shifts):
                # Adding to a zoned time moves the wall clock, which is right on a day that changes it.
                yield (midnight + start).astimezone(UTC), (midnight + end).astimezone(UTC)
