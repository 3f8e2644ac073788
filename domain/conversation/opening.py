"""Opening a session that the customer did not: for an outreach, a hand-back or a transfer to a team."""

from domain.actions import Action, effect_of
from domain.conversation.change import Change, NewId
from domain.conversation.commands import Opening
from domain.conversation.turn import apply_decision, reply_with
from domain.session import Session
from domain.states import CloseReason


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
        session.customer_spoke_at = last.customer_spoke_at
        if any(revision.session is last for revision in change.revisions):
            session.follow(last)
    if decision := opening.decision:
        session = apply_decision(change, session, decision, new_id)
    if opening.template:
        id, asking = session.next_message_id(), session.asking
        change.say(id, session.sender, text=opening.text, template=opening.template, asking=asking)
    else:
        reply_with(change, session, decision, lead=opening.text)
    return session
