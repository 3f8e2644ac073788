"""What a message means wherever it comes and in any language: stop writing to me, or I am a machine."""

import re
from functools import cache

from domain.languages import LEXICONS, fold

# Longer than any of these, so a hostile length costs nothing.
_LONGEST = 1000
_SENTENCE = re.compile(r"[^\n.!?,;]+\??")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """A pattern may be broken over lines."""
    return re.compile(re.sub(r"\n *", "", pattern))


def _any_language(name: str) -> str:
    return "|".join(getattr(lexicon.signals, name) for lexicon in LEXICONS.values())


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", fold(text[:_LONGEST]))))


def _holds(pattern: str, text: str) -> bool:
    return bool(_compiled(rf"\b(?:{pattern})").search(text))


def _requests(name: str, text: str) -> bool:
    """Whether a whole sentence asks for it. One word, such as "stop", must be all that its line says."""
    courtesy = _any_language("courtesy")
    request = _compiled(rf"(?:(?:{courtesy}) ){{0,4}}({_any_language(name)})(?: (?:{courtesy})){{0,3}}")
    for line in text[:_LONGEST].splitlines():
        if request.fullmatch(_plain(line)):
            return True
        if any(
            (said := request.fullmatch(_plain(part))) and " " in said[1] for part in _SENTENCE.findall(line)
        ):
            return True
    return False


def is_opt_out(text: str) -> bool:
    return _requests("opt_out", text)


def is_opt_in(text: str) -> bool:
    return _requests("opt_in", text)


def statements(text: str) -> str:
    """The text without its questions."""
    return " ".join(part for part in _SENTENCE.findall(text[:_LONGEST]) if not part.endswith("?"))


def is_away_message(text: str) -> bool:
    """Whether it says that it is automatic, or two things that auto-responders say, and wants nothing."""
    stated, words = _plain(statements(text)), _plain(text)
    return len(words.split()) > 2 and any(
        not _holds(signals.personal, words)
        and (_holds(signals.automatic, stated) or sum(_holds(sign, words) for sign in signals.away) > 1)
        for signals in (lexicon.signals for lexicon in LEXICONS.values())
    )


def asks_resend(text: str) -> bool:
    return _holds(rf"(?:{_any_language('resend')})\b", _plain(text))


def is_about_pairing(text: str) -> bool:
    return _holds(rf"(?:{_any_language('pairing')})\b", _plain(text))


def is_greeting(text: str) -> bool:
    return bool(_compiled(rf"(?:(?:{_any_language('greeting')}) )*").fullmatch(f"{_plain(text)} ".lstrip()))
