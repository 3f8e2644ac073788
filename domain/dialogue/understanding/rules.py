"""Understanding by rules: what a message means, given what the bot last asked."""

from collections.abc import Callable
from datetime import datetime

from domain.dialogue.meaning import Understanding, Utterance
from domain.dialogue.progress import Offer, Progress
from domain.dialogue.understanding.analysis import Analysis
from domain.dialogue.understanding.answers import Answers
from domain.dialogue.understanding.picks import hear_pick
from domain.dialogue.understanding.repair import cancels, gives_up_waiting, hear_commands, hear_wrong
from domain.dialogue.understanding.subjects import POLITE, hear_any_question, hear_new_subject, hear_triage
from domain.dialogue.understanding.verdicts import RESERVATIONS, agrees_to_the_summary
from domain.fields.types.identifiers import SHAPES
from domain.fields.types.names import is_familiar
from domain.languages import Cue
from domain.languages.intents import is_question, opener, overall_verdict, says, wants_person
from domain.languages.parsing import texts
from domain.languages.signals import is_opt_out
from domain.playbook.model import Playbook
from domain.states import AGENTS, SessionState
from domain.topics.guess import Classifier

# These say nothing of whether the rules understood.
_BESIDE_THE_POINT = {"candidates", "confidence", "text", "set_aside", "only_asks", "unreadable"}
_NOTHING_ASKED: dict[str, object] = {
    "asking": None,
    "offer": None,
    "choices": [],
    "proposed": {},
    "digressed": False,
}


def understand(
    playbook: Playbook,
    state: SessionState,
    progress: Progress,
    utterance: Utterance,
    now: datetime,
    classify: Classifier,
) -> Understanding:
    def analyse(state: SessionState = state, **changes: object) -> Analysis:
        at = progress.model_copy(update=changes) if changes else progress
        return Analysis(playbook, state, at, utterance, now, classify)

    if state not in AGENTS:
        return Understanding(opts_out=is_opt_out(utterance.text), cancel=gives_up_waiting(analyse()))
    if utterance.is_stale or utterance.about or utterance.withdrawn:
        return _out_of_turn(analyse, utterance)
    heard = _hear(analyse(), utterance)
    topic = heard.topic or (progress.subject if heard.yes else None)
    if state is SessionState.TRIAGE and topic and progress.missed and not heard.text:
        # The message that led to the menu may hold answers to the topic that was then picked.
        first = Analysis(playbook, state, progress, Utterance(text=progress.missed), now, classify)
        first.heard.topic = topic
        hear_triage(first)
        heard.values = first.heard.values | heard.values
    return heard


def _out_of_turn(analyse: Callable[..., Analysis], utterance: Utterance) -> Understanding:
    """A message that does not answer the pending question: it is old, or answers earlier ones."""
    analysis = analyse(**_NOTHING_ASKED)
    whole = _hear(analysis, utterance)
    heard = Understanding(repeat=True, withdrawn=list(utterance.withdrawn), opts_out=whole.opts_out)
    for field in filter(None, map(analysis.form.field, utterance.about)):
        anew = {id: value for id, value in analysis.progress.fields.items() if id != field.id}
        asked = _NOTHING_ASKED | {"asking": field.id, "fields": anew}
        answer = _hear(analyse(SessionState.QUALIFYING, **asked), utterance)
        heard.values |= {id: value for id, value in answer.values.items() if id == field.id}
        # Of several fields, it is not known which a doubtful or faulty value was meant for.
        if len(utterance.about) == 1:
            heard.doubts = {id: value for id, value in answer.doubts.items() if id == field.id}
            heard.invalid = [id for id in answer.invalid if id == field.id]
    if not (heard.values or heard.doubts or heard.invalid):
        heard.question, heard.may_not_ask, heard.only_asks = (
            whole.question,
            whole.may_not_ask,
            whole.only_asks,
        )
        heard.wants_person = whole.wants_person
        if not utterance.about:
            heard.topic, heard.candidates, heard.text = whole.topic, whole.candidates, whole.text
    return heard


def _hear(analysis: Analysis, utterance: Utterance) -> Understanding:
    heard, message = analysis.heard, analysis.message
    if hear_pick(analysis):
        return heard
    if is_opt_out(utterance.text):
        return Understanding(opts_out=True)
    if not message.words:
        heard.repeat = "?" in message.text
        heard.small_talk = not heard.repeat and not message.text.isascii()
        return heard
    is_own_phone = message.has(Cue.THIS_NUMBER) and not message.has(Cue.NO)
    if analysis.awaits("phone") and utterance.phone and is_own_phone:
        heard.values = {str(analysis.progress.asking): utterance.phone}
    if not analysis.in_triage:
        _hear_form(analysis)
    elif analysis.playbook.offered:
        hear_triage(analysis)
    else:
        hear_any_question(analysis)
    hear_commands(analysis)
    if not message.content and not heard.values and not heard.candidates:
        heard.greeting = message.has(Cue.GREETING)
        heard.thanks = message.has(Cue.THANKS)
        heard.small_talk |= message.has(Cue.SMALL_TALK, Cue.FINE, Cue.FILLER)
    understood = heard.model_dump(exclude_defaults=True).keys() - _BESIDE_THE_POINT
    heard.sure &= bool(understood)
    if understood <= {"doubts", "sure"} and not all(word.is_gibberish for word in message.content):
        # People often ask with no question mark, so the knowledge may know what to make of it.
        heard.question, heard.may_not_ask = analysis.question_from(message.clauses), True
    return heard


def _hear_form(analysis: Analysis) -> None:
    heard, message = analysis.heard, analysis.message
    answers = Answers(analysis.source, analysis.form, reviewing=analysis.reviewing)
    is_verdict = analysis.offered and overall_verdict(message) is not None
    if heard.values or (is_verdict and analysis.awaits("boolean", "text", "choice") and not message.content):
        answers.pending = None
    if analysis.at_summary and agrees_to_the_summary(analysis) and not message.has(*RESERVATIONS, Cue.NO):
        # In "sim, me liga amanhã" and "sim, e também quero 4 câmeras" nothing is corrected.
        aside = {Cue.CALL_PERSON, Cue.ALSO, Cue.GOODBYE}
        calling = analysis.lexicon.grammar.calling
        answers.clauses = [it for it in answers.clauses if not (it.cues & aside or texts(it.words) & calling)]
        answers.correcting = False
    announced = message.has(Cue.ALSO, Cue.RATHER, Cue.OTHER_SUBJECT)
    wanted = message.has(Cue.WANT, Cue.ASKS_WHETHER, Cue.OTHER_SUBJECT)
    # A name or a free text would swallow a new subject, so the subject is looked for first.
    if (announced and wanted) or (analysis.awaits("name") and not is_familiar(message)):
        hear_new_subject(analysis, answers.labels)
    if heard.topic:
        answers.pending = None
    answers.read()
    answers.conclude(heard)
    if not heard.topic:
        hear_wrong(analysis, answers)
    commanded = wants_person(message) or cancels(analysis) or says(message, Cue.OTHER_SUBJECT)
    is_open = answers.pending and answers.pending.id not in heard.values
    corrects = heard.wrong or (answers.correcting and (heard.values or heard.doubts))
    if answers.pending and is_open and not (commanded or corrects) and (text := answers.read_free_text()):
        heard.values[answers.pending.id] = text
    if analysis.awaits("name") and analysis.progress.asking in heard.values:
        heard.sure = is_familiar(message) or not message.text.islower()
    if not heard.topic and not heard.wrong and (wanted or announced or not (heard.values or heard.doubts)):
        hear_new_subject(analysis, answers.labels)
    _hear_question(analysis)
    if not (heard.values or heard.doubts or heard.wrong or heard.question or heard.topic or heard.invalid):
        has_digits = any(word.is_figure or "@" in word.text for word in message.content)
        objects = analysis.reviewing and (has_digits or message.has(*RESERVATIONS))
        heard.correction = (
            objects or says(message, Cue.WRONG)
        ) and analysis.progress.offer is not Offer.VALUE
        if has_digits and analysis.pending and analysis.pending.type in SHAPES:
            heard.invalid = [analysis.pending.id]


def _hear_question(analysis: Analysis) -> None:
    heard, message, lexicon = analysis.heard, analysis.message, analysis.lexicon
    questions = [clause for clause in message.clauses if is_question(clause, lexicon)]
    if heard.wrong or (heard.topic and message.has(Cue.ALSO)):
        questions = [clause for clause in questions if opener(clause, lexicon) not in POLITE]
    if not (heard.values or heard.topic or heard.wrong or heard.invalid):
        # With no question mark, "horário de funcionamento" still asks.
        facts = lexicon.facts - lexicon.times.weekdays.keys()
        answering = message.has(Cue.HAVE_NOT, Cue.DONT_KNOW, Cue.WRONG, Cue.YES, Cue.NO, Cue.BUT)
        own = [
            word
            for word in message.content
            if analysis.pending and analysis.source.echoes(analysis.pending, word)
        ]
        if questions or (not answering and (texts(message.content) - texts(own)) & facts):
            questions = [clause for clause in message.clauses if clause.content or clause in questions]
    if questions:
        heard.question = analysis.question_from(questions)
        heard.may_not_ask = bool(heard.doubts or heard.topic) and not message.has(Cue.ASKS, Cue.ASKS_PRICE)
