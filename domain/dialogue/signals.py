"""What a message means outside a form: after a session has closed, or while it waits for a person."""

import re

from domain.languages import LEXICONS, Cue
from domain.languages.numerals import numbers_in
from domain.languages.parsing import SOCIAL, ParsedText

BEST_RATING = 5
_OUT_OF = re.compile(rf"(?<=\d) ?/ ?{BEST_RATING}\b(?!/)")
_STARS = re.compile(r"(?:[⭐★🌟]\ufe0f? ?)+")


def is_bare_thanks(text: str) -> bool:
    """Whether the text thanks, in any language, and wants nothing."""
    for lexicon in LEXICONS.values() if len(text) < 200 and "?" not in text else ():
        message = ParsedText(text, lexicon)
        thanks = message.has(Cue.THANKS) or any(word.text in ("👍", "👌", "❤") for word in message.words)
        if thanks and message.cues <= SOCIAL | {Cue.YES, Cue.THAT_IS_ALL} and not message.content:
            return True
    return False


def rating_in(text: str) -> int | None:
    """The mark from 1 to 5 that the text gives, perhaps with a comment, and with no new request."""
    if _STARS.fullmatch(text := text.strip()):
        marks = {len(re.findall("[⭐★🌟]", text))}
    elif "?" in text or len(text) > 300:
        return None
    else:
        text = _OUT_OF.sub("", text).replace(" - ", ", ")
        marks = {mark for lexicon in LEXICONS.values() for mark in _marks(ParsedText(text, lexicon))}
        if any(ParsedText(text, lexicon).has(Cue.WANT, Cue.CALL_PERSON) for lexicon in LEXICONS.values()):
            return None
    return marks.pop() if len(marks) == 1 and marks <= set(range(1, BEST_RATING + 1)) else None


def _marks(message: ParsedText) -> list[int]:
    """Each number that has only words of rating beside it. A fraction counts as 0."""
    marks, rating = [], message.lexicon.signals.rating
    for clause in message.clauses:
        numbers = numbers_in(clause, message)
        counted = {word for number in numbers for word in number.words}
        beside = [word for word in clause.words if word not in counted and word.cue not in SOCIAL | {Cue.YES}]
        if all(word.text in rating for word in beside):
            # The first word of "um 4" is an article.
            numbers = [n for n in numbers if n.words[0].text not in message.lexicon.numerals.ones] or numbers
            marks += [number.value if isinstance(number.value, int) else 0 for number in numbers]
    return marks
