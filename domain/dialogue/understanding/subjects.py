"""What a message is about: a topic, a question, or in mid-form a new subject."""

from dataclasses import replace
from functools import lru_cache

from domain.dialogue.form import Form
from domain.dialogue.progress import Offer
from domain.dialogue.understanding.analysis import Analysis
from domain.dialogue.understanding.answers import Answers
from domain.languages import Cue, Lexicon
from domain.languages.intents import is_question, opener, wants_person
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word, texts
from domain.topics.guess import TopicGuess

# "Vocês instalam câmeras?" asks for the topic, where "qual a garantia das câmeras?" asks about it.
POLITE = (None, Cue.ASKS_WHETHER)
# In mid-form, a message that announces no new subject must be this clearly about one.
BEYOND_DOUBT = 0.9
_NO_SUBJECT = SOCIAL | {
    *(Cue.WANT, Cue.HELP, Cue.REFUSE, Cue.YES, Cue.NO, Cue.HAVE_NOT, Cue.DONT_KNOW, Cue.ALSO, Cue.RATHER),
    *(Cue.BUT, Cue.MY_NAME, Cue.I_AM, Cue.PERSON, Cue.CALL_PERSON, Cue.WAIT, Cue.REPEAT, Cue.THAT_IS_ALL),
    *(Cue.NEVER_MIND, Cue.BACK, Cue.SKIP, Cue.OTHER_SUBJECT),
}
_COMMANDS = (Cue.CANCEL, Cue.FINISH, Cue.RESTATES, Cue.WRONG)
_MAY_TELL = frozenset({Cue.WANT, Cue.YES, Cue.HAVE_NOT, Cue.I_AM})
_CALLING = frozenset({Cue.PERSON, Cue.CALL_PERSON})


def hear_any_question(analysis: Analysis) -> None:
    """For a playbook with no topics, where any real sentence is a question."""
    message = analysis.message
    if analysis.playbook.handoff and wants_person(message):
        return
    real = [
        clause
        for clause in message.clauses
        if is_question(clause, analysis.lexicon)
        or not all(word.is_gibberish for word in clause.content)
        or (Cue.CANCEL in clause.cues and sum(word.weighty for word in clause.words) > 1)
    ]
    if real:
        analysis.heard.question = analysis.question_from(real)


def hear_triage(analysis: Analysis) -> None:
    heard, message, playbook = analysis.heard, analysis.message, analysis.playbook
    # First, so that a surname is not taken for a misspelt topic.
    introduction = Answers(analysis.source, analysis.form)
    introduction.read_introduction()
    if not heard.topic:
        guess = guess_of(analysis, message.clauses)
        heard.topic, heard.candidates, heard.confidence = guess.topic, guess.offered, guess.confidence
        heard.out_of_scope = guess.is_out_of_scope
        _hear_triage_question(analysis)
    introduction.conclude(heard)
    if heard.topic or "@" in message.text or any(word.is_figure for word in message.words):
        ahead = Form(playbook, analysis.progress.model_copy(update={"topic": heard.topic}))
        topic = playbook.topic(heard.topic)
        answers = Answers(replace(analysis.source, topic=topic), ahead)
        if topic and topic.only_looks_up:
            # "Quanto vendemos em março?" is itself the request, so the values in it are meant.
            answers.clauses = list(message.clauses)
            for clause in message.clauses:
                clause.asked = False
        elif topic:
            wanting = (*POLITE, Cue.ASKS_PRICE)
            answers.clauses = [it for it in message.clauses if opener(it, analysis.lexicon) in wanting]
        answers.read()
        answers.conclude(heard)
    heard.doubts, heard.invalid = {}, []
    heard.text = message.text if message.content else ""


def _hear_triage_question(analysis: Analysis) -> None:
    heard, message, lexicon = analysis.heard, analysis.message, analysis.lexicon
    questions = [clause for clause in message.clauses if is_question(clause, lexicon)]
    openers, about_facts = {opener(clause, lexicon) for clause in questions}, _about_facts(analysis)
    if not questions:
        heard.only_asks = about_facts and not message.has(Cue.WANT)
        if about_facts and not (heard.topic or heard.candidates or heard.out_of_scope):
            heard.question = analysis.question_from(message.clauses)
    elif about_facts or not openers.issubset(POLITE) or not (heard.topic or heard.out_of_scope):
        heard.question = analysis.question_from(message.clauses)
        heard.only_asks = not (
            Cue.ASKS_PRICE in openers or any(Cue.WANT in it.cues for it in message.clauses)
        )


def hear_new_subject(analysis: Analysis, labels: set[Word]) -> None:
    message, progress = analysis.message, analysis.progress
    clauses = [
        it for it in message.clauses if message.has(Cue.ALSO) or opener(it, analysis.lexicon) in POLITE
    ]
    clauses = [it for it in clauses if any(word.cue not in _COMMANDS for word in _subject_words(it))]
    said = [word for clause in clauses for word in _subject_words(clause)]
    if labels.issuperset(said) or _about_facts(analysis):
        return
    guess = guess_of(analysis, clauses)
    announced = message.has(Cue.ALSO, Cue.OTHER_SUBJECT) or (
        message.has(Cue.RATHER) and message.has(Cue.WANT)
    )
    # With the topic at hand set aside, a lesser guess will do where a new one is announced.
    likely = guess.topic or next((id for id in guess.offered[:1] if announced), None)
    signalled = announced or message.has(Cue.WANT, Cue.RATHER, Cue.ASKS_WHETHER)
    if progress.offer in (Offer.TOPICS, Offer.SUBJECT):
        analysis.heard.topic = guess.topic
    elif likely != progress.topic and (signalled or guess.confidence >= BEYOND_DOUBT):
        analysis.heard.topic = likely


def guess_of(analysis: Analysis, clauses: list[Clause]) -> TopicGuess:
    """The classifier's word, unless the message is small talk or a command that no topic teaches."""
    message = analysis.message
    if not clauses or not analysis.playbook.offered:
        return TopicGuess()
    guess = analysis.classify(_subject_text(message, clauses))
    calls = wants_person(message) and analysis.playbook.handoff is not None
    if not calls and any(_subject_words(it) or is_question(it, analysis.lexicon) for it in clauses):
        return guess
    # "Sou pessoa física" is made of set phrases, and may still be a topic's.
    if guess.topic and len(message.words) > 2 and message.cues <= _MAY_TELL and not analysis.offered:
        return guess
    topic = analysis.playbook.topic(guess.topic)
    taught = _commands_in((topic.title, *topic.examples), analysis.lexicon) if topic else frozenset()
    is_taught = taught & _CALLING if calls else not analysis.offered and message.cues <= taught
    return guess if is_taught else TopicGuess()


@lru_cache(maxsize=1024)
def _commands_in(examples: tuple[str, ...], lexicon: Lexicon) -> frozenset[Cue]:
    """The kinds of set phrase that are all that some example says, and its calls for a person."""
    parsed = [ParsedText(example, lexicon) for example in examples]
    bare = [it.cues if not any(map(_subject_words, it.clauses)) else it.cues & _CALLING for it in parsed]
    return frozenset().union(*bare)


def _subject_words(clause: Clause) -> list[Word]:
    return [word for word in clause.words if word.weighty and not word.taken and word.cue not in _NO_SUBJECT]


def _subject_text(message: ParsedText, clauses: list[Clause]) -> str:
    """The clauses as typed, less the values that were read and, beside what is wanted, what is refused."""
    words = [word for clause in clauses for word in clause.words]
    refused = [word for clause in clauses for word in _refused(clause, message.lexicon)]
    rest = [word for word in words if word not in refused]
    wanted = any(word.cue is Cue.WANT or word.text in message.lexicon.grammar.only for word in rest)
    is_choosing = (wanted or (rest[:1] != words[:1] and len(words) < 10)) and any(
        word.is_content for word in rest
    )
    kept = [word for word in (rest if is_choosing else words) if not word.taken]
    if len(kept) == len(message.words):
        return message.text
    return " ".join(message.text[start:end] for start, end in dict.fromkeys((w.start, w.end) for w in kept))


def _refused(clause: Clause, lexicon: Lexicon) -> list[Word]:
    """The first half of "não quero alugar quero comprar". "Do not" by itself refuses nothing."""
    start = next(
        (place for place, word in enumerate(clause.words) if word.cue is Cue.REFUSE), len(clause.words)
    )
    refused = []
    for word in clause.words[start:]:
        if word.cue is Cue.WANT or word.text in lexicon.grammar.only:
            break
        refused.append(word)
    phrase = texts(word for word in refused if word.cue is Cue.REFUSE)
    return refused if phrase - lexicon.grammar.negators - lexicon.grammar.auxiliaries else []


def _about_facts(analysis: Analysis) -> bool:
    """Whether it speaks of hours, payment and the like. With no question mark, "sábado" is only a day."""
    lexicon, message = analysis.lexicon, analysis.message
    facts = texts(word for word in message.words if not word.taken) & lexicon.facts
    return bool(facts if "?" in message.text else facts - lexicon.times.weekdays.keys())
