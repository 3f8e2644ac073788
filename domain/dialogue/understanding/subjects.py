"""What a message is about: a topic, a question, or in mid-form a new subject."""

from domain.dialogue.form import Form
from domain.dialogue.progress import Offer
from domain.dialogue.understanding.analysis import Analysis
from domain.dialogue.understanding.answers import Answers
from domain.dialogue.understanding.topics import Subject, portfolio_of
from domain.languages import Cue
from domain.languages.intents import is_question, opener, wants_person
from domain.languages.parsing import ParsedText, Word

# "Vocês instalam câmeras?" asks for the topic, where "qual a garantia das câmeras?" asks about it.
POLITE = (None, Cue.ASKS_WHETHER)


def hear_any_question(analysis: Analysis) -> None:
    """For a playbook with no topics, where any real sentence is a question."""
    message = analysis.message
    if analysis.playbook.handoff and wants_person(message):
        return
    real = [
        clause
        for clause in message.clauses
        if is_question(clause)
        or not all(word.is_gibberish for word in clause.content)
        or (Cue.CANCEL in clause.cues and sum(word.weighty for word in clause.words) > 1)
    ]
    if real:
        analysis.heard.question = analysis.question_from(real)


def hear_triage(analysis: Analysis) -> None:
    heard, message, playbook = analysis.heard, analysis.message, analysis.playbook
    # First, so that a surname is not taken for a misspelt topic.
    introduction = Answers(message, analysis.form, analysis.now, reviewing=False)
    introduction.read_introduction()
    subject = portfolio_of(playbook).find(message.clauses)
    if not heard.topic:
        heard.topic, heard.candidates = subject.topic, subject.candidates
        heard.out_of_scope = subject.out_of_scope
    if not heard.out_of_scope:
        _hear_triage_question(analysis, subject)
    ahead = Form(playbook, analysis.progress.model_copy(update={"topic": heard.topic}))
    answers = Answers(message, ahead, analysis.now, reviewing=False)
    if heard.topic:
        answers.clauses = [c for c in message.clauses if opener(c) in (*POLITE, Cue.ASKS_PRICE)]
    answers.read()
    heard.values = introduction.values | answers.values
    if not (heard.topic or heard.candidates or heard.question or heard.out_of_scope):
        # "Preciso de ajuda" is understood well enough: it only lacks a subject.
        general = [word.text in message.lexicon.general for word in message.content]
        heard.other_subject = bool(general) and all(general)


def _hear_triage_question(analysis: Analysis, subject: Subject) -> None:
    heard, message = analysis.heard, analysis.message
    questions = [clause for clause in message.clauses if is_question(clause)]
    about_facts = _about_facts(message, subject)
    if not questions and not (about_facts and not heard.topic and not heard.candidates):
        return
    openers = {opener(clause) for clause in questions}
    if not about_facts and openers.issubset(POLITE) and (heard.topic or len(heard.candidates) > 1):
        return
    heard.question, heard.candidates = analysis.question_from(message.clauses), []
    statements = [clause for clause in message.clauses if clause not in questions]
    wanted = Cue.ASKS_PRICE in openers or portfolio_of(analysis.playbook).find(statements).topic
    if heard.topic and not wanted:
        heard.candidates, heard.topic = [heard.topic], None


def hear_new_subject(analysis: Analysis, labels: set[Word]) -> None:
    message, progress = analysis.message, analysis.progress
    clauses = [clause for clause in message.clauses if message.has(Cue.ALSO) or opener(clause) in POLITE]
    subject = portfolio_of(analysis.playbook).find(clauses)
    if not subject.topic or _about_facts(message, subject):
        return
    about_the_form = subject.evidence.keys() <= {word.text for word in labels}
    signalled = message.has(Cue.WANT, Cue.ALSO, Cue.RATHER, Cue.OTHER_SUBJECT, Cue.ASKS_WHETHER)
    new = subject.topic != progress.topic and not about_the_form and (signalled or subject.is_beyond_doubt)
    if new or progress.offer in (Offer.TOPICS, Offer.SUBJECT):
        analysis.heard.topic = subject.topic


def _about_facts(message: ParsedText, subject: Subject) -> bool:
    """Whether it speaks of hours, payment and the like, beyond any word of the topic's own."""
    lexicon = message.lexicon
    facts = {word.text for word in message.words if word.text in lexicon.facts} - subject.evidence.keys()
    # With a topic, "sábado" says when it is wanted.
    return bool(facts - lexicon.weekdays.keys() if subject.topic and "?" not in message.text else facts)
