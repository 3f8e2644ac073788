"""People's names, told from the other things that get typed where a name is asked for."""

import re
from collections.abc import Collection, Iterable

from domain.fields.types.base import Match, Source, ValueType
from domain.languages import Cue
from domain.languages.names import FIRST_NAMES, SURNAMES
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word

MOST_WORDS = 8
_MAY_LEAD = SOCIAL | {Cue.MY_NAME, Cue.I_AM, Cue.YES, Cue.NO, Cue.RATHER, Cue.WRONG, Cue.BUT}
_INFLECTED = re.compile(r"\w{3}(?:[aei]ndo|mente|acao|amos|emos|ou)$")
_VOWEL = re.compile("[aeiouy]|[^a-z]")


class NameType(ValueType):
    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        name = name_in(clause, source.message, labels)
        return [(written(name, source.message), name)] if name else []


def is_first_name(word: Word, message: ParsedText) -> bool:
    return _typed(word, message) in FIRST_NAMES


def is_familiar(message: ParsedText) -> bool:
    return any(_typed(word, message) in FIRST_NAMES or word.text in SURNAMES for word in message.words)


def _typed(word: Word, message: ParsedText) -> str:
    return message.folded[word.start : word.end]


def name_in(clause: Clause, message: ParsedText, labels: Collection[Word] = ()) -> list[Word]:
    """The words of the name that the clause gives, after any lead-in such as "meu nome é"."""
    lexicon, words = message.lexicon, clause.words
    start = next((i for i, word in enumerate(words) if word not in labels and _opens(word, message)), None)
    if start is None:
        return []
    lead, familiar = words[:start], is_first_name(words[start], message)
    introduced = next(
        (word.cue for word in reversed(lead) if word.text not in lexicon.name_leads or word.cue), None
    )
    if introduced not in (Cue.MY_NAME, Cue.I_AM):
        usual = (w.taken or w in labels or w.cue in _MAY_LEAD or w.text in lexicon.name_leads for w in lead)
        if (
            not all(usual)
            and not (labels and familiar)
            and not (familiar and not any(w.is_content for w in lead))
        ):
            return []
    name = [words[start]]
    for position in range(start + 1, len(words)):
        word = words[position]
        if word.text in lexicon.name_particles:
            # "Sou a Ana da Silva", but "sou a Ana da Acme".
            after = words[position + 1 : position + 2]
            if (introduced is Cue.I_AM or word.text == "e") and not any(w.text in SURNAMES for w in after):
                break
        elif word not in labels and _continues(word, message):
            name.append(word)
        else:
            break
    name = words[start : words.index(name[-1]) + 1]
    trailing = any(word.is_content and word not in labels for word in words[start + len(name) :])
    announced = familiar or introduced in (Cue.MY_NAME, Cue.I_AM)
    sentence = len(name) > 2 and message.quote(name[1:]).islower() and not is_familiar(message)
    if len(name) > MOST_WORDS or (not announced and (trailing or sentence)):
        return []
    return name


def written(name: list[Word], message: ParsedText) -> str:
    """The name as typed, with capitals if it came in one case."""
    text = " ".join(message.quote(name).split())
    if not text.islower() and not text.isupper():
        return text
    particles = message.lexicon.name_particles
    return " ".join(part if part in particles else part.title() for part in text.lower().split())


def _opens(word: Word, message: ParsedText) -> bool:
    if word.taken or (word.cue and word.cue is not Cue.PERSON):
        return False
    if is_first_name(word, message):
        # "Will" and "May" are names only with a capital.
        return word.weighty or message.text[word.start].isupper()
    return word.weighty and not word.cue and len(word.text) > 1 and _is_unusual(word, message)


def _continues(word: Word, message: ParsedText) -> bool:
    typed = _typed(word, message)
    if word.taken or not typed.replace("'", "").isalpha():
        return False
    capital = message.text[word.start].isupper() and not message.text.isupper()
    if word.cue:
        # Fernando Pessoa, or the initial in "João S. Lima".
        return word.text == "pessoa" or (capital and len(typed) == 1)
    if capital or typed in FIRST_NAMES or typed in SURNAMES or typed in ("filho", "dias", "jr"):
        return word.text not in message.lexicon.not_names
    return word.weighty and _is_unusual(word, message)


def _is_unusual(word: Word, message: ParsedText) -> bool:
    text = word.text
    plausible = text.isalpha() and len(text) < 25 and _VOWEL.search(text) and not word.is_gibberish
    everyday = text in message.lexicon.known or (
        message.text[word.start].islower() and _INFLECTED.search(text)
    )
    return bool(plausible) and (text in SURNAMES or not everyday)
