"""Carrying out what an agent decided: walking the edges of its action codes, and saying its reply."""

from domain.actions import Action, effect_of
from domain.conversation.calls import start_call
from domain.conversation.change import Change, NewId
from domain.conversation.jobs import Remind
from domain.conversation.loops import LoopWatch
from domain.dialogue.progress import Decision
from domain.messages import Answer
from domain.session import Session
from domain.states import CloseReason, SessionState


def apply_decision(change: Change, session: Session, decision: Decision, new_id: NewId) -> Session:
    """Returns the session that the decision ends in."""
    question = _question(session)
    for action in decision.actions:
        if target := effect_of(session.state, action):
            session.transition_to(target, at=change.at)
        if action is Action.NEW_SESSION:
            session.close_reason, closed = CloseReason.NEW_SUBJECT, session
            if decision.completed:
                closed.close_reason, closed.progress = CloseReason.COMPLETED, decision.completed
            session = change.open(closed, new_id(), closed.sender, closed.user)
            session.follow(closed)
        elif action is Action.HAND_OFF:
            session.handoff_reason, session.notifications = decision.handoff_reason, 1
            session.notified_at, session.team = change.at, decision.team or session.team
            change.notify(session, "handoff")
        elif not session.is_open:
            session.close_reason = decision.close_reason
    if decision.close_reason and not decision.actions:
        # No edge leads out of the queue but a takeover.
        session.force_close(decision.close_reason, at=change.at)
    session.progress = decision.progress
    if session.sender.channel.is_provider and _question(session) != question:
        session.asked_at = change.at
    if reminders := decision.reminders:
        whose = {"session_id": session.id, "sender": session.sender, "user": session.user}
        change.jobs.append(Remind.model_validate({"at": change.at, "reminders": reminders, **whose}))
    return session


def reply_with(
    change: Change, session: Session, decision: Decision | None, lead: str | None = None
) -> Answer:
    """Say `lead` and the decision's reply as one message, send its files and make its call."""
    reply = "\n\n".join(filter(None, [lead, decision.reply if decision else None])) or None
    choices, asking = decision.choices if decision else [], session.asking
    if reply:
        id, session.interrupted = session.next_message_id(), False
        message = change.say(id, session.sender, text=reply, choices=choices, asking=asking)
        if session.user:
            message.drawn_from = (decision and decision.drawn_from) or session.conversation.context
        if session.sender.channel.is_provider:
            session.loop = (session.loop or LoopWatch()).answered(change.at)
    answer = Answer(reply=reply, choices=choices, asking=asking, session_id=session.id, state=session.state)
    for media in decision.files if decision else []:
        message = change.say(session.next_message_id(), session.sender, media=media)
        message.drawn_from = decision.drawn_from if decision and session.user else None
        answer.files.append(str(message.id))
    if decision and decision.call:
        start_call(change, session, decision.call)
    elif reply or not session.is_calling:
        session.calling_since = None
    return answer


def _question(session: Session) -> object:
    """What tells the bot's pending question from its others. A summary with other answers is another."""
    progress = session.progress
    summary = progress.fields if session.state is SessionState.CONFIRM else None
    return session.id, progress.asking, progress.offer, progress.subject, progress.choices, summary
