"""Understanding by rules: what a message means, given what the bot last asked."""

from datetime import datetime

from domain.dialogue.meaning import Understanding, Utterance
from domain.dialogue.progress import Progress
from domain.dialogue.signals import is_bare_thanks as is_bare_thanks
from domain.dialogue.understanding.analysis import Analysis
from domain.dialogue.understanding.answers import Answers
from domain.dialogue.understanding.picks import hear_pick
from domain.dialogue.understanding.repair import RESERVATIONS, cancels, hear_commands, hear_wrong
from domain.dialogue.understanding.subjects import POLITE, hear_any_question, hear_new_subject, hear_triage
from domain.dialogue.understanding.topics import portfolio_of
from domain.fields.types.identifiers import SHAPES
from domain.fields.types.names import is_familiar
from domain.languages import Cue
from domain.languages.intents import is_question, opener, overall_verdict, says, wants_person
from domain.languages.signals import is_opt_out
from domain.playbook.model import Playbook
from domain.states import AGENTS, SessionState
from domain.topics.guess import Classifier


def understand(
    playbook: Playbook,
    state: SessionState,
    progress: Progress,
    utterance: Utterance,
    now: datetime,
    classify: Classifier | None = None,
) -> Understanding:
    analysis = Analysis(playbook, state, progress, utterance, now)
    heard, message = analysis.heard, analysis.message
    if state not in AGENTS:
        heard.opts_out, heard.cancel = is_opt_out(utterance.text), cancels(analysis)
        return heard
    if hear_pick(analysis):
        return heard
    if is_opt_out(utterance.text):
        return Understanding(opts_out=True)
    if not message.words:
        heard.repeat = "?" in message.text
        heard.small_talk = not heard.repeat and not message.text.isascii()
        return heard
    if (
        analysis.awaits("phone")
        and utterance.phone
        and message.has(Cue.THIS_NUMBER)
        and not message.has(Cue.NO)
    ):
        heard.values = {str(progress.asking): utterance.phone}
    if not analysis.in_triage:
        _hear_form(analysis)
    elif playbook.topics:
        hear_triage(analysis)
    else:
        hear_any_question(analysis)
    hear_commands(analysis)
    if not message.content and not heard.values:
        heard.greeting = message.has(Cue.GREETING)
        heard.thanks = message.has(Cue.THANKS)
        heard.small_talk |= message.has(Cue.SMALL_TALK, Cue.FINE, Cue.FILLER)
    heard.sure &= bool(heard.model_dump(exclude_defaults=True).keys() - {"candidates", "unreadable"})
    return heard


def _hear_form(analysis: Analysis) -> None:
    heard, message = analysis.heard, analysis.message
    answers = Answers(message, analysis.form, analysis.now, reviewing=analysis.reviewing)
    if heard.values or (analysis.offered and overall_verdict(message) is not None):
        answers.pending = None
    announced = message.has(Cue.ALSO, Cue.RATHER, Cue.OTHER_SUBJECT)
    wanted = message.has(Cue.WANT, Cue.ASKS_WHETHER, Cue.OTHER_SUBJECT)
    # A name or a free text would swallow a new subject, so the subject is looked for first.
    if announced and wanted:
        hear_new_subject(analysis, answers.labels)
    if heard.topic or _names_a_topic(analysis):
        answers.pending = None
    answers.read()
    if not heard.topic:
        hear_wrong(analysis, answers)
    commanded = wants_person(message) or cancels(analysis) or says(message, Cue.OTHER_SUBJECT)
    if not (commanded or heard.wrong or (answers.correcting and answers.values)):
        answers.read_free_text()
    heard.values |= answers.values
    heard.invalid = answers.invalid
    if analysis.awaits("name") and analysis.progress.asking in heard.values:
        heard.sure = is_familiar(message) or not message.text.islower()
    if not heard.topic and not heard.wrong and (wanted or announced or not heard.values):
        hear_new_subject(analysis, answers.labels)
    _hear_question(analysis)
    if not (heard.values or heard.wrong or heard.question or heard.topic or heard.invalid):
        has_digits = any(not word.text.isalpha() for word in message.content)
        objects = analysis.reviewing and (has_digits or message.has(*RESERVATIONS))
        heard.correction = objects or says(message, Cue.WRONG)
        if has_digits and analysis.pending and analysis.pending.type in SHAPES:
            heard.invalid = [analysis.pending.id]


def _names_a_topic(analysis: Analysis) -> bool:
    """Whether what came in place of a name is one of the playbook's own words."""
    message = analysis.message
    if not analysis.awaits("name") or not message.content or is_familiar(message):
        return False
    subject = portfolio_of(analysis.playbook).find(message.clauses)
    return all(subject.evidence.get(word.text, 0) >= 0.7 for word in message.content)


def _hear_question(analysis: Analysis) -> None:
    heard, message = analysis.heard, analysis.message
    questions = [clause for clause in message.clauses if is_question(clause)]
    if heard.wrong or heard.topic:
        questions = [clause for clause in questions if opener(clause) not in POLITE]
    if not (heard.values or heard.topic or heard.wrong or heard.invalid):
        # With no question mark, "horário de funcionamento" still asks.
        facts = message.lexicon.facts - message.lexicon.weekdays.keys()
        answering = message.has(Cue.HAVE_NOT, Cue.DONT_KNOW, Cue.WRONG, Cue.YES, Cue.NO, Cue.BUT)
        if questions or (not answering and any(word.text in facts for word in message.content)):
            questions = [clause for clause in message.clauses if clause.content or clause in questions]
    if questions:
        heard.question = analysis.question_from(questions)
