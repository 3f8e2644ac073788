"""The rules of pairing by e-mail code: its limits, and how to read what an unpaired sender types."""

import re
from collections.abc import Callable
from datetime import timedelta
from enum import StrEnum
from math import ceil

from domain.addresses import canonical_email
from domain.conversation.payloads import Gate
from domain.languages.signals import asks_resend as asks_resend
from domain.languages.signals import is_about_pairing, is_greeting
from domain.messages import Inbound

CODE_DIGITS = 6
ATTEMPTS = 3
# Each of these holds for an address, registered or not, and for a sender.
MAILS_AN_HOUR = 5
WRONG_CODES_A_DAY = 10
DAY = timedelta(days=1)

# What stands in a message for a code that was taken out.
HIDDEN = "••••••"

_ADDRESS = r"(?<![\w.+'%-])[\w.+'%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"
_GAP = r"[\s\u200b-\u200f\u2010-\u2015_*,-]{1,3}"
_CODE = (
    rf"(?<!\d)(?:\d{{6}}|\d{{3}}{_GAP}\d{{3}}|\d\d(?:[ -]\d\d){{2}}|\d(?:{_GAP}\d){{5}}"
    # Not a piece of a CPF or of an amount.
    r"|(?<!\d\.)\d{3}\. ?\d{3}(?![.,]\d))(?!\d)"
)
# An address comes first, so that the digits in ana.240599@example.com stay where they are.
_ADDRESS_OR_CODE = re.compile(rf"{_ADDRESS}|(?P<code>{_CODE})")


class ChallengeResult(StrEnum):
    """What one message did to the sender's challenge."""

    NO_CHALLENGE = "no_challenge"
    ISSUED = "issued"
    WAITING = "waiting"
    TOO_SOON = "too_soon"
    WRONG = "wrong"
    LAST_WRONG = "last_wrong"
    LOCKED = "locked"
    RIGHT = "right"
    UNAVAILABLE = "unavailable"


_PHRASES = {
    ChallengeResult.WAITING: "code_awaited",
    ChallengeResult.TOO_SOON: "code_too_soon",
    ChallengeResult.WRONG: "code_wrong",
    ChallengeResult.LAST_WRONG: "code_cancelled",
    ChallengeResult.LOCKED: "pairing_locked",
    ChallengeResult.UNAVAILABLE: "pairing_unavailable",
}


def phrase_for(outcome: ChallengeResult, text: str, *, is_first: bool, by_phone: bool) -> str:
    if outcome is ChallengeResult.ISSUED:
        return "security_alert" if by_phone else "code_sent"
    if outcome is not ChallengeResult.NO_CHALLENGE:
        return _PHRASES[outcome]
    if is_bare_code(text):
        return "code_not_awaited"
    return "ask_email" if is_first else "ask_email_again"


def duration(seconds: float, language: str) -> str:
    """Such as "5 minutos"."""
    from babel.dates import format_timedelta

    return format_timedelta(timedelta(seconds=ceil(seconds)), threshold=1, locale=language.replace("-", "_"))


def code_from(digest: str) -> str:
    """A code from 128 secret bits in hex, of which the remainder is as good as uniform."""
    return str(int(digest, 16) % 10**CODE_DIGITS).zfill(CODE_DIGITS)


def take_codes(text: str, wanted: Callable[[str], bool] = lambda code: True) -> tuple[str, list[str]]:
    """The text with its wanted codes hidden, and those codes as plain digits."""
    codes = []

    def hide(found: re.Match[str]) -> str:
        code = "".join(str(int(digit)) for digit in found["code"] or "" if digit.isdecimal())
        if not (code and wanted(code)):
            return found[0]
        codes.append(code)
        return HIDDEN

    return _ADDRESS_OR_CODE.sub(hide, text), codes


def find_address(text: str) -> str | None:
    if not (found := re.search(_ADDRESS, text)):
        return None
    address = found[0].lstrip("'.").rstrip("-")
    # WhatsApp marks italics with an underscore at each end.
    return canonical_email(address.strip("_") if address.endswith("_") else address)


def mask(email: str) -> str:
    """`joao@empresa.com` becomes `j**o@empresa.com`."""
    name, _, domain = email.rpartition("@")
    if len(name) <= 2:
        return f"{name[:-1]}*@{domain}"
    return f"{name[0]}{'*' * (len(name) - 2)}{name[-1]}@{domain}"


def is_bare_code(text: str) -> bool:
    """Whether a hidden code is all that the text is about, unlike "how is ticket 123456 going?"."""
    return HIDDEN in text and "?" not in text and len(re.findall(r"\w+", text)) <= 3


def question_to_hold(gate: Gate | None, inbound: Inbound) -> Inbound | None:
    """The first thing said that is not about pairing. A mere hello gives way to the question after it."""
    text, held = inbound.text, gate.held if gate else None
    if is_bare_code(text) or ("@" in text and "?" not in text):
        return held
    if gate is None:
        return inbound
    if held and (held.media or not is_greeting(held.text)):
        return held
    # While a code is awaited, "ok, I will look" is no question.
    is_question = "?" in text or (not gate.expires_at and len(text.split()) >= 3)
    return inbound if is_question and not is_about_pairing(text) else held
