"""Opening a session that the customer did not: for an outreach, a hand-back or a transfer to a team."""

from domain.actions import Action, effect_of
from domain.conversation.change import Change, NewId
from domain.conversation.commands import Command, Opening, Outcome
from domain.conversation.decisions import apply_decision, reply_with
from domain.messages import Author
from domain.outreach.openings import check_opening
from domain.session import Session
from domain.states import CloseReason
from domain.team.ownership import step_in


def speak_first(change: Change, last: Session | None, command: Command, new_id: NewId) -> None:
    """Carry out an `open`: a scheduled message, or an operator who starts a conversation."""
    assert command.opening
    check_opening(last, command.opening, change.at)
    open_session(change, last, command.opening, new_id)
    change.command, change.outcome = command, Outcome(message=change.messages[-1].id)


def open_session(change: Change, last: Session | None, opening: Opening, new_id: NewId) -> Session:
    """`last` is the conversation's latest session, as stored or as `change` has already revised it.

    If it is still open it must be the bot's, and gives way by code 98.
    """
    gives_way = bool(last and last.is_open)
    if last and gives_way:
        last = change.revise(last)
        last.transition_to(effect_of(last.state, Action.NEW_SESSION) or last.state, at=change.at)
        last.close_reason = CloseReason.NEW_SUBJECT
    session = change.open(last, new_id(), opening.sender, opening.user)
    if last and last.user == opening.user:
        if any(revision.session is last for revision in change.revisions):
            session.follow(last)
        # Meta's window is open only at the number that they wrote to.
        is_same_number = last.sender.account == opening.sender.account
        session.customer_spoke_at = last.customer_spoke_at if is_same_number else None
    session.unprompted = bool(opening.outreach or opening.owner)
    if decision := opening.decision:
        session = apply_decision(change, session, decision, new_id)
    if opening.owner:
        step_in(change, session, opening.owner)
        session.unanswered_since = None
    if opening.template or (opening.owner and opening.text):
        author = Author.OPERATOR if opening.owner else Author.BOT
        content = {"text": opening.text, "template": opening.template, "operator": opening.owner}
        change.say(session.next_message_id(), session.sender, author, asking=session.asking, **content)
        if not opening.template_stands_alone:
            reply_with(change, session, decision)
    else:
        reply_with(change, session, decision, lead=opening.text)
    return session
