"""A turn: how a batch of messages, and the gate's and the agent's word on it, change a conversation."""

from datetime import datetime, timedelta

from domain.actions import Action, effect_of
from domain.conversation.change import Change, NewId
from domain.conversation.commands import PHONE
from domain.conversation.jobs import Amend, CopyMedia
from domain.conversation.payloads import Turn, TurnPlan, Verdict
from domain.dialogue.progress import Decision
from domain.messages import Answer, Author, Delivery, Inbound, Message
from domain.session import Session
from domain.states import CloseReason, SessionState
from domain.team.actions import step_in
from domain.whatsapp.business_phone import returned_at, stepping_in

AFTERWORD = timedelta(minutes=2)


def may_take_afterword(session: Session | None, user: str | None, at: datetime) -> bool:
    """Whether a bare thank-you would be filed under this closed session."""
    return bool(
        session and session.user == user and session.closed_at and at - session.closed_at <= AFTERWORD
    )


def session_to_answer(turn: Turn, user: str | None) -> Session:
    """The session that an agent speaks in: the open one, or a likeness of the one that the turn will open."""
    draft = Change(conversation=turn.conversation, at=turn.at)
    return _session_for(draft, turn, user, lambda: "", afterword=False)


def apply_decision(change: Change, session: Session, decision: Decision, new_id: NewId) -> Session:
    """Walk the edges that the agent's codes stand for. Returns the session that the turn ends in."""
    for action in decision.actions:
        if target := effect_of(session.state, action):
            session.transition_to(target, at=change.at)
        if action is Action.NEW_SESSION:
            session.close_reason, closed = CloseReason.NEW_SUBJECT, session
            session = change.open(closed, new_id(), closed.sender, closed.user)
            session.follow(closed)
        elif action is Action.HAND_OFF:
            session.handoff_reason, session.notifications = decision.handoff_reason, 1
            session.notified_at = change.at
            change.notify(session, "handoff", 1)
        elif not session.is_open:
            session.close_reason = decision.close_reason
    session.progress = decision.progress
    return session


def reply_with(
    change: Change, session: Session, decision: Decision | None, lead: str | None = None
) -> Answer:
    """Say `lead` and the decision's reply as one message."""
    reply = "\n\n".join(filter(None, [lead, decision.reply if decision else None])) or None
    choices, asking = decision.choices if decision else [], session.asking
    if reply:
        message = change.say(
            session.next_message_id(), session.sender, text=reply, choices=choices, asking=asking
        )
        if session.user:
            message.drawn_from = (decision and decision.drawn_from) or session.conversation.context
    return Answer(reply=reply, choices=choices, asking=asking, session_id=session.id, state=session.state)


def take_turn(turn: Turn, plan: TurnPlan, new_id: NewId) -> Change:
    change = Change(conversation=turn.conversation, at=turn.at, seen=turn.batch, answer=Answer())
    verdict = plan.verdict
    if verdict:
        change.jobs += verdict.mails
    if turn.said and (turn.gate or (verdict and verdict.gate)):
        change.set_gate(verdict.gate if verdict and not verdict.user else None)
    if verdict and not verdict.user:
        _keep_out(change, turn, verdict, new_id)
        return change

    change.jobs += [
        Amend(at=inbound.sent_at or turn.at, original=inbound.original, text=_amended_text(inbound))
        for inbound in turn.batch
        if inbound.original
    ]
    welcome = verdict.reply if verdict else None
    staff, written = stepping_in(turn.batch, turn.session), turn.to_answer(verdict)
    open_session = turn.session if turn.session and turn.session.is_open else None
    # An automatic greeting is recorded too, but opens no session.
    if staff or written or open_session:
        written += [inbound for inbound in turn.batch if inbound.kind == "staff"]
    if not written:
        if turn.moved_to and open_session:
            change.revise(open_session).move_to(turn.moved_to)
        elif open_session and any(inbound.kind == "revoke" for inbound in turn.batch):
            change.revise(open_session).preview = ""  # It may quote what was deleted.
        if welcome:
            change.say_at_gate(turn.batch[-1].sender, new_id(), welcome)
            change.answer = Answer(reply=welcome)
        return change

    user = verdict.user if verdict else written[-1].user
    session = _session_for(change, turn, user, new_id, afterword=plan.afterword and not staff)
    session.usage += plan.usage
    if staff and session.state is not SessionState.HUMAN:
        step_in(change, session, PHONE)
    written.sort(key=lambda inbound: inbound.sent_at or turn.at)
    heard = [_record(change, session, inbound, plan) for inbound in written]
    if turn.said:
        session.sender = session.sender.then(turn.said[-1].sender)
        session.customer_returned_at = returned_at(turn.batch, session)
        session.customer_spoke_at = _last_word_at(turn, session)
    if turn.moved_to:
        session.move_to(turn.moved_to)

    decision = None if staff else plan.decision
    if decision:
        session = apply_decision(change, session, decision, new_id)
        heard[-1].unanswered = decision.unanswered is not None
    change.answer = reply_with(change, session, decision, lead=welcome)
    return change


def _keep_out(change: Change, turn: Turn, verdict: Verdict, new_id: NewId) -> None:
    if turn.session and turn.session.is_open:
        change.revise(turn.session).force_close(CloseReason.REVOKED, at=turn.at)
    if verdict.reply:
        change.say_at_gate(turn.said[-1].sender, new_id(), verdict.reply)
    change.answer = Answer(reply=verdict.reply, asking=verdict.asking)


def _session_for(change: Change, turn: Turn, user: str | None, new_id: NewId, *, afterword: bool) -> Session:
    last = turn.session
    if last and last.user == user and (last.is_open or afterword):
        return change.revise(last)
    if last and last.is_open:
        change.revise(last).force_close(CloseReason.REVOKED, at=turn.at)
    return change.open(last, new_id(), turn.batch[-1].sender, user)


def _record(change: Change, session: Session, inbound: Inbound, plan: TurnPlan) -> Message:
    message = change.record(
        inbound.replaces or session.next_message_id(),
        Author.CUSTOMER,
        key=inbound.key,
        text=plan.transcriptions.get(inbound.key, inbound.text),
        media=inbound.media,
        placeholder=inbound.placeholder,
    )
    if inbound.kind == "staff":
        message.author, message.operator, message.delivery = Author.OPERATOR, PHONE, Delivery.SENT
        session.unanswered_since, session.reminders = None, 0
    elif session.state is SessionState.HUMAN:
        session.unanswered_since = session.unanswered_since or change.at
    if inbound.media and inbound.media.source:
        change.jobs.append(
            CopyMedia(at=change.at, message=message.id, media=inbound.media, sender=inbound.sender)
        )
    return message


def _last_word_at(turn: Turn, session: Session) -> datetime:
    """Meta's 24 hours run from its own timestamp, which a late delivery leaves well behind ours."""
    spoke_at = min(turn.said[-1].sent_at or turn.at, turn.at)
    return max(spoke_at, session.customer_spoke_at or spoke_at)


def _amended_text(inbound: Inbound) -> str | None:
    return inbound.text if inbound.kind == "edit" else None
