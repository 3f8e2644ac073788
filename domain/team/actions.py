"""What each command does to a session, and who may give it."""

from domain.conversation.change import Change, NewId
from domain.conversation.commands import PHONE, Command, Outcome
from domain.conversation.jobs import Send
from domain.conversation.opening import open_session
from domain.errors import Conflict, Forbidden
from domain.messages import Author
from domain.session import Session
from domain.states import CloseReason, HandoffReason, SessionState
from domain.team.assignment import is_to_move
from domain.team.ownership import answered, queue_for, step_in, undelivered

# These work on closed sessions too. They are not activity, and must not put off the idle timers.
_CLERICAL = ("set_crm_ids", "correct", "label", "undelivered")
_OWNERS_ONLY = ("reply", "retry", "transfer", "close")


def apply_command(change: Change, stored: Session, command: Command, new_id: NewId) -> None:
    """Fill `change` with the command's effect, or raise the reason for refusing it."""
    _check(change, stored, command)
    session = change.revise(stored)
    change.command, change.outcome = command, Outcome()
    if command.kind in _CLERICAL:
        session.updated_at = stored.updated_at
    content = {
        "operator": command.operator,
        "text": command.text,
        "media": command.media,
        "command_id": command.id,
    }
    match command.kind:
        case "takeover" if session.owner != command.operator:
            step_in(change, session, command.operator)
        case "assign" if command.to:
            _assign(change, session, command.operator, command.to)
        case "transfer" | "reassign" if command.to:
            _hand_over(change, session, command.operator, command.kind, command.to)
        case "transfer" | "reassign" if command.team:
            change.audit(command.operator, command.kind, command.team)
            _tell_former_owner(change, session, command.operator)
            queue_for(change, session, command.team, HandoffReason.TRANSFERRED, new_id)
        case "requeue":
            change.audit(command.operator, command.kind, session.owner)
            queue_for(change, session, session.team, HandoffReason.RETURNED, new_id)
        case "reply":
            id = change.outcome.message = session.next_message_id()
            change.say(id, session.sender, Author.OPERATOR, template=command.template, **content)
            answered(session, change.at)
        case "retry" if command.message:
            change.outcome.message = command.message
            change.jobs.append(Send(at=change.at, message=command.message, to=session.sender))
            answered(session, change.at, command.message.position)
        case "undelivered" if command.message:
            undelivered(change, session, command.message.position)
        case "note":
            change.outcome.message = change.record(session.next_message_id(), Author.NOTE, **content).id
        case "close":
            _close(change, session, command, new_id)
        case "force_close":
            session.force_close(command.reason or CloseReason.FORCED, at=change.at)
            change.audit(command.operator, command.kind, command.text or session.close_reason)
        case "set_crm_ids":
            session.crm_ids = session.crm_ids | command.crm_ids
        case "correct":
            _correct(change, session, command)
        case "label" if command.labels != session.labels:
            session.labels = command.labels
            change.audit(command.operator, command.kind, ", ".join(command.labels))


def _assign(change: Change, session: Session, by: str, member: str) -> None:
    if session.owner:
        session.passed_over = [*session.passed_over, session.owner]
        _hand_over(change, session, by, "reassign", member)
    else:
        step_in(change, session, member)
        change.audit(member, "takeover", "assigned")
    session.assigned = True


def _hand_over(change: Change, session: Session, by: str, action: str, heir: str) -> None:
    if heir != session.owner:
        _tell_former_owner(change, session, by)
        if heir != by:
            change.notify(session, "given", operator=heir)
    step_in(change, session, heir)
    change.audit(by, action, heir)


def _tell_former_owner(change: Change, session: Session, by: str) -> None:
    if session.owner not in (None, PHONE, by):
        change.notify(session, "taken", operator=session.owner)


def _close(change: Change, session: Session, command: Command, new_id: NewId) -> None:
    session.transition_to(SessionState.CLOSED, at=change.at)
    usual = CloseReason.HANDED_BACK if command.opening else CloseReason.RESOLVED
    session.close_reason = command.reason or usual
    change.audit(command.operator, command.kind, session.close_reason)
    if command.opening:
        open_session(change, session, command.opening, new_id)


def _correct(change: Change, session: Session, command: Command) -> None:
    """A value of None withdraws the answer. `command.text` says what changes, as a person reads it."""
    progress = session.progress
    former = {
        id: progress.fields.get(id) for id, new in command.fields.items() if new != progress.fields.get(id)
    }
    if not former:
        return
    fields = {id: value for id, value in (progress.fields | command.fields).items() if value is not None}
    known = {id: value for id, value in progress.known.items() if id not in former}
    session.progress = progress.model_copy(update={"fields": fields, "known": known})
    session.amended = [id for id in session.amended if id not in former]
    change.revisions[-1].corrected = former
    change.audit(command.operator, command.kind, command.text)


def _check(change: Change, session: Session, command: Command) -> None:
    """Histories replay through this, so what a released kind of command was refused for must not change."""
    owner = session.owner
    if command.kind == "correct" and session.is_with_bot:
        raise Conflict("with_bot", "The bot is still filling in this form. Take the session over first.")
    if command.kind == "note" or command.kind in _CLERICAL:
        return
    if command.kind in _OWNERS_ONLY and owner != command.operator:
        raise not_owner(session)
    if not session.is_open:
        raise Conflict("session_closed", "This session is closed, and never reopens.", owner=owner)
    if command.kind == "takeover" and owner not in (None, PHONE, command.operator):
        raise Conflict("already_taken", f"{owner} has already taken this session.", owner=owner)
    if command.kind in ("assign", "requeue") and not _is_as_expected(session, command):
        raise Conflict("session_changed", "The session has changed since it was read.", owner=owner)
    closes_at = session.window_closes_at
    sends_text = bool(command.opening) or (command.kind in ("reply", "retry") and not command.template)
    if sends_text and closes_at and closes_at <= change.at:
        raise Conflict(
            "window_closed",
            "The customer last wrote over 24 hours ago, so WhatsApp takes only an approved template.",
        )


def _is_as_expected(session: Session, command: Command) -> bool:
    if session.owner != command.expected_owner:
        return False
    waits = session.state is SessionState.HANDOFF_PENDING or is_to_move(session)
    return command.kind == "requeue" or (waits and session.team == command.team)


def not_owner(session: Session) -> Forbidden:
    whose = f"It belongs to {session.owner}" if session.owner else "Take it over first"
    return Forbidden("not_owner", f"Only the owner of a session may do that. {whose}.", owner=session.owner)
