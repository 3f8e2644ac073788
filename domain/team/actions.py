"""What each command does to a session, and who may give it."""

from collections.abc import Callable

from domain.conversation.change import Change
from domain.conversation.commands import PHONE, Command, Outcome
from domain.errors import Conflict, Forbidden
from domain.messages import Author
from domain.session import Session
from domain.states import CloseReason, HandoffReason, SessionState


def apply_command(change: Change, stored: Session, command: Command, new_id: Callable[[], str] = str) -> None:
    """Fill `change` with the command's effect, or raise the reason for refusing it."""
    _check(change, stored, command)
    session = change.revise(stored)
    change.command, change.outcome = command, Outcome()
    content = {"operator": command.operator, "text": command.text, "media": command.media}
    match command.kind:
        case "takeover" if session.owner != command.operator:
            step_in(change, session, command.operator)
        case "transfer" | "reassign" if command.to:
            step_in(change, session, command.to)
            change.audit(command.operator, command.kind, command.to)
        case "reply":
            id = change.outcome.message = session.next_message_id()
            change.say(id, session.sender, Author.OPERATOR, template=command.template, **content)
            session.unanswered_since, session.reminders = None, 0
        case "note":
            change.outcome.message = change.record(session.next_message_id(), Author.NOTE, **content).id
        case "close":
            session.transition_to(SessionState.CLOSED, at=change.at)
            session.close_reason = command.reason or CloseReason.RESOLVED
            change.audit(command.operator, command.kind, session.close_reason)
        case "force_close":
            session.force_close(command.reason or CloseReason.FORCED, at=change.at)
            change.audit(command.operator, command.kind, command.text or session.close_reason)
        case "set_crm_ids":
            # Bookkeeping is not activity: it must not put off the idle timers.
            session.crm_ids, session.updated_at = session.crm_ids | command.crm_ids, stored.updated_at


def step_in(change: Change, session: Session, operator: str) -> None:
    """Make `operator` the owner, by legal edges from wherever the session is."""
    if session.is_with_bot:
        session.transition_to(SessionState.HANDOFF_PENDING, at=change.at)
        session.handoff_reason = HandoffReason.OPERATOR
    if session.state is SessionState.HANDOFF_PENDING:
        session.transition_to(SessionState.HUMAN, at=change.at)
        session.unanswered_since = change.at
    session.owner, session.reminders = operator, 0
    change.audit(operator, "takeover")


def _check(change: Change, session: Session, command: Command) -> None:
    owner = session.owner
    if command.kind in ("note", "set_crm_ids"):
        return
    if command.kind in ("reply", "transfer", "close") and owner != command.operator:
        whose = f"It belongs to {owner}" if owner else "Take it over first"
        raise Forbidden("not_owner", f"Only the owner of a session may do that. {whose}.", owner=owner)
    if not session.is_open:
        raise Conflict("session_closed", "This session is closed, and never reopens.", owner=owner)
    if command.kind == "takeover" and owner not in (None, PHONE, command.operator):
        raise Conflict("already_taken", f"{owner} has already taken this session.", owner=owner)
    closes_at = session.window_closes_at
    if command.kind == "reply" and not command.template and closes_at and closes_at <= change.at:
        raise Conflict(
            "window_closed",
            "The customer last wrote over 24 hours ago, so WhatsApp takes only an approved template.",
        )
