"""Nudges: a word to a customer who has left the bot's question unanswered."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from domain.dialogue.progress import Offer
from domain.outreach.timing import after_quiet_hours
from domain.playbook.model import Playbook
from domain.session import Session
from domain.states import SessionState

# Until then the customer is taken to be awake, whatever the hour.
STILL_AWAKE = timedelta(hours=1)


def next_nudge(playbook: Playbook, session: Session) -> datetime | None:
    return next(_times(playbook, session), None)


def spend_nudges(playbook: Playbook, session: Session, now: datetime) -> str | None:
    """Count those that are due as spent, and give the words of the last, if it may still go.

    Several are due together after a night or an outage, and one is enough.
    """
    due = sum(at <= now for at in _times(playbook, session))
    session.nudges += due
    if due and _allowed_from(playbook, session, now) == now and _is_in_window(session, now):
        return playbook.nudges[session.nudges - 1].say
    return None


def _times(playbook: Playbook, session: Session) -> Iterator[datetime]:
    """They count from the turn that took the last message, since a late one has only then been answered."""
    if not (playbook.nudges and _awaits_an_answer(session)):
        return
    for nudge in playbook.nudges[session.nudges :]:
        at = _allowed_from(playbook, session, session.updated_at + timedelta(seconds=nudge.after))
        if _is_in_window(session, at):
            yield at


def _awaits_an_answer(session: Session) -> bool:
    progress = session.progress
    if not session.is_with_bot or progress.calling:
        return False
    if session.unprompted or session.is_in_a_loop or session.interrupted:
        return False
    # "Anything else?" needs no answer.
    return bool(
        progress.asking or session.state is SessionState.CONFIRM or progress.offer not in (None, Offer.MORE)
    )


def _allowed_from(playbook: Playbook, session: Session, at: datetime) -> datetime:
    is_awake = session.customer_spoke_at and at - session.customer_spoke_at < STILL_AWAKE
    return at if is_awake else after_quiet_hours(playbook, at)


def _is_in_window(session: Session, at: datetime) -> bool:
    return session.window_closes_at is None or at < session.window_closes_at
