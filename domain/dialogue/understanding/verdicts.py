"""A yes or a no to the summary, or to a question of the bot's own."""

from domain.dialogue.progress import Offer
from domain.dialogue.understanding.analysis import Analysis
from domain.languages import Cue
from domain.languages.intents import agreeing, is_question, overall_verdict, says, verdict
from domain.languages.parsing import Clause, texts

RESERVATIONS = (Cue.BUT, Cue.WRONG, Cue.RATHER)
_HOLDING = frozenset(
    {Cue.WRONG, Cue.RATHER, Cue.WAIT, Cue.DONT_KNOW, Cue.BACK, Cue.REPEAT, Cue.SKIP, Cue.NEVER_MIND}
)


def hear_verdict(analysis: Analysis) -> None:
    heard, message, offer = analysis.heard, analysis.message, analysis.progress.offer
    if analysis.at_summary and agrees_to_the_summary(analysis):
        heard.yes = not _holds_back(analysis)
        # "Sim, cancela" says two things, so the customer is asked which.
        heard.goodbye = message.has(Cue.CANCEL)
        if heard.yes or not message.has(Cue.NO, Cue.REFUSE):
            return
    said = overall_verdict(message)
    if said is None and not message.content:
        if (analysis.offered or offer is Offer.FIX) and says(message, Cue.NEVER_MIND, Cue.SKIP):
            said = offer in (Offer.DROP, Offer.LEAVE)
        elif analysis.offered and message.cues == {Cue.PLEASE}:
            said = True
    qualified = (offer is Offer.SUBJECT and heard.topic) or (
        offer is Offer.VALUE and message.has(*RESERVATIONS)
    )
    heard.yes |= said is True and not (qualified or analysis.at_summary or heard.doubts)
    heard.no |= said is False and (not message.content or analysis.reviewing or analysis.offered)
    heard.no |= offer is Offer.VALUE and message.has(Cue.WRONG) and not heard.yes


def agrees_to_the_summary(analysis: Analysis) -> bool:
    """A yes, or "pode finalizar", or the request said again as an order: "pode agendar"."""
    message, lexicon = analysis.message, analysis.lexicon
    if says(message, Cue.FINISH, Cue.THAT_IS_ALL) and "?" not in message.text:
        return True
    if message.has(Cue.GREETING) and not message.has(Cue.YES):
        return False
    return any(verdict(clause, lexicon) or _orders_it(analysis, clause) for clause in message.clauses)


def _orders_it(analysis: Analysis, clause: Clause) -> bool:
    grammar = analysis.lexicon.grammar
    permits = bool(
        texts(word for word in clause.words if word.cue in (Cue.YES, Cue.RESTATES)) & grammar.proposing
    )
    restates = all(
        analysis.source.is_of_topic(word) or word.text in grammar.answering for word in clause.content
    )
    is_plain = not clause.asked and not texts(clause.words) & grammar.negators
    return is_plain and restates and (permits or Cue.RESTATES in clause.cues)


def _holds_back(analysis: Analysis) -> bool:
    """A yes wins over the words around it, unless they correct it, put it off or set a condition."""
    message, heard, grammar = analysis.message, analysis.heard, analysis.lexicon.grammar
    if message.clipped or message.has(Cue.CANCEL) or heard.doubts:
        return True
    asks = any(is_question(clause, analysis.lexicon) for clause in message.clauses)
    agreed = agreeing(message)
    if agreed and agreed <= grammar.okays and (asks or message.content or analysis.progress.digressed):
        # A mere "ok" may only say that the customer has read it.
        return not (heard.wants_person or heard.topic)
    if message.has(Cue.BUT) and (asks or message.words[-1].cue is Cue.BUT):
        return True
    return any(_objects(analysis, clause) for clause in message.clauses)


def _objects(analysis: Analysis, clause: Clause) -> bool:
    grammar, heard = analysis.lexicon.grammar, analysis.heard
    if (
        Cue.CALL_PERSON in clause.cues
        or texts(clause.words) & grammar.calling
        or is_question(clause, analysis.lexicon)
    ):
        return False
    if heard.topic and (clause.cues & {Cue.ALSO, Cue.WANT}) and Cue.RATHER not in analysis.message.cues:
        return False
    plain = [word for word in clause.words if word.cue is None and not word.taken]
    if clause.cues & _HOLDING or texts(plain) & (grammar.conditions | grammar.excepting):
        return True
    # "Sim, chego 10 minutos antes" is a remark. After "mas", or with nothing else, such words object.
    hints = [word for word in plain if word.is_figure or word.text in grammar.later]
    if hints and (Cue.BUT in clause.cues or len(set(clause.content) - set(hints)) < 2):
        return True
    # "Sim, não vejo a hora" is still a yes. "Sim, não" and "sim, mas não envia" are not.
    denies = clause.cues & {Cue.NO, Cue.REFUSE} and Cue.PERSON not in clause.cues
    return bool(denies and (not clause.content or clause.cues & {Cue.BUT, Cue.YES, Cue.RESTATES}))
