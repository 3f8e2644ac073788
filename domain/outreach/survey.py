"""The survey: one question after a session is resolved, whose answer rates that session."""

from datetime import datetime, timedelta

from domain.conversation.change import Change
from domain.messages import Channel
from domain.outreach.settings import Survey
from domain.session import Session
from domain.states import TERMINAL_STATES, CloseReason

ANSWER_WITHIN = timedelta(days=1)
RATINGS = ["1", "2", "3", "4", "5"]


def session_to_survey(change: Change) -> Session | None:
    """The one that this change resolves. One that another session follows has not been resolved."""
    if not change.revisions or change.revisions[-1].state_before in TERMINAL_STATES:
        return None
    session = change.revisions[-1].session
    if session.is_open or session.unprompted or session.is_in_a_loop:
        return None
    if session.window_closes_at and session.window_closes_at <= change.at:
        return None
    if session.owner:
        return session if change.command and change.command.kind == "close" else None
    return session if session.close_reason == CloseReason.COMPLETED else None


def ask_for_rating(change: Change, session: Session, survey: Survey) -> None:
    # Evolution would show the choices as a numbered list of numbers.
    choices = [] if session.sender.channel is Channel.EVOLUTION else RATINGS
    change.say(session.next_message_id(), session.sender, text=survey.ask, choices=choices)
    session.surveyed = True
    if answer := change.answer:
        answer.reply, answer.choices = "\n\n".join(filter(None, [answer.reply, survey.ask])), choices


def awaits_rating(session: Session | None, now: datetime) -> bool:
    if not (session and session.surveyed and session.closed_at):
        return False
    return session.rating is None and now - session.closed_at <= ANSWER_WITHIN
