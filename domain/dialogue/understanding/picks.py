"""Answers to the choices last offered: a button, a number or an ordinal."""

from domain.dialogue.progress import Offer
from domain.dialogue.understanding.analysis import Analysis
from domain.fields.options import options_of
from domain.languages import Cue
from domain.languages.parsing import take


def hear_pick(analysis: Analysis) -> bool:
    """Take a pick, and say whether it was the whole message."""
    message, say = analysis.message, analysis.playbook.say
    if analysis.in_triage:
        # Any title counts, listed or not.
        titles = tuple(topic.title for topic in analysis.playbook.topics)
        if (title := options_of(titles, message.lexicon).named(message)) and _pick(analysis, title):
            return True
    if not analysis.progress.choices:
        return False
    options = options_of(tuple(analysis.progress.choices), message.lexicon)
    if choice := options.named(message):
        return _pick(analysis, choice)
    pointed = [found for clause in message.clauses if (found := options.pointed_at(clause, message))]
    if len(pointed) != 1:
        return False
    choice, words = pointed[0]
    if len(words) == 1 and words[0].text not in message.lexicon.ordinals:
        # "Na verdade são 2" corrects an amount, and "tenho 2" is not the second of yes and no.
        counts = choice in (say("yes"), say("no")) or analysis.reviewing
        if message.has(Cue.BUT, Cue.WRONG, Cue.RATHER, Cue.NO) or (counts and len(message.words) > 1):
            return False
    if not _pick(analysis, choice):
        return False
    take(words)
    return len(message.clauses) == 1


def _pick(analysis: Analysis, choice: str) -> bool:
    heard, pending, playbook = analysis.heard, analysis.pending, analysis.playbook
    yes, no = choice == playbook.say("yes"), choice == playbook.say("no")
    if analysis.progress.offer is Offer.FIX:
        heard.wrong = [field.id for field in analysis.form.fields if field.label == choice][:1]
        return bool(heard.wrong)
    if pending and not analysis.progress.offer:
        heard.values = {pending.id: yes if pending.type == "boolean" and (yes or no) else choice}
        return True
    heard.yes, heard.no = yes, no
    heard.topic = next((topic.id for topic in playbook.topics if topic.title == choice), None)
    return yes or no or heard.topic is not None
