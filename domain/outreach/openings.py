"""Whether the business may open a session now. A scheduled message never interrupts."""

from datetime import datetime, timedelta

from domain.conversation.commands import Opening
from domain.errors import Conflict
from domain.session import Session

QUIET_AFTER = timedelta(minutes=10)


def is_busy(last: Session | None, now: datetime) -> bool:
    if last is None or not last.is_open:
        return False
    if not last.is_with_bot or last.progress.calling:
        return True
    # An earlier notice that asked nothing, and got no answer, is no conversation.
    is_notice = last.unprompted and not last.progress.topic
    return not is_notice and now - last.updated_at < QUIET_AFTER


def check_opening(last: Session | None, opening: Opening, now: datetime) -> None:
    """The service has looked already, but only the workflow knows that nothing has happened since."""
    if opening.outreach and now >= opening.outreach.expires_at:
        raise Conflict("expired", "This message has expired.")
    if (last and last.is_open) if opening.owner else is_busy(last, now):
        raise Conflict("busy", "This contact is in a conversation.")
