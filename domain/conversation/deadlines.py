"""The one thing that a conversation is waiting for in time, and what happens when it comes."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from domain.conversation.change import Change, NewId
from domain.conversation.commands import PHONE
from domain.conversation.payloads import Deadline, Gate, Stored
from domain.outreach.nudges import next_nudge
from domain.playbook.model import Playbook
from domain.session import Session
from domain.states import CloseReason, SessionState

LONGEST_INTERVAL = 4 * 3600
SLOW_CALL = timedelta(seconds=5)


def next_deadline(playbook: Playbook, session: Session | None, gate: Gate | None) -> Deadline | None:
    if gate and gate.expires_at:
        return Deadline(kind="code_expiry", at=gate.expires_at)
    if session is None or not session.is_open:
        return None
    return min(_deadlines(playbook, session), key=lambda deadline: deadline.at)


def _deadlines(playbook: Playbook, session: Session) -> Iterator[Deadline]:
    timers, notified_at = playbook.timers, session.notified_at or session.updated_at
    if session.is_with_bot:
        yield Deadline(kind="idle", at=session.updated_at + timedelta(seconds=timers.idle))
        if nudge_at := next_nudge(playbook, session):
            yield Deadline(kind="nudge", at=nudge_at)
        if session.calling_since:
            yield Deadline(
                kind="slow_call", at=session.calling_since + SLOW_CALL, say=playbook.say("still_working")
            )
    elif session.state is SessionState.HANDOFF_PENDING:
        at = _backed_off(notified_at, timers.renotify, session.notifications - 1)
        yield Deadline(kind="renotify", at=playbook.next_opening(at, session.team))
    elif session.unanswered_since:
        owed_since = max(session.unanswered_since, session.owned_since or session.unanswered_since)
        since = notified_at if session.reminders else owed_since
        at = _backed_off(since, timers.unanswered, session.reminders)
        yield Deadline(kind="unanswered", at=playbook.next_opening(at, session.team))
        if session.owner == PHONE:
            # Nobody can close a session from the business phone, so a last "obrigado" would keep it open.
            at = session.unanswered_since + timedelta(seconds=timers.human_idle)
            yield Deadline(kind="human_idle", at=at)
    else:
        yield Deadline(kind="human_idle", at=session.updated_at + timedelta(seconds=timers.human_idle))


def _backed_off(since: datetime, first: float, doublings: int) -> datetime:
    return since + timedelta(seconds=min(first * 2 ** min(doublings, 20), max(first, LONGEST_INTERVAL)))


def meet_deadline(change: Change, stored: Stored, new_id: NewId) -> None:
    if stored.gate and stored.gate.expires_at:
        change.set_gate(stored.gate.model_copy(update={"expires_at": None}))
        change.say_at_gate(stored.gate.sender, new_id())
        change.phrase = "code_expired"
        return
    assert stored.session
    assert stored.deadline
    session = change.revise(stored.session)
    match stored.deadline.kind:
        case "renotify":
            session.notifications, session.notified_at = session.notifications + 1, change.at
            change.notify(session, "handoff", session.notifications)
        case "unanswered":
            session.reminders, session.notified_at = session.reminders + 1, change.at
            change.notify(session, "unanswered", session.reminders)
        case "nudge":
            # It is no activity: the idle timer and the next nudge still count from the customer.
            session.updated_at, change.nudge = stored.session.updated_at, True
        case "slow_call":
            session.calling_since = None
            change.say(session.next_message_id(), session.sender, text=stored.deadline.say)
        case _:
            _close_idle(change, session)


def _close_idle(change: Change, session: Session) -> None:
    # Only someone who left a form half done is told: WhatsApp bills each message.
    is_unwanted = session.is_in_a_loop or session.unprompted
    if session.is_with_bot and session.state is not SessionState.TRIAGE and not is_unwanted:
        change.say(session.next_message_id(), session.sender)
        change.phrase = "closed_idle"
    session.transition_to(SessionState.CLOSED, at=change.at)
    session.close_reason = CloseReason.IDLE
