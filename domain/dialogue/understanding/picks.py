"""Answers to the choices last offered: a button, a number, an ordinal, or a topic's or a heading's words."""

from domain.dialogue.progress import Offer
from domain.dialogue.understanding.analysis import Analysis
from domain.fields.options import Options, Pick, options_of
from domain.knowledge.results import picked
from domain.languages import Cue
from domain.languages.intents import overall_verdict
from domain.languages.parsing import SOCIAL, take
from domain.topics.guess import MOST_OFFERED


def hear_pick(analysis: Analysis) -> bool:
    """Take a pick, and say whether it was the whole message."""
    message, shown = analysis.message, tuple(analysis.progress.choices)
    if analysis.in_triage:
        # Any title counts, listed or not.
        topics = analysis.playbook.offered
        place = options_of(tuple(topic.title for topic in topics), message.lexicon).named(message.text)
        if place is not None and topics[place].title not in shown:
            analysis.heard.topic = topics[place].id
            return True
    pending = analysis.pending
    if pending and pending.choices and not analysis.progress.offer and not shown:
        shown = tuple(choice.label for choice in pending.choices)
    if not shown:
        return False
    options = options_of(shown, message.lexicon)
    if (place := options.named(message.text)) is not None:
        return _pick(analysis, shown, place)
    if not (found := _pointed(analysis, options) or _described(analysis, options)):
        return False
    if not _pick(analysis, shown, found[0]):
        return False
    take(found[1])
    return len(message.clauses) == 1 or analysis.progress.offer is Offer.HEADINGS


def _pointed(analysis: Analysis, options: Options) -> Pick | None:
    message = analysis.message
    pointed = [found for clause in message.clauses if (found := options.pointed_at(clause, message))]
    if len(pointed) != 1:
        return None
    words = pointed[0][1]
    if len(words) == 1 and words[0].text not in message.lexicon.numerals.ordinals:
        # "Na verdade são 2" corrects an amount, and "tenho 2" is not the second of yes and no.
        counts = analysis.offered or analysis.reviewing or analysis.awaits("boolean")
        counts |= analysis.progress.offer is Offer.HEADINGS
        is_bare = words[0].is_figure and all(w is words[0] or w.cue in SOCIAL for w in message.words)
        if message.has(Cue.BUT, Cue.WRONG, Cue.RATHER, Cue.NO) or (counts and not is_bare):
            return None
    return pointed[0]


def _described(analysis: Analysis, options: Options) -> Pick | None:
    """Among a few topics or headings, a word that only one has picks it. So does a yes, if there is one."""
    message, progress = analysis.message, analysis.progress
    if progress.offer not in (Offer.TOPICS, Offer.HEADINGS) or len(progress.choices) > MOST_OFFERED:
        return None
    if progress.offer is Offer.HEADINGS and len(progress.choices) == 1 and overall_verdict(message):
        return 0, message.words
    clauses = [clause for clause in message.clauses if clause.content]
    found = options.described(clauses[0], message) if len(clauses) == 1 and "?" not in message.text else None
    return found if found and set(message.content) <= set(found[1]) else None


def _pick(analysis: Analysis, shown: tuple[str, ...], place: int) -> bool:
    heard, pending, playbook, progress = (
        analysis.heard,
        analysis.pending,
        analysis.playbook,
        analysis.progress,
    )
    label = shown[place]
    yes, no = label == playbook.say("yes"), label == playbook.say("no")
    if progress.offer is Offer.HEADINGS:
        heard.question = picked(label, progress.question or "")
        return True
    if progress.offer is Offer.FIX:
        heard.wrong = [field.id for field in analysis.form.fields if field.label == label][:1]
        return bool(heard.wrong)
    if pending and not progress.offer:
        # Two live options may have one label, and the playbook may have changed since they were shown.
        same = [it for it in (*pending.choices[place : place + 1], *pending.choices) if it.label == label]
        if same or (pending.type == "boolean" and (yes or no)):
            heard.values = {pending.id: same[0].id if same else yes}
        return bool(heard.values)
    heard.yes, heard.no = yes, no
    heard.topic = next((topic.id for topic in playbook.offered if topic.title == label), None)
    return yes or no or heard.topic is not None
