"""Repair and control: a wrong answer, skipping, going back, giving up, calling for a person."""

from itertools import pairwise

from domain.dialogue.progress import Offer
from domain.dialogue.understanding.analysis import Analysis
from domain.dialogue.understanding.claims import Claims
from domain.dialogue.understanding.verdicts import hear_verdict
from domain.languages import Cue
from domain.languages.intents import is_question, says, wants_person
from domain.languages.parsing import texts

_OBJECTING = frozenset({Cue.NO, Cue.WRONG, Cue.BUT})


def hear_wrong(analysis: Analysis, claims: Claims) -> None:
    """The fields that are said to be wrong, with no new value: "o e-mail é outro"."""
    heard, message, form = analysis.heard, analysis.message, analysis.form
    for word, following in pairwise(message.words):
        # "Outro dia", at a list of times, asks for the day again.
        if (
            word.text in analysis.lexicon.grammar.other
            and following in claims.labels
            and not word.cue
            and len(message.content) < 4
        ):
            message.recue([word], Cue.WRONG)
    if not analysis.reviewing and not message.has(Cue.WRONG):
        return
    if analysis.awaits("text") and not claims.labels.issuperset(message.content):
        return
    faulted = message.has(Cue.WRONG) or analysis.progress.offer is Offer.FIX
    faulted |= message.has(Cue.NO) and not message.has(Cue.YES)
    for clause, named in claims.mentioned.items():
        in_passing = not faulted and (message.has(Cue.YES) or not claims.labels.issuperset(clause.content))
        if Cue.CALL_PERSON in clause.cues:
            continue
        if clause.cues.isdisjoint(_OBJECTING) and (Cue.YES in clause.cues or in_passing):
            continue
        if not is_question(clause, analysis.lexicon) or Cue.WRONG in clause.cues:
            given = heard.values.keys() | heard.doubts.keys()
            heard.wrong += [
                it.id for it in form.fields if it.id in named.keys() - given and form.is_settled(it)
            ]


def hear_commands(analysis: Analysis) -> None:
    heard, message, pending = analysis.heard, analysis.message, analysis.pending
    # "Uma pessoa" may be how many are coming, and a topic may be a request for a call.
    answered = pending is not None and pending.id in heard.values
    calls = says(message, Cue.CALL_PERSON, alone=False) if answered else wants_person(message)
    heard.wants_person = calls and not (analysis.in_triage and heard.topic)
    if heard.wants_person and analysis.playbook.handoff:
        heard.question = None
    if analysis.reviewing or analysis.offered or not heard.values:
        hear_verdict(analysis)
    if heard.topic or heard.question or heard.wrong or heard.values or heard.doubts or heard.wants_person:
        return
    if analysis.at_summary and heard.yes:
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
    heard.other_subject |= analysis.in_triage and message.has(Cue.HELP) and not message.content
    heard.repeat = says(message, Cue.REPEAT, Cue.RESTATES) or (
        "?" in message.text and not message.cues and not message.content
    )
    heard.back = says(message, Cue.BACK)
    heard.wait = (
        message.has(Cue.WAIT) and not heard.correction and not (analysis.in_triage and heard.candidates)
    )
    if heard.back or heard.cancel or heard.other_subject or heard.repeat or heard.wait:
        heard.yes = heard.skip = heard.correction = False
    finished = says(message, Cue.THAT_IS_ALL) or (heard.no and analysis.progress.offer is Offer.MORE)
    leaves = says(message, Cue.GOODBYE, Cue.FINISH) or (finished and analysis.in_triage)
    heard.goodbye = leaves and not message.content and not heard.candidates


def cancels(analysis: Analysis) -> bool:
    message = analysis.message
    if not says(message, Cue.CANCEL) or message.has(Cue.WRONG) or "?" in message.text:
        return False
    if analysis.progress.topic is None:
        # With nothing begun here, "quero cancelar meu pedido" is about some other order.
        own = texts(message.words) & analysis.lexicon.grammar.possessives
        return not (own or message.has(Cue.WANT) or message.content)
    return not (analysis.awaits("text") and message.content)


def gives_up_waiting(analysis: Analysis) -> bool:
    """In the queue, whatever else a message says is for the operator, who will read it."""
    message = analysis.message
    is_all = not message.content and not message.has(Cue.RESTATES, Cue.BUT, Cue.YES, Cue.CALL_PERSON)
    return is_all and (cancels(analysis) or says(message, Cue.NEVER_MIND))


def _declines(analysis: Analysis) -> bool:
    message, pending = analysis.message, analysis.pending
    if not pending:
        return False
    if message.has(Cue.SKIP, Cue.DONT_KNOW, Cue.HAVE_NOT):
        return True
    negative = texts(message.words[:2]) & analysis.lexicon.grammar.negators and len(message.content) < 3
    passed = analysis.heard.no or negative or says(message, Cue.NEVER_MIND, Cue.THAT_IS_ALL)
    return bool(passed) and not pending.required and not (analysis.heard.invalid or analysis.heard.set_aside)
