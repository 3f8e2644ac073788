"""Going quiet at the gate, when an auto-responder keeps answering what it says."""

from domain.access.pairing import is_bare_code
from domain.conversation.loops import LoopWatch
from domain.conversation.payloads import Gate, Turn, Verdict
from domain.languages.signals import is_away_message


def quiet_in_a_loop(verdict: Verdict, turn: Turn) -> Verdict:
    """For a sender who is kept out. A quiet gate mails no code and announces no expiry either."""
    last, text = turn.said[-1], "\n".join(each.text for each in turn.said)
    if not last.sender.channel.is_provider:
        return verdict
    is_bare_address = "@" in text and len(text.split()) <= 5 and bool(verdict.mails)
    loop = ((turn.gate and turn.gate.loop) or LoopWatch()).after(
        text,
        last.sent_at or turn.at,
        away=is_away_message(text),
        progressed=is_bare_code(text) or is_bare_address,
    )
    gate = verdict.gate or Gate(sender=last.sender)
    if loop.is_quiet:
        return Verdict(gate=Gate(sender=gate.sender, held=turn.gate and turn.gate.held, loop=loop))
    return verdict.model_copy(update={"gate": gate.model_copy(update={"loop": loop.answered(turn.at)})})
