"""The one dialogue policy: from an understanding to action codes and a reply."""

from datetime import datetime

from domain.actions import Action
from domain.dialogue.meaning import Understanding
from domain.dialogue.policy.answering import admit_ignorance, answer, may_offer_person, offer_headings
from domain.dialogue.policy.leaving import leave
from domain.dialogue.policy.reaction import Reaction
from domain.dialogue.policy.reply import ReplyBuilder
from domain.dialogue.policy.storing import confirm_doubt, reopen, store
from domain.dialogue.policy.triage import ask_for_the_subject, change_subject, note_a_miss
from domain.dialogue.policy.walk import hold, take_up, walk_on
from domain.dialogue.progress import Decision, Offer, Progress
from domain.knowledge.results import SearchResult
from domain.playbook.model import Playbook
from domain.states import AGENTS, CloseReason, HandoffReason
from domain.states import SessionState as S

MOST_FAILURES = 3


def decide(
    playbook: Playbook,
    state: S,
    progress: Progress,
    understanding: Understanding,
    now: datetime,
    found: SearchResult | None = None,
) -> Decision:
    """`found` is what the knowledge has for the understanding's question."""
    if state is S.HANDOFF_PENDING:
        return _acknowledge(playbook, progress, now)
    turn, result = Reaction(playbook, state, progress, understanding, now), found or SearchResult()
    if understanding.opts_out:
        return turn.close(CloseReason.OPTED_OUT)
    if state is S.TRIAGE and not progress.greeted and not result.best:
        turn.remark("welcome", name=playbook.name)
    if understanding.question:
        answer(turn, result)
    elif progress.offer is Offer.HEADINGS and understanding.no:
        admit_ignorance(turn, progress.question)
    if held := hold(turn, understanding):
        return held
    note_a_miss(turn)
    if turn.topic and (state is S.TRIAGE or turn.switching):
        take_up(turn, turn.topic)
        turn.pending, turn.moved, turn.progress.next_topic = None, True, None
    store(turn)
    return leave(turn) or change_subject(turn) or confirm_doubt(turn) or _repair(turn) or _carry_on(turn)


def apologise(playbook: Playbook, state: S, progress: Progress, now: datetime) -> Decision:
    """The turn that stands in for one that hit a bug."""
    if state not in AGENTS:
        return _acknowledge(playbook, progress, now)
    if playbook.handoff:
        return ReplyBuilder(playbook, state, progress, now).hand_off(HandoffReason.ERROR)
    apology = playbook.say("apology")
    return Decision(actions=[Action.STAY], reply=apology, choices=progress.choices, progress=progress)


def _acknowledge(playbook: Playbook, progress: Progress, now: datetime) -> Decision:
    notice = playbook.opening_notice(now, playbook.team_for(progress.topic))
    return Decision(
        reply=" ".join(filter(None, [playbook.say("handoff_waiting"), notice])), progress=progress
    )


def _repair(turn: Reaction) -> Decision | None:
    heard, form, pending = turn.heard, turn.form, turn.pending
    if turn.state is S.TRIAGE:
        return None
    wrong = [field for field in form.fields if field.id in heard.wrong and field.id not in heard.values]
    if heard.back and (previous := form.previous()):
        wrong = [previous]
    if turn.refused and turn.refused.id != turn.before.asking and form.is_settled(turn.refused):
        turn.remarks.append(turn.refusal)
        wrong = [turn.refused, *wrong]
    elif wrong:
        turn.remark("no_problem")
    if wrong:
        for field in wrong:
            form.forget(field)
        reopen(turn)
        turn.progress.asking = wrong[0].id
        return walk_on(turn)
    rejected = heard.no and turn.state is S.CONFIRM and not turn.before.offer
    if (heard.correction or rejected) and not turn.moved and form.previous():
        reopen(turn)
        return _ask_what_is_wrong(turn)
    if heard.skip and pending and not pending.required and not form.is_settled(pending):
        form.forget(pending)
        turn.progress.skipped.append(pending.id)
        turn.moved = True
        turn.remark("no_problem")
    return None


def _carry_on(turn: Reaction) -> Decision:
    playbook = turn.playbook
    if turn.refused:
        turn.remarks.append(turn.refusal)
    if turn.headings:
        return offer_headings(turn)
    if not turn.moved and not turn.lead and _react_or_fail(turn):
        turn.progress.failures = turn.before.failures + 1
        if turn.progress.failures >= MOST_FAILURES and playbook.handoff:
            return turn.hand_off(HandoffReason.NOT_UNDERSTOOD)
    is_stuck = turn.heard.skip and turn.pending and not turn.moved
    if playbook.handoff and (is_stuck or (turn.unanswered and may_offer_person(turn))):
        return turn.ask_yes_or_no(playbook.say("offer_person"), Offer.PERSON)
    if turn.state is S.TRIAGE:
        return ask_for_the_subject(turn)
    if turn.before.offer is Offer.FIX and not (turn.moved or turn.heard.yes or turn.heard.no):
        return _ask_what_is_wrong(turn)
    return walk_on(turn)


def _react_or_fail(turn: Reaction) -> bool:
    """Remark on a message that moved nothing, and say whether it counts as a failed turn."""
    heard, pending, before = turn.heard, turn.pending, turn.before
    if turn.refused or (turn.candidates and turn.state is S.TRIAGE and not turn.unanswered):
        return True
    if heard.skip and pending:
        turn.remark("required")
        return True
    if heard.unreadable not in (None, "sticker"):
        turn.remark("text_please" if heard.unreadable == "audio" else "cannot_read")
        return heard.unreadable != "audio"
    answered = (heard.yes or heard.no) and (before.offer or not pending) and not heard.thanks
    asks = turn.unanswered or heard.wants_person or heard.other_subject or heard.topic
    edited = before.asking and not pending
    for applies, key in (
        (heard.files, "file_received"),
        (heard.wait, "take_your_time"),
        (answered or asks or heard.repeat or heard.back or heard.values or edited, None),
        (heard.thanks, "you_are_welcome"),
        (heard.greeting, "hello"),
        (heard.small_talk or heard.unreadable, "small_talk"),
    ):
        if applies:
            if key and not turn.remarks:
                turn.remark(key)
            turn.is_no_failure()
            return False
    if before.greeted or turn.state is not S.TRIAGE:
        turn.remark(f"invalid_{pending.type}" if pending else "not_understood")
    return True


def _ask_what_is_wrong(turn: Reaction) -> Decision:
    turn.progress.asking = None
    labels = [field.label for field in turn.form.fields if turn.form.is_settled(field)]
    return turn.ask(turn.playbook.say("what_is_wrong"), labels, Offer.FIX)
