"""When a message that nobody asked for may go."""

from datetime import UTC, datetime, time, timedelta

from domain.errors import Invalid
from domain.playbook.hours import DAY, shift
from domain.playbook.model import Playbook

FURTHEST = timedelta(days=5 * 366)
SHORTEST_WAIT, LONGEST_WAIT = timedelta(seconds=1), timedelta(minutes=1)


def after_quiet_hours(playbook: Playbook, at: datetime) -> datetime:
    """`at`, or the end of the quiet hours that it falls in."""
    if playbook.quiet_hours:
        today = datetime.combine(at.astimezone(playbook.zone).date(), time(), playbook.zone)
        for midnight in (today - DAY, today):
            start, end = ((midnight + edge).astimezone(UTC) for edge in shift(playbook.quiet_hours))
            if start <= at < end:
                return end
    return at


def check_times(now: datetime, send_at: datetime | None, expires_at: datetime | None) -> None:
    for name, at in (("send_at", send_at), ("expires_at", expires_at)):
        if at and not now - FURTHEST <= at <= now + FURTHEST:
            raise Invalid("bad_time", f"{name}: it must be within five years of today.")
    if send_at and expires_at and expires_at <= send_at:
        raise Invalid("bad_time", "expires_at: it must come after send_at.")


def is_too_late_to_remind(send_at: datetime, booked_for: datetime, now: datetime) -> bool:
    """With under half of its notice left, "see you tomorrow" is wrong, and the booking was only just made."""
    return now > send_at and booked_for > send_at and booked_for - now < (booked_for - send_at) / 2


def next_look(send_at: datetime, now: datetime) -> datetime:
    """When to see again whether a busy conversation is free: the longer it has been busy, the less often."""
    return now + min(max((now - send_at) / 8, SHORTEST_WAIT), LONGEST_WAIT)
