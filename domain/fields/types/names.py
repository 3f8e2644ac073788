"""People's names, told from the other things that get typed where a name is asked for."""

import re
from collections.abc import Collection, Iterable

from domain.fields.labels import words_of
from domain.fields.leftovers import Certainty, Leftovers
from domain.fields.source import Source
from domain.fields.types.base import Match, ValueType
from domain.languages import Cue
from domain.languages.dictionary import is_common
from domain.languages.names import FIRST_NAMES, SURNAMES
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word

MOST_WORDS = 8
_INTRODUCING = (Cue.MY_NAME, Cue.I_AM)
_MAY_LEAD = SOCIAL | {*_INTRODUCING, Cue.YES, Cue.NO, Cue.RATHER, Cue.WRONG, Cue.BUT}
_VOWEL = re.compile("[aeiouy]|[^a-z]")


class NameType(ValueType):
    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        name = name_in(clause, source.message, labels)
        return [(written(name, source.message), name)] if name else []

    def weigh(self, leftovers: Leftovers) -> Certainty:
        name, message = leftovers.words, leftovers.source.message
        naming = message.lexicon.naming
        leftovers = leftovers.without(word for word in leftovers.before if word.text in naming.leads)
        if leftovers.clause.asked or leftovers.tell_of_something_else(describable=False):
            return Certainty.DOUBTFUL
        if any(
            not (word.cue or word.text in naming.leads | leftovers.grammar.linkers)
            for word in leftovers.before
        ):
            return Certainty.DOUBTFUL
        if words_of(self.field, message.lexicon).asked & naming.things:
            return Certainty.SURE
        everyday = [word for word in name if word.weighty and is_everyday(word, message)]
        if not everyday or (Cue.MY_NAME in leftovers.clause.cues and everyday == name[:1]):
            return Certainty.SURE
        # A phone capitalises a message's first word by itself, so only a later capital shows a name.
        chosen = all(_has_a_capital(word, message) for word in name if word.weighty) and name[-1].start > 0
        is_name = len(everyday) < sum(word.weighty for word in name) or Cue.MY_NAME in leftovers.clause.cues
        return Certainty.SURE if chosen and is_name else Certainty.DOUBTFUL


def is_first_name(word: Word, message: ParsedText) -> bool:
    return message.typed(word) in FIRST_NAMES


def is_listed(word: Word, message: ParsedText) -> bool:
    typed = message.typed(word)
    return typed in FIRST_NAMES or typed in SURNAMES or typed in message.lexicon.naming.endings


def is_everyday(word: Word, message: ParsedText) -> bool:
    return not is_listed(word, message) and is_common(message.typed(word), message.lexicon.naming)


def is_familiar(message: ParsedText) -> bool:
    return any(is_first_name(word, message) or word.text in SURNAMES for word in message.words)


def name_in(clause: Clause, message: ParsedText, labels: Collection[Word] = ()) -> list[Word]:
    """The words of the name that the clause gives, after any lead-in such as "meu nome é"."""
    naming, words = message.lexicon.naming, clause.words
    start = next((i for i, word in enumerate(words) if word not in labels and _opens(word, message)), None)
    if start is None:
        return []
    lead, familiar = words[:start], is_first_name(words[start], message)
    introduced = next(
        (word.cue for word in reversed(lead) if word.text not in naming.leads or word.cue), None
    )
    usual = all(w.taken or w in labels or w.cue in _MAY_LEAD or w.text in naming.leads for w in lead)
    if not (
        introduced in _INTRODUCING or usual or (familiar and (labels or not any(w.is_content for w in lead)))
    ):
        return []
    name = [words[start]]
    for position in range(start + 1, len(words)):
        word = words[position]
        if word.text in naming.particles:
            # "Sou a Ana da Silva", but "sou a Ana da Acme".
            wary = introduced is Cue.I_AM or word.text in message.lexicon.grammar.ands
            if wary and not any(w.text in SURNAMES for w in words[position + 1 : position + 2]):
                break
        elif word not in labels and _continues(word, message):
            name.append(word)
        else:
            break
    name = words[start : words.index(name[-1]) + 1]
    trailing = any(word.is_content and word not in labels for word in words[start + len(name) :])
    announced = familiar or introduced in _INTRODUCING
    sentence = (
        len(name) > 1 and message.quote(name[1:]).islower() and all(is_everyday(w, message) for w in name)
    )
    return [] if len(name) > MOST_WORDS or (not announced and (trailing or sentence)) else name


def written(name: list[Word], message: ParsedText) -> str:
    """The name as typed, with capitals if it came in one case."""
    text = " ".join(message.quote(name).split())
    if not text[1:].islower() and not text.isupper():
        return text
    particles = message.lexicon.naming.particles
    return " ".join(part if part in particles else part.title() for part in text.lower().split())


def _has_a_capital(word: Word, message: ParsedText) -> bool:
    return message.text[word.start].isupper() and not message.text.isupper()


def _opens(word: Word, message: ParsedText) -> bool:
    if word.taken or (word.cue and word.cue is not Cue.PERSON):
        return False
    if is_first_name(word, message):
        # "Will" and "May" are names only with a capital.
        return word.weighty or message.text[word.start].isupper()
    leads = word.text in message.lexicon.naming.leads
    return word.weighty and not (word.cue or leads) and len(word.text) > 1 and _is_unusual(word, message)


def _continues(word: Word, message: ParsedText) -> bool:
    typed, naming = message.typed(word), message.lexicon.naming
    if word.taken or not typed.replace("'", "").isalpha():
        return False
    capital = _has_a_capital(word, message)
    if word.cue:
        # Fernando Pessoa, or the initial in "João S. Lima".
        return word.text in naming.endings or (capital and len(typed) == 1)
    if capital or is_listed(word, message):
        return word.text not in naming.not_names
    return word.weighty and _is_unusual(word, message)


def _is_unusual(word: Word, message: ParsedText) -> bool:
    text = word.text
    plausible = text.isalpha() and len(text) < 25 and _VOWEL.search(text) and not word.is_gibberish
    return bool(plausible) and (text in SURNAMES or text not in message.lexicon.known)
