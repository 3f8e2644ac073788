"""What comes next once the answers are stored: a topic's start, its next question, and its end."""

from domain.actions import Action
from domain.dialogue.policy.reply import ReplyBuilder
from domain.dialogue.progress import Decision
from domain.playbook.topic import Topic
from domain.states import CloseReason, HandoffReason
from domain.states import SessionState as S


def take_up(turn: ReplyBuilder, topic: Topic) -> None:
    if turn.state is not S.TRIAGE:
        turn.open_new_session()
    turn.progress.topic, turn.progress.asking = topic.id, None
    turn.act(Action.ADVANCE)
    turn.remark("topic_found", topic=topic.title)


def walk_on(turn: ReplyBuilder) -> Decision:
    """Go as far as the answers allow, and ask what is pending there."""
    form = turn.form
    pending = form.field(turn.progress.asking)
    if pending and not form.is_settled(pending) and turn.state is not S.CONFIRM:
        return turn.ask_field(pending)
    if turn.state is S.QUALIFYING:
        if field := form.first_open(form.questions):
            return turn.ask_field(field)
        turn.act(Action.ADVANCE)
        if form.fill_from_known():
            turn.remark("known_data")
    if field := form.first_open(form.fields):
        if turn.state is S.CONFIRM:
            turn.act(Action.CORRECT)
        return turn.ask_field(field)
    if turn.state is S.DATA_COLLECT:
        turn.act(Action.ADVANCE)
    turn.progress.asking = None
    return turn.ask_yes_or_no(f"{form.summary()}\n\n{turn.playbook.say('confirm')}")


def accept(turn: ReplyBuilder) -> Decision:
    """The customer has accepted the summary."""
    if turn.playbook.handoff:
        return turn.hand_off(HandoffReason.CONFIRMED)
    return turn.close(CloseReason.COMPLETED)
