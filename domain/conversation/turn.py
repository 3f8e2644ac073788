"""A turn: how a batch of messages, and the gate's and the agent's word on it, change a conversation."""

from datetime import datetime, timedelta

from domain.conversation.calls import record_result
from domain.conversation.change import Change, NewId
from domain.conversation.commands import EXTERNAL, PHONE, SYSTEM
from domain.conversation.decisions import apply_decision, reply_with
from domain.conversation.jobs import Amend, CopyMedia
from domain.conversation.payloads import FinishedCall, Turn, TurnPlan, Verdict
from domain.dialogue.progress import Decision, Progress
from domain.messages import Answer, Author, Delivery, Inbound, Message
from domain.session import KEY_START, Session
from domain.states import CloseReason, SessionState
from domain.team.ownership import answered, step_in
from domain.whatsapp.business_phone import returned_at, stepping_in

AFTERWORD = timedelta(minutes=2)
OLDEST_TAKEOVER = timedelta(days=1)


def may_take_afterword(session: Session | None, user: str | None, at: datetime) -> bool:
    """Whether a bare thank-you would be filed under this closed session."""
    return bool(
        session and session.user == user and session.closed_at and at - session.closed_at <= AFTERWORD
    )


def session_to_answer(turn: Turn, user: str | None) -> Session:
    """The session that an agent speaks in: the open one, or a likeness of the one that the turn will open."""
    draft = Change(conversation=turn.conversation, at=turn.at)
    return _session_for(draft, turn, user, lambda: "", afterword=False)


def take_turn(turn: Turn, plan: TurnPlan, new_id: NewId) -> Change:
    change = Change(conversation=turn.conversation, at=turn.at, seen=turn.batch, answer=Answer())
    verdict = plan.verdict
    if turn.call:
        _take_result(change, turn, turn.call, plan.decision, new_id)
        return change
    if plan.consent is not None:
        sender = turn.said[-1].sender
        change.opts_in, change.opts_out = (sender, None) if plan.consent else (None, sender)
    if verdict:
        change.jobs += verdict.mails
    if turn.said and (turn.gate or (verdict and verdict.gate)):
        change.set_gate(verdict.gate if verdict and not verdict.user else None)
    if verdict and not verdict.user:
        _keep_out(change, turn, verdict, new_id)
        return change

    change.jobs += [_amend(inbound, turn.at) for inbound in turn.amendments]
    welcome, staff = verdict.reply if verdict else None, _stepping_in(turn)
    if written := _to_record(turn, verdict):
        user = verdict.user if verdict else written[-1].user
        is_news = bool(staff or any(inbound.kind != "staff" for inbound in written))
        afterword = (plan.afterword and not staff) or not is_news
        session = _session_for(change, turn, user, new_id, afterword=afterword)
    elif turn.session and turn.session.is_open:
        session = change.revise(turn.session)
    else:
        if welcome:
            change.say_at_gate(turn.batch[-1].sender, new_id(), welcome)
            change.answer = Answer(reply=welcome)
        return change

    if staff and session.state is not SessionState.HUMAN:
        step_in(change, session, PHONE)
    if staff:
        answered(session, change.at)
    heard = [_record(change, session, inbound, plan) for inbound in written]
    _take_note(session, turn, plan)
    for note in plan.notes:
        change.record(session.next_message_id(), Author.NOTE, operator=SYSTEM, **note.model_dump())
    if decision := None if staff else plan.decision:
        before, session = session.progress, apply_decision(change, session, decision, new_id)
        _note_sources(session, before, turn)
        if heard:
            heard[-1].unanswered = decision.unanswered is not None
    change.answer = reply_with(change, session, decision, lead=welcome)
    return change


def _take_result(
    change: Change, turn: Turn, call: FinishedCall, decision: Decision | None, new_id: NewId
) -> None:
    record_result(change, call, late=not (decision and (decision.actions or decision.reply or decision.call)))
    if turn.session and decision:
        session = apply_decision(change, change.revise(turn.session), decision, new_id)
        change.answer = reply_with(change, session, decision)


def _stepping_in(turn: Turn) -> list[Inbound]:
    """A phone that was offline sends its old messages late. They take over nothing that began since."""
    last, since = turn.session, turn.at - OLDEST_TAKEOVER
    if last:
        since = max(since, last.closed_at or last.began_at or since)
    return [inbound for inbound in stepping_in(turn.batch, last) if not inbound.was_sent_before(since)]


def _to_record(turn: Turn, verdict: Verdict | None) -> list[Inbound]:
    """The transcript's new lines, in the order in which they were sent."""
    written = turn.to_answer(verdict) + [each for each in turn.batch if each.kind in ("external", "call")]
    # The business phone's automatic greeting is recorded too, but opens no session.
    if written or stepping_in(turn.batch, turn.session) or (turn.session and turn.session.is_open):
        written += [inbound for inbound in turn.batch if inbound.kind == "staff"]
    return sorted(written, key=lambda inbound: inbound.sent_at or turn.at)


def _take_note(session: Session, turn: Turn, plan: TurnPlan) -> None:
    """Keep what the turn tells of the customer."""
    session.usage += plan.usage
    session.rating = plan.rating or session.rating
    if turn.said:
        session.sender, session.loop = session.sender.then(turn.said[-1].sender), plan.loop
        session.referral = session.referral or next((i.referral for i in turn.said if i.referral), None)
        session.customer_returned_at = returned_at(turn.batch, session)
        session.customer_spoke_at, session.unprompted = _last_word_at(turn, session), False
    if turn.moved_to:
        session.move_to(turn.moved_to)
    for amendment in turn.amendments:
        if amendment.kind == "revoke":
            session.preview = ""  # It may quote what was deleted.
        if not session.is_with_bot:
            session.amended = sorted({*session.amended, *session.fields_filled_by(amendment.original)})


def _note_sources(session: Session, before: Progress, turn: Turn) -> None:
    """Only WhatsApp's messages can be edited, deleted or quoted."""
    if not session.sender.channel.is_provider:
        return
    keys = [each.key for each in turn.said] or [each.original for each in turn.amendments if each.original]
    keys, known = [key[:KEY_START] for key in keys], session.progress.known
    session.filled_by = {
        field: sources
        for field, value in session.progress.fields.items()
        if (
            sources := session.filled_by.get(field)
            if value in (before.fields.get(field), known.get(field))
            else keys
        )
    }
    # An answer that was not understood may yet be edited into one that is.
    if (asked := session.asking) and asked == before.asking and asked not in session.progress.fields:
        session.filled_by[asked] = keys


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
    session = change.open(last, new_id(), turn.batch[-1].sender, user)
    session.began_at = turn.batch[0].sent_at
    return session


def _record(change: Change, session: Session, inbound: Inbound, plan: TurnPlan) -> Message:
    message = change.record(
        inbound.replaces or session.next_message_id(),
        Author.CUSTOMER,
        key=inbound.key,
        sent_at=inbound.sent_at,
        text=plan.transcriptions.get(inbound.key, inbound.text),
        media=inbound.media,
        placeholder=inbound.placeholder,
        reply_to=plan.quotes.get(inbound.key),
        referral=inbound.referral,
        automatic=inbound.key in plan.automatic,
    )
    if inbound.kind == "external":
        message.author, message.operator, message.delivery = Author.OPERATOR, EXTERNAL, Delivery.SENT
        session.interrupted = session.is_with_bot
    elif inbound.kind == "staff":
        message.author, message.operator, message.delivery = Author.OPERATOR, PHONE, Delivery.SENT
    elif session.state is SessionState.HUMAN and not message.automatic:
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


def _amend(inbound: Inbound, at: datetime) -> Amend:
    text, unreadable = inbound.text if inbound.kind == "edit" else None, bool(inbound.placeholder)
    original = inbound.original or ""
    return Amend(
        at=inbound.sent_at or at, original=original, text=text, is_unreadable=unreadable, inbound=inbound
    )
