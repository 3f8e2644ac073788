"""A session's owner: becoming it, answering as it, and giving the session back to a queue."""

from datetime import datetime

from domain.conversation.change import Change, NewId
from domain.session import Session
from domain.states import CloseReason, HandoffReason, SessionState

# The handoffs that go on from an earlier session, and are no new request.
PASSED_ON = (HandoffReason.TRANSFERRED, HandoffReason.RETURNED)


def step_in(change: Change, session: Session, operator: str) -> None:
    """Make `operator` the owner, by legal edges from wherever the session is."""
    if session.is_with_bot:
        session.transition_to(SessionState.HANDOFF_PENDING, at=change.at)
        session.handoff_reason = HandoffReason.OPERATOR
    if session.state is SessionState.HANDOFF_PENDING:
        session.transition_to(SessionState.HUMAN, at=change.at)
        session.unanswered_since = change.at
    session.owner, session.owned_since, session.assigned, session.reminders = operator, change.at, False, 0
    change.audit(operator, "takeover")


def answered(session: Session, at: datetime, position: int | None = None) -> None:
    """A person has written to the customer: the message at `position`, or else the latest."""
    session.unanswered_since, session.reminders, session.failed_reply = None, 0, None
    session.passed_over = []
    if not session.first_reply_at:
        session.first_reply_at, session.first_reply_position = at, position or session.message_count


def undelivered(change: Change, session: Session, position: int) -> None:
    """A reply that never arrived answered nothing."""
    session.failed_reply = position
    if session.is_open:
        session.unanswered_since = session.unanswered_since or change.at
        if position == session.first_reply_position:
            session.first_reply_at = session.first_reply_position = None
    change.notify(session, "failed")


def queue_for(change: Change, session: Session, team: str | None, why: HandoffReason, new_id: NewId) -> None:
    """No edge leads from an owner back to the queue, so a linked session waits there, with the answers."""
    if session.state is SessionState.HUMAN:
        closed = session
        closed.transition_to(SessionState.CLOSED, at=change.at)
        closed.close_reason = CloseReason(why)
        session = change.open(closed, new_id(), closed.sender, closed.user)
        session.follow(closed)
        # The overview has already counted how the first session began.
        session.progress = closed.progress.model_copy(update={"missed": None, "unconfirmed": False})
        session.preview = closed.preview
        session.labels, session.crm_ids, session.previous_owner = closed.labels, closed.crm_ids, None
    if session.is_with_bot:
        session.transition_to(SessionState.HANDOFF_PENDING, at=change.at)
        session.handoff_reason = why
    session.team, session.notifications, session.notified_at = team, 1, change.at
    change.notify(session, "handoff")
