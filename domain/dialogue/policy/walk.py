"""What comes next once the answers are stored: a topic's start, its steps, a call's result, and its end."""

import json
from collections.abc import Mapping
from datetime import datetime

from domain.actions import Action
from domain.dialogue.form import Form
from domain.dialogue.meaning import Understanding
from domain.dialogue.policy.reply import ReplyBuilder
from domain.dialogue.progress import Decision, Progress
from domain.fields import FieldValue
from domain.messages import Sender
from domain.playbook.model import Playbook
from domain.playbook.topic import Topic
from domain.session import Session
from domain.states import HandoffReason
from domain.states import SessionState as S
from domain.steps.calls import CallResult
from domain.steps.reminders import Carried
from domain.steps.trail import Calling, Trail
from domain.steps.values import situated
from domain.steps.walker import Walker

# With its answers and its history, a session must fit one item of the store.
MAX_RESULTS_BYTES = 200 * 1024


def take_up(turn: ReplyBuilder, topic: Topic) -> None:
    if turn.state is not S.TRIAGE:
        turn.open_new_session()
    turn.progress.topic, turn.progress.asking = topic.id, None
    turn.act(Action.ADVANCE)
    turn.remark("topic_found", topic=topic.title)


def walk_on(turn: ReplyBuilder) -> Decision:
    """Go as far as the answers and results allow."""
    return Walker(turn).go()


def accept(turn: ReplyBuilder) -> Decision:
    """The customer has accepted the summary."""
    turn.form.note(confirmed=True)
    return Walker(turn).go()


def hold(turn: ReplyBuilder, heard: Understanding) -> Decision | None:
    """The answer to a message that comes during a call, or None if it may be handled as at any other time."""
    calling = turn.progress.calling
    if calling is None or heard.wants_person:
        return None
    changes = any(turn.progress.fields.get(id) != value for id, value in heard.values.items())
    leaves = heard.cancel or heard.other_subject or heard.topic not in (None, turn.progress.topic)
    objects = changes or leaves or heard.wrong or heard.correction or heard.back
    if not (calling.writes or turn.progress.trail.confirmed):
        # The bot may have asked something since, such as which answer is wrong.
        answers = turn.progress.asking or heard.yes or heard.no or heard.files
        return None if objects or answers or heard.goodbye else Walker(turn).wait()
    if objects and turn.playbook.handoff:
        # The write cannot be called back, so to agree to a change might be untrue. A person sees its result.
        turn.lead = "\n\n".join(filter(None, [turn.lead, turn.playbook.say("already_sent")]))
        return turn.hand_off(HandoffReason.REQUESTED)
    return Walker(turn).wait()


def open_topic(
    playbook: Playbook,
    topic: str,
    fields: Mapping[str, FieldValue],
    known: Mapping[str, FieldValue],
    now: datetime,
    sender: Sender | None = None,
    carried: Carried | None = None,
) -> Decision:
    """The first turn of a session that the business opens on `topic`, with `fields` in their stored form."""
    carried = carried or Carried()
    # A look-up of the topic's own is made anew, even if a reminder brings a result under its id.
    own = {step.name for it in playbook.topics if it.id == topic for step in (*it.questions, *it.on_confirm)}
    progress = Progress(
        topic=topic,
        fields={**carried.fields, **fields},
        known=dict(known),
        results={id: value for id, value in carried.results.items() if id not in own},
        trail=Trail(labels={id: label for id, label in carried.labels.items() if id not in fields}),
    )
    turn = ReplyBuilder(playbook, S.TRIAGE, situated(playbook, progress, sender or Sender(), now), now)
    turn.act(Action.ADVANCE)
    return Walker(turn).go()


def after_call(playbook: Playbook, session: Session, result: CallResult, now: datetime) -> Decision:
    """A result that comes late is kept, and the decision then has no action and no reply."""
    before, calling = session.progress, session.progress.calling
    if not calling or (result.session_id, result.number) != (session.id, calling.number):
        return Decision(progress=before)
    progress = _keeping(playbook, before, calling, result)
    if not session.is_with_bot or before.asking or before.offer:
        return Decision(progress=progress)
    turn = ReplyBuilder(playbook, session.state, situated(playbook, progress, session.sender, now), now)
    walker = Walker(turn, {result.step: result.file} if result.file else None)
    if result.outcome == "failed" or _is_unheeded_refusal(turn.form, calling, result):
        return _failure(walker, result)
    if calling.writes and not turn.form.course.holds(calling.basis):
        return walker.give_up(HandoffReason.ERROR)
    stop = turn.form.course.stop(result.step)
    if stop and result.kind != "file" and result.step not in progress.results:
        return walker.call(stop, f"the session's results would pass {MAX_RESULTS_BYTES // 1024} KB in all")
    return walker.go()


def _failure(walker: Walker, result: CallResult) -> Decision:
    decision, playbook = walker.give_up(HandoffReason.CALL_FAILED), walker.turn.playbook
    if not result.may_be_done:
        return decision
    # With nobody to call, the usual "try again" would invite a second booking.
    advice = decision.reply if playbook.handoff else playbook.say("check_first")
    return decision.model_copy(update={"reply": f"{playbook.say('may_be_done')} {advice}"})


def _keeping(playbook: Playbook, before: Progress, calling: Calling, result: CallResult) -> Progress:
    form, trail = Form(playbook, before.model_copy(update={"calling": None})), before.trail
    if calling.writes and result.outcome == "ok" and result.step not in trail.wrote:
        form.note(wrote=[*trail.wrote, result.step])
    results = before.results | {result.step: result.value}
    has_room = (
        len(json.dumps(results, ensure_ascii=False, separators=(",", ":")).encode()) <= MAX_RESULTS_BYTES
    )
    if result.outcome != "failed" and result.kind != "file" and has_room:
        form.progress.results = results
        numbers = trail.numbers | {result.step: result.number}
        form.note(passed=trail.passed | {result.step: calling.basis}, numbers=numbers)
    return form.progress


def _is_unheeded_refusal(form: Form, calling: Calling, result: CallResult) -> bool:
    """A system said no to a write, and the steps would go on as if it had said yes."""
    if result.outcome != "refused" or not calling.writes:
        return False
    return all(name[0] != result.step for stop in form.course.stops for name in stop.step.condition_names)
