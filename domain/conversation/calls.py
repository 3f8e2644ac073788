"""A step's call in a conversation: committed before it is made, and recorded whenever its result comes."""

import json

from domain.conversation.change import Change
from domain.conversation.commands import SYSTEM
from domain.conversation.jobs import MakeCall
from domain.conversation.payloads import FinishedCall
from domain.messages import Answer, Author, CallRecord, HeldAnswer, Inbound
from domain.session import Session
from domain.steps.calls import Call

LATE_RESULT_SHOWN = 1000


def start_call(change: Change, session: Session, call: Call) -> None:
    record = CallRecord(step=call.step, kind=call.kind, target=call.target)
    line = change.record(
        session.next_message_id(), Author.NOTE, operator=SYSTEM, text=_text(record), call=record
    )
    cue = change.finishes.cue if change.finishes else None
    if last := next((each for each in reversed(change.seen) if each.provider_id), None):
        cue, session.calling_since = (
            Inbound(key=last.key, sender=last.sender, provider_id=last.provider_id),
            change.at,
        )
    key = f"{session.id}-{call.number}"
    change.jobs.append(
        MakeCall(at=change.at, session_id=session.id, key=key, call=call, message=line.id, cue=cue)
    )


def record_result(change: Change, finished: FinishedCall, *, late: bool) -> None:
    """It rewrites the call's line, which may be in a session that has since closed."""
    result, job = finished.result, finished.job
    record = CallRecord(**result.model_dump(include=set(CallRecord.model_fields)), late=late)
    if late and result.outcome == "ok":
        record.result = json.dumps(result.value, ensure_ascii=False)[:LATE_RESULT_SHOWN]
    change.finishes = job
    change.record(job.message, Author.NOTE, operator=SYSTEM, text=_text(record), call=record).at = job.at


def answers_due(change: Change) -> dict[str, Answer]:
    """What each waiting caller is now told, by the key of their message.

    A caller whose turn started a call gets the whole reply when the calls are over, or what there is of it
    if a person or a later message cuts in.
    """
    answer, callers = change.answer or Answer(), change.callers
    session = change.revisions[-1].session if change.revisions else None
    holder = next((each.session for each in change.revisions if each.session.held_answer), None)
    starts_a_call = any(job.kind == "call" for job in change.jobs)
    due: dict[str, Answer] = {}
    if holder and (held := holder.held_answer) and (starts_a_call or not holder.is_calling):
        holder.held_answer = None
        if change.finishes:
            reply = "\n\n".join(filter(None, [held.reply, answer.reply])) or None
            answer, callers = (
                answer.model_copy(update={"reply": reply, "files": held.files + answer.files}),
                held.keys,
            )
        else:
            cut_short = Answer(reply=held.reply, files=held.files, session_id=holder.id, state=holder.state)
            due = dict.fromkeys(held.keys, cut_short)
    change.answered = bool(callers)
    if session and callers and starts_a_call:
        session.held_answer = HeldAnswer(keys=callers, reply=answer.reply, files=answer.files)
        return due
    return due | dict.fromkeys(callers, answer)


def _text(record: CallRecord) -> str:
    """For whoever reads the transcript through the API. The console words it from the record."""
    name = f"{record.step} ({record.target})" if record.target else record.step
    remarks = [
        record.cause,
        record.may_be_done and "it may have been done",
        record.late and "late",
        record.result,
    ]
    return "; ".join([f"Call {name}: {record.outcome}", *(each for each in remarks if each)])
