"""The ways out of the bot's hands: an accepted summary, a person, giving up and goodbye."""

from domain.actions import Action
from domain.dialogue.policy.reaction import Reaction
from domain.dialogue.policy.reply import ReplyBuilder
from domain.dialogue.policy.walk import accept, take_up, walk_on
from domain.dialogue.progress import Decision, Offer
from domain.states import CloseReason, HandoffReason
from domain.states import SessionState as S


def leave(turn: Reaction) -> Decision | None:
    heard, playbook = turn.heard, turn.playbook
    if Action.NEW_SESSION in turn.actions:
        return None
    if heard.unreadable == "audio" and (turn.moved or turn.lead):
        turn.remark("text_please")
    elif heard.unreadable == "audio":
        turn.progress.voice_notes += 1
        if turn.progress.voice_notes > 1 and playbook.handoff:
            return turn.hand_off(HandoffReason.UNREADABLE)
    if turn.state is S.CONFIRM and _accepts(turn):
        if turn.topic and turn.topic.id != turn.progress.topic:
            turn.progress.next_topic = turn.topic.id
        return _start_the_next(turn, accept(turn))
    if playbook.handoff and (heard.wants_person or (turn.agrees_to(Offer.PERSON) and not turn.moved)):
        return turn.hand_off(HandoffReason.REQUESTED)
    if heard.wants_person:
        turn.remark("no_person")
    if heard.out_of_scope and turn.state is S.TRIAGE and playbook.offered and not turn.lead:
        return turn.close(CloseReason.OUT_OF_SCOPE)
    return None if turn.moved else _give_up(turn)


def _start_the_next(turn: Reaction, done: Decision) -> Decision:
    """A request that is in the queue keeps its session, so its next topic waits. A completed one need not."""
    topic = turn.playbook.topic(done.progress.next_topic)
    if not topic or done.close_reason is not CloseReason.COMPLETED or done.files or done.reminders:
        return done
    following = ReplyBuilder(turn.playbook, S.CONFIRM, done.progress, turn.now)
    take_up(following, topic)
    begun, completed = walk_on(following), done.progress.model_copy(update={"next_topic": None})
    begun.actions[:0] = done.actions[:-1]
    noted = turn.playbook.say("next_topic", topic=topic.title)
    begun.reply = "\n\n".join(filter(None, [(done.reply or "").replace(noted, "").strip(), begun.reply]))
    return begun.model_copy(update={"completed": completed, "drawn_from": done.drawn_from})


def _accepts(turn: Reaction) -> bool:
    """A yes to a summary that was the last thing asked, and that still holds."""
    heard, form = turn.heard, turn.form
    reserved = heard.no or heard.wrong or heard.back or heard.other_subject or heard.doubts or turn.refused
    return (
        heard.yes
        and turn.before.offer in (None, Offer.SEND)
        and not (reserved or form.first_open(form.fields))
    )


def _give_up(turn: Reaction) -> Decision | None:
    """Answers are dropped only on the customer's second word."""
    heard, offer = turn.heard, turn.before.offer
    says_goodbye = heard.goodbye and not heard.question
    declines = offer is Offer.SEND and heard.no and not (heard.wrong or heard.correction)
    if declines or turn.agrees_to(Offer.DROP):
        return turn.close(CloseReason.CANCELLED)
    if turn.agrees_to(Offer.LEAVE):
        return turn.close(CloseReason.GOODBYE)
    if not (heard.cancel or says_goodbye):
        return None
    has_answers = turn.state is S.CONFIRM or (turn.state is not S.TRIAGE and turn.progress.fields)
    if not has_answers or offer in (Offer.DROP, Offer.LEAVE, Offer.SEND):
        return turn.close(CloseReason.CANCELLED if heard.cancel else CloseReason.GOODBYE)
    turn.is_no_failure()
    if turn.state is S.CONFIRM and says_goodbye:
        return turn.ask_yes_or_no(turn.playbook.say("send_request"), Offer.SEND)
    return turn.ask_yes_or_no(turn.playbook.say("drop_request"), Offer.DROP if heard.cancel else Offer.LEAVE)
