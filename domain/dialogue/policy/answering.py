"""What is said to a question: the knowledge's answer, headings to choose from, or that there is none."""

from domain.actions import Action
from domain.dialogue.policy.reaction import Reaction
from domain.dialogue.progress import Decision, Offer
from domain.knowledge.results import Found, SearchResult
from domain.states import SessionState as S

LONGEST_KEPT = 300


def answer(turn: Reaction, result: SearchResult) -> None:
    heard, in_triage = turn.heard, turn.state is S.TRIAGE
    if result.best:
        _give(turn, result.best)
    elif heard.may_not_ask or (in_triage and turn.topic):
        return
    elif result.headings and not (turn.candidates and heard.confidence > result.confidence):
        turn.act(Action.ANSWER)
        turn.headings, turn.candidates = result.headings, []
        turn.drawn_from = next((found.context_id for found in result.candidates), None)
    elif turn.playbook.knowledge or not turn.candidates:
        turn.act(Action.ANSWER)
        admit_ignorance(turn, heard.question)


def _give(turn: Reaction, found: Found) -> None:
    say, heard = turn.playbook.say, turn.heard
    turn.act(Action.ANSWER)
    source = found.source and say("source", source=found.source)
    context = found.context_name and say("from_context", context=found.context_name)
    turn.lead = "\n".join(filter(None, [found.text, source, context]))
    turn.drawn_from = found.context_id or turn.playbook.id
    turn.progress.digressed = True
    # A question that has its answer may have been all that the customer wanted.
    if turn.state is not S.TRIAGE:
        turn.topic = turn.topic if turn.switching or not heard.may_not_ask else None
    elif turn.topic and heard.only_asks:
        turn.candidates, turn.topic = [turn.topic], None
    elif heard.only_asks or not heard.may_not_ask:
        turn.candidates = []


def admit_ignorance(turn: Reaction, question: str | None) -> None:
    turn.unanswered = question
    turn.progress.digressed = True
    turn.remark("unknown_answer")
    # In mid-form the next question is the form's, so a person is only mentioned.
    if turn.playbook.handoff and not may_offer_person(turn):
        turn.remark("mention_person")


def may_offer_person(turn: Reaction) -> bool:
    return turn.state is S.TRIAGE and not turn.topic and not turn.candidates


def offer_headings(turn: Reaction) -> Decision:
    turn.is_no_failure()
    turn.progress.question = (turn.heard.question or "")[:LONGEST_KEPT]
    if turn.pending and turn.form.is_settled(turn.pending):
        turn.progress.asking = None
    return turn.ask(turn.playbook.say("which_heading"), turn.headings, Offer.HEADINGS)
