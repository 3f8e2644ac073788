"""The one function that answers a turn, for workers and for `prosa check` alike."""

from dataclasses import dataclass, field

from pydantic import Field

from domain.conversation.loops import LoopWatch
from domain.conversation.payloads import Turn, TurnPlan, Verdict
from domain.conversation.turn import may_take_afterword, session_to_answer
from domain.conversation.utterance import CHAT_OPENED, as_amended, correction_of, utterance_of
from domain.dialogue.meaning import Utterance
from domain.dialogue.policy.decide import apologise, decide
from domain.dialogue.policy.walk import after_call
from domain.dialogue.progress import Decision, Progress
from domain.dialogue.signals import is_bare_thanks, rating_in
from domain.dialogue.understanding.rules import understand
from domain.knowledge.results import SearchResult
from domain.languages.signals import is_away_message, is_opt_in
from domain.llm.proposal import Proposal, vet
from domain.messages import Inbound, Message, Origin, Quote
from domain.outreach.survey import awaits_rating
from domain.playbook.model import Playbook
from domain.session import Session
from domain.states import CloseReason, SessionState
from domain.steps.calls import CallResult
from domain.steps.values import situated
from domain.topics.guess import Classifier

QUOTE_LENGTH = 300


@dataclass
class Evidence:
    """What the domain cannot find out. `respond` says what more would help, and is called again with it."""

    # The playbook's topics, as they were learnt when it loaded.
    classify: Classifier
    # Voice notes as text, by message key.
    transcriptions: dict[str, str] = field(default_factory=dict)
    # What the knowledge holds, by question.
    passages: dict[str, SearchResult] = field(default_factory=dict)
    # The stored message that each message quotes, by the key of the one that quotes it.
    quoted: dict[str, Message] = field(default_factory=dict)
    # What a model takes the message to mean.
    proposal: Proposal | None = None


class Response(TurnPlan):
    """The action codes, replies and effects, with what the service needs in order to fetch more evidence."""

    # What the customer wrote, and the question in it for the knowledge.
    text: str = Field(default="", exclude=True)
    question: str | None = Field(default=None, exclude=True)
    # The message is searched only in case it is a question.
    may_not_ask: bool = Field(default=False, exclude=True)
    # Whether a model might understand it better, and the topics that it would choose among.
    is_unsure: bool = Field(default=False, exclude=True)
    candidates: list[str] = Field(default=[], exclude=True)


def respond(playbook: Playbook, turn: Turn, verdict: Verdict | None, evidence: Evidence) -> Response:
    if turn.call:
        return Response(decision=_after_call(playbook, turn, turn.call.result))
    user = verdict.user if verdict else None
    said = as_amended(turn.to_answer(verdict), turn.amendments)
    automatic = [each.key for each in said if turn.session and _is_automatic(each)]
    if written := [each for each in said if each.key not in automatic]:
        response = _to_messages(playbook, turn, user, written, evidence)
    elif automatic:
        response = _to_away_message(playbook, turn, user, said[-1], evidence)
    else:
        response = _to_amendments(playbook, turn, evidence)
    response.verdict, response.automatic, response.transcriptions = (
        verdict,
        automatic,
        evidence.transcriptions,
    )
    response.quotes = {
        each.key: _quote(each.quote, evidence.quoted.get(each.key)) for each in said if each.quote
    }
    return _unless_in_a_loop(response, turn, said, is_away=not written)


def _to_messages(
    playbook: Playbook, turn: Turn, user: str | None, said: list[Inbound], evidence: Evidence
) -> Response:
    session = session_to_answer(turn, user)
    utterance = utterance_of(session, said, evidence.transcriptions, evidence.quoted)
    if turn.failed:
        is_bots = session.state is not SessionState.HUMAN
        return Response(
            decision=apologise(playbook, session.state, session.progress, turn.at) if is_bots else None
        )
    if (
        (last := turn.session)
        and last.user == user
        and awaits_rating(last, turn.at)
        and (rating := rating_in(utterance.text))
    ):
        thanks = Decision(reply=playbook.say("rating_thanks"), progress=last.progress)
        return Response(afterword=True, rating=rating, decision=thanks)
    if may_take_afterword(turn.session, user, turn.at) and is_bare_thanks(utterance.text):
        return Response(afterword=True)
    if session.version and all(each.placeholder == CHAT_OPENED for each in said):
        return Response()
    response = _to_utterance(playbook, turn, session, utterance, evidence)
    if response.consent is None and is_opt_in(utterance.text):
        response.consent = True
    return response


def _to_utterance(
    playbook: Playbook, turn: Turn, session: Session, utterance: Utterance, evidence: Evidence
) -> Response:
    situation = playbook, session.state, situated(playbook, session.progress, session.sender, turn.at)
    heard = understand(*situation, utterance, turn.at, evidence.classify)
    heard.opts_out |= any(each.opts_out for each in turn.said)
    consent = False if heard.opts_out else None
    if session.state is SessionState.HUMAN:
        return Response(consent=consent)
    if session.state is SessionState.HANDOFF_PENDING and (
        heard.opts_out or (heard.cancel and not utterance.is_stale)
    ):
        reason = CloseReason.OPTED_OUT if heard.opts_out else CloseReason.CANCELLED
        leaving = Decision(reply=playbook.say(reason), close_reason=reason, progress=session.progress)
        return Response(decision=leaving, consent=consent)
    if evidence.proposal:
        heard = vet(evidence.proposal, *situation, utterance.text, heard, turn.at)
    found = evidence.passages.get(heard.question or "")
    # A bare question that finds nothing may be a topic in other words, or lean on an earlier one.
    found_nothing = heard.question and not (
        heard.may_not_ask or (found and found.passages) or heard.values or heard.topic or heard.wrong
    )
    may_ask_a_model = session.is_with_bot and utterance.text and not (utterance.is_stale or utterance.about)
    return Response(
        decision=decide(*situation, heard, turn.at, found),
        consent=consent,
        text=utterance.text,
        question=heard.question,
        may_not_ask=heard.may_not_ask,
        is_unsure=bool(may_ask_a_model and not heard.opts_out and (not heard.sure or found_nothing)),
        candidates=heard.candidates,
    )


def _to_amendments(playbook: Playbook, turn: Turn, evidence: Evidence) -> Response:
    """The bot speaks only if an answer changes."""
    session = turn.session
    if not (session and session.is_with_bot) or turn.failed:
        return Response()
    if not (correction := correction_of(session, turn.amendments)):
        return Response()
    decision = _to_utterance(playbook, turn, session, correction, evidence).decision
    is_news = decision and (decision.progress.fields != session.progress.fields or decision.handoff_reason)
    return Response(decision=decision if is_news else None)


def _to_away_message(
    playbook: Playbook, turn: Turn, user: str | None, away: Inbound, evidence: Evidence
) -> Response:
    """It fills no field and calls nobody. One that came too late for a machine has the question repeated."""
    session = session_to_answer(turn, user)
    is_prompt = session.loop and session.loop.is_prompt(away.sent_at or turn.at)
    if is_prompt or not (session.version and session.is_with_bot):
        return Response(afterword=True)
    return _to_utterance(playbook, turn, session, Utterance(is_stale=True), evidence)


def _unless_in_a_loop(response: Response, turn: Turn, said: list[Inbound], *, is_away: bool) -> Response:
    """Through the talking routes only away messages count: a program may well repeat itself."""
    last, decision = turn.session, response.decision
    response.loop = last.loop if last and not said else None
    if not said or not (said[-1].sender.channel.is_provider or is_away):
        return response
    before = last.progress if last and last.is_open else Progress()
    after = decision.progress if decision else before
    response.loop = ((last and last.loop) or LoopWatch()).after(
        "\n".join(each.text for each in said),
        said[-1].sent_at or turn.at,
        away=is_away,
        progressed=(after.topic, after.fields, after.skipped) != (before.topic, before.fields, before.skipped)
        or any(response.transcriptions.values())
        or (not is_away and not decision),
        informed=bool(decision and decision.drawn_from),
        has_file=any(each.media for each in said),
    )
    ends_a_session = response.consent is False and last and last.is_open
    if response.loop.is_quiet and not ends_a_session:
        response.decision, response.question, response.is_unsure, response.afterword = None, None, False, True
    return response


def _after_call(playbook: Playbook, turn: Turn, result: CallResult) -> Decision | None:
    session = turn.session
    if session is None or session.id != result.session_id:
        return None
    if not turn.failed:
        return after_call(playbook, session, result, turn.at)
    progress = session.progress.model_copy(update={"calling": None})
    return apologise(playbook, session.state, progress, turn.at) if session.is_calling else None


def _is_automatic(inbound: Inbound) -> bool:
    return inbound.sender.origin is Origin.WHATSAPP and is_away_message(inbound.text)


def _quote(quote: Quote, original: Message | None) -> Quote:
    if original is None:
        return Quote(key=quote.key, text=quote.text[:QUOTE_LENGTH])
    return Quote(message=original.id, text=original.text[:QUOTE_LENGTH], drawn_from=original.drawn_from)
