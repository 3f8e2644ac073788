"""Finding the subject: a topic to confirm, a few to choose among, or the menu."""

from domain.actions import Action
from domain.dialogue.policy.answering import LONGEST_KEPT
from domain.dialogue.policy.reaction import Reaction
from domain.dialogue.policy.reply import MOST_CHOICES
from domain.dialogue.progress import Decision, Offer
from domain.states import SessionState as S


def note_a_miss(turn: Reaction) -> None:
    """Keep the first message that named no topic, so that its owner can teach it once a topic is picked."""
    if turn.state is S.TRIAGE and turn.heard.text and not (turn.topic or turn.lead):
        turn.progress.missed = turn.progress.missed or turn.heard.text[:LONGEST_KEPT]


def ask_for_the_subject(turn: Reaction) -> Decision:
    heard, playbook = turn.heard, turn.playbook
    likely = turn.candidates or [topic for topic in playbook.offered if topic.id == turn.before.next_topic]
    turn.progress.next_topic = None
    if len(likely) == 1:
        turn.progress.subject = likely[0].id
        return turn.ask_yes_or_no(playbook.say("is_it_topic", topic=likely[0].title), Offer.SUBJECT)
    if likely:
        return turn.ask(playbook.say("which_topic"), [it.title for it in likely[:MOST_CHOICES]], Offer.TOPICS)
    if turn.lead or (heard.thanks and turn.before.greeted):
        return _show_the_menu(turn, "anything_else", Offer.MORE)
    if not playbook.offered:
        return turn.ask(playbook.say("ask_question"), [])
    unclear = heard.other_subject or (turn.progress.failures and turn.before.greeted)
    return _show_the_menu(turn, "which_topic" if unclear else "ask_topic")


def change_subject(turn: Reaction) -> Decision | None:
    if turn.state is S.TRIAGE:
        return None
    if turn.topic and turn.topic.id != turn.progress.topic:
        turn.act(Action.NOTE_SUBJECT)
        turn.progress.subject = turn.topic.id
        if turn.pending and turn.form.is_settled(turn.pending):
            turn.progress.asking = None
        return turn.ask_yes_or_no(turn.playbook.say("switch_topic", topic=turn.topic.title), Offer.SUBJECT)
    # Before any answer, all that can be wrong is the topic.
    heard = turn.heard
    objects = heard.back or heard.correction or (heard.no and not (heard.skip or turn.before.offer))
    before_the_start = objects and turn.state is S.QUALIFYING and not (turn.moved or turn.form.previous())
    if (heard.other_subject or before_the_start) and len(turn.playbook.offered) > 1:
        turn.act(Action.NOTE_SUBJECT)
        return _show_the_menu(turn, "which_topic")
    return None


def _show_the_menu(turn: Reaction, key: str, offer: Offer = Offer.TOPICS) -> Decision:
    titles = [topic.title for topic in turn.playbook.offered[:MOST_CHOICES]]
    return turn.ask(turn.playbook.say(key), titles, offer)
