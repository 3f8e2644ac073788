"""Repair and control: a wrong answer, yes and no, skipping, going back, giving up, calling for a person."""

from domain.dialogue.progress import Offer
from domain.dialogue.understanding.analysis import Analysis
from domain.dialogue.understanding.answers import Answers
from domain.languages import Cue
from domain.languages.intents import is_question, overall_verdict, says, wants_person
from domain.languages.parsing import ParsedText

RESERVATIONS = (Cue.BUT, Cue.WRONG, Cue.RATHER)
_OBJECTING = frozenset({Cue.NO, Cue.WRONG, Cue.BUT})


def hear_wrong(analysis: Analysis, answers: Answers) -> None:
    """The fields that are said to be wrong, with no new value: "o e-mail é outro"."""
    message, form = analysis.message, analysis.form
    if not analysis.reviewing and not message.has(Cue.WRONG):
        return
    if analysis.awaits("text") and not answers.labels.issuperset(message.content):
        return
    faulted = message.has(Cue.NO, Cue.WRONG) or analysis.progress.offer is Offer.FIX
    for clause, named in answers.mentioned.items():
        in_passing = not faulted and not answers.labels.issuperset(clause.content)
        if clause.cues.isdisjoint(_OBJECTING) and (Cue.YES in clause.cues or in_passing):
            continue
        if not is_question(clause) or Cue.WRONG in clause.cues:
            analysis.heard.wrong += [
                field.id
                for field in form.fields
                if field.id in named and field.id not in answers.values and form.is_settled(field)
            ]


def hear_commands(analysis: Analysis) -> None:
    heard, message, pending = analysis.heard, analysis.message, analysis.pending
    # "Uma pessoa" may be how many are coming.
    answered = pending is not None and pending.id in heard.values
    heard.wants_person = says(message, Cue.CALL_PERSON, alone=False) if answered else wants_person(message)
    if heard.wants_person and analysis.playbook.handoff:
        heard.question = None
    if analysis.reviewing or analysis.offered or not heard.values:
        _hear_yes_or_no(analysis)
    if heard.topic or heard.question or heard.wrong or heard.values or heard.wants_person:
        return
    if message.has(Cue.PERSON, Cue.CALL_PERSON, Cue.CANCEL) and not cancels(analysis) and not message.content:
        # "Não precisa de atendente" declines nothing but an offer.
        heard.no = analysis.offered and not heard.yes
        heard.small_talk = True
        return
    heard.skip = not analysis.offered and _declines(analysis)
    turned_down = heard.skip or (heard.no and analysis.progress.offer not in (None, Offer.TOPICS))
    gives_up = says(message, Cue.NEVER_MIND) and not turned_down and not message.content
    heard.cancel = not heard.candidates and (cancels(analysis) or gives_up)
    heard.other_subject |= says(message, Cue.OTHER_SUBJECT)
    heard.repeat = says(message, Cue.REPEAT) or (
        "?" in message.text and not message.cues and not message.content
    )
    heard.back = says(message, Cue.BACK)
    heard.wait = message.has(Cue.WAIT) and not heard.correction
    if heard.back or heard.cancel or heard.other_subject or heard.repeat or heard.wait:
        heard.yes = heard.skip = heard.correction = False
    finished = says(message, Cue.THAT_IS_ALL) or (heard.no and analysis.progress.offer is Offer.MORE)
    heard.goodbye = not message.content and (says(message, Cue.GOODBYE) or (finished and analysis.in_triage))


def cancels(analysis: Analysis) -> bool:
    message = analysis.message
    if not says(message, Cue.CANCEL) or message.has(Cue.WRONG) or "?" in message.text:
        return False
    if analysis.in_triage:
        # With nothing begun here, "quero cancelar meu pedido" is about some other order.
        own = any(word.text in ("meu", "minha", "my") for word in message.words)
        return not (own or message.has(Cue.WANT) or message.content)
    return not (analysis.awaits("text") and message.content)


def _hear_yes_or_no(analysis: Analysis) -> None:
    heard, message = analysis.heard, analysis.message
    said = overall_verdict(message)
    if said is None and not message.content:
        if (analysis.offered or analysis.progress.offer is Offer.FIX) and says(
            message, Cue.NEVER_MIND, Cue.SKIP
        ):
            said = False
        elif (analysis.offered and message.cues == {Cue.PLEASE}) or (
            analysis.reviewing and says(message, Cue.THAT_IS_ALL)
        ):
            said = True
    qualified = _holds_back(message) if analysis.reviewing else analysis.offered and heard.topic
    heard.yes |= said is True and not qualified
    heard.no |= said is False and (not message.content or analysis.reviewing or analysis.offered)


def _holds_back(message: ParsedText) -> bool:
    """Whether a yes to the summary comes with something that may be a reservation."""
    says_more = len(message.content) > 5 or any(not word.text.isalpha() for word in message.content)
    return message.clipped or says_more or message.has(*RESERVATIONS, Cue.NO, Cue.REFUSE, Cue.DONT_KNOW)


def _declines(analysis: Analysis) -> bool:
    message, pending = analysis.message, analysis.pending
    if not pending:
        return False
    if message.has(Cue.SKIP, Cue.DONT_KNOW, Cue.HAVE_NOT):
        return True
    negative = (
        any(word.text in message.lexicon.negators for word in message.words[:2]) and len(message.content) < 3
    )
    passed = analysis.heard.no or negative or says(message, Cue.NEVER_MIND, Cue.THAT_IS_ALL)
    return passed and not pending.required and not analysis.heard.invalid
