"""The one function that answers a turn, for workers and for `prosa check` alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from domain.conversation.payloads import Turn, Verdict
from domain.conversation.turn import may_take_afterword, session_to_answer
from domain.dialogue.meaning import Utterance
from domain.dialogue.policy.decide import Found, apologise, decide
from domain.dialogue.progress import Decision
from domain.dialogue.understanding.rules import is_bare_thanks, understand
from domain.llm.proposal import Proposal, vet
from domain.messages import Inbound
from domain.playbook.model import Playbook
from domain.states import SessionState


@dataclass
class Evidence:
    """What only I/O can find out. `respond` says what more would help, and is called again with it."""

    # Voice notes as text, by message key.
    transcriptions: dict[str, str] = field(default_factory=dict)
    # The best passages of the knowledge, by question.
    passages: dict[str, list[Found]] = field(default_factory=dict)
    # What a model takes the message to mean.
    proposal: Proposal | None = None


@dataclass
class Response:
    # The action codes, the reply and their effects. None where the bot stays silent.
    decision: Decision | None = None
    # A bare thank-you just after the close, which opens nothing.
    afterword: bool = False
    # What the customer wrote, and the question in it for the knowledge.
    text: str = ""
    question: str | None = None
    # Whether a model might understand it better.
    is_unsure: bool = False


def respond(playbook: Playbook, turn: Turn, verdict: Verdict | None, evidence: Evidence) -> Response:
    utterance = _utterance_of(turn.to_answer(verdict), evidence.transcriptions)
    user = verdict.user if verdict else None
    if may_take_afterword(turn.session, user, turn.at) and not turn.failed and is_bare_thanks(utterance.text):
        return Response(afterword=True)
    session = session_to_answer(turn, user)
    situation = playbook, session.state, session.progress
    if session.state is SessionState.HUMAN:
        return Response()
    if turn.failed:
        return Response(apologise(*situation, turn.at))
    heard = understand(*situation, utterance, turn.at)
    if evidence.proposal:
        heard = vet(evidence.proposal, *situation, utterance.text, heard, turn.at)
    found = next(iter(evidence.passages.get(heard.question or "", ())), None)
    # A bare question that finds nothing may be a topic in other words, or lean on an earlier one.
    found_nothing = heard.question and not (found or heard.values or heard.topic or heard.wrong)
    return Response(
        decide(*situation, heard, turn.at, found),
        text=utterance.text,
        question=heard.question,
        is_unsure=bool(session.is_with_bot and utterance.text and (not heard.sure or found_nothing)),
    )


def _utterance_of(batch: Sequence[Inbound], transcriptions: Mapping[str, str]) -> Utterance:
    files, unreadable = [], None
    for inbound in batch:
        if inbound.media and inbound.media.path and inbound.media.kind in ("image", "document"):
            files.append(inbound.media.path)
        elif (inbound.media or inbound.placeholder) and not transcriptions.get(inbound.key):
            unreadable = inbound.media.kind if inbound.media else inbound.placeholder
    lines = (transcriptions.get(inbound.key, inbound.text) for inbound in batch)
    phone = next((inbound.sender.phone for inbound in batch if inbound.sender.phone), None)
    text = "\n".join(filter(None, lines))
    return Utterance(text=text, files=tuple(files), unreadable=unreadable, phone=phone)
