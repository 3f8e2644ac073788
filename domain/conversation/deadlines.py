"""The one thing that a conversation is waiting for in time, and what happens when it comes."""

from datetime import datetime, timedelta

from domain.conversation.change import Change
from domain.conversation.jobs import Notify
from domain.conversation.payloads import Deadline, Gate, Stored
from domain.playbook.model import Playbook
from domain.session import Session
from domain.states import CloseReason, SessionState

LONGEST_INTERVAL = 4 * 3600


def next_deadline(playbook: Playbook, session: Session | None, gate: Gate | None) -> Deadline | None:
    timers = playbook.timers
    if gate and gate.expires_at:
        return Deadline(kind="code_expiry", at=gate.expires_at)
    if session is None or not session.is_open:
        return None
    if session.is_with_bot:
        return Deadline(kind="idle", at=session.updated_at + timedelta(seconds=timers.idle))
    notified_at = session.notified_at or session.updated_at
    if session.state is SessionState.HANDOFF_PENDING:
        at = _backed_off(notified_at, timers.renotify, session.notifications - 1)
        return Deadline(kind="renotify", at=playbook.next_opening(at))
    if session.unanswered_since:
        since = notified_at if session.reminders else session.unanswered_since
        at = _backed_off(since, timers.unanswered, session.reminders)
        return Deadline(kind="unanswered", at=playbook.next_opening(at))
    return Deadline(kind="human_idle", at=session.updated_at + timedelta(seconds=timers.human_idle))


def _backed_off(since: datetime, first: float, doublings: int) -> datetime:
    return since + timedelta(seconds=min(first * 2 ** min(doublings, 20), max(first, LONGEST_INTERVAL)))


def meet_deadline(change: Change, stored: Stored, nonce: str) -> None:
    if stored.gate and stored.gate.expires_at:
        change.set_gate(stored.gate.model_copy(update={"expires_at": None}))
        change.say_at_gate(stored.gate.sender, nonce)
        change.phrase = "code_expired"
        return
    assert stored.session
    session = change.revise(stored.session)
    if session.state is SessionState.HANDOFF_PENDING:
        session.notifications, session.notified_at = session.notifications + 1, change.at
        change.jobs.append(
            Notify(at=change.at, session_id=session.id, about="handoff", count=session.notifications)
        )
    elif session.unanswered_since:
        session.reminders, session.notified_at = session.reminders + 1, change.at
        change.jobs.append(
            Notify(at=change.at, session_id=session.id, about="unanswered", count=session.reminders)
        )
    else:
        # Only someone who left a form half done is told: WhatsApp bills each message.
        if session.is_with_bot and session.state is not SessionState.TRIAGE:
            change.say(session.next_message_id(), session.sender)
            change.phrase = "closed_idle"
        session.transition_to(SessionState.CLOSED, at=change.at)
        session.close_reason = CloseReason.IDLE
