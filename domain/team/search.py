"""How an operator finds a person. The index gives candidates by a term's start; `Query.fit` judges them."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import combinations

from domain.addresses import canonical_phone
from domain.languages import fold
from domain.playbook.model import Playbook
from domain.session import Session

# A commit's transaction has room for only so many items, and a session for only so many changes of name.
NEW_TERMS_AT_ONCE = 10
MOST_TERMS_FOR_NAMES = 48
INDEXED_WORDS = 8
# So many people have one in their name that it would find everyone.
_PARTICLES = frozenset(("da", "das", "de", "do", "dos"))
_PHONE = re.compile(r"[\d\s()+.-]+")


def term_for(text: str) -> str:
    """A phone is its last eight digits, which no way of writing it changes; all else is folded."""
    return _digits(text)[-8:] if _PHONE.fullmatch(text) else " ".join(fold(text[:100]).split())[:100]


def new_terms(playbook: Playbook, session: Session) -> list[str]:
    """Phones and addresses, which erasure goes by, and then each word of a name, alone and in pairs."""
    facts = _facts(playbook, session)
    terms = [term_for(fact) for kind in ("phone", "email") for fact in facts[kind]]
    if len(session.terms) < MOST_TERMS_FOR_NAMES:
        names = [_telling(_words(name))[:INDEXED_WORDS] for name in facts["name"]]
        terms += [word for words in names for word in words]
        terms += [" ".join(pair) for words in names for pair in _pairs(words)]
    new = [term for term in dict.fromkeys(terms) if len(term) > 1 and term not in session.terms]
    return new[:NEW_TERMS_AT_ONCE]


class Fit(IntEnum):
    NONE = 0
    START = 1
    WHOLE = 2


@dataclass(frozen=True)
class Query:
    text: str
    region: str

    @cached_property
    def phone(self) -> str | None:
        return canonical_phone(self.text, self.region)

    @property
    def lookups(self) -> list[list[str]]:
        """Terms to read, in rounds. A pair of words stays rare where each of them is common."""
        words = _telling(_words(self.text))
        if len(words) < 2 or "@" in self.text or _PHONE.fullmatch(self.text):
            rounds = [[term_for(self.phone or self.text)], words[:1]]
        else:
            pairs = [(words[0], words[-1]), (words[-1], words[0]), (words[0], words[1])]
            rounds = [[" ".join(pair) for pair in pairs], [term_for(self.text), words[0], words[-1]]]
        return [[term for term in dict.fromkeys(terms) if len(term) > 1] for terms in rounds]

    def fit(self, playbook: Playbook, session: Session) -> Fit:
        facts = _facts(playbook, session)
        fits = [*map(self._fit_name, facts["name"]), *map(self._fit_email, facts["email"])]
        return max([*fits, *map(self._fit_phone, facts["phone"])], default=Fit.NONE)

    def _fit_name(self, name: str) -> Fit:
        asked, given = _words(self.text), _words(name)
        asked = [word for word in asked if word not in _PARTICLES] or asked
        if not asked or "@" in self.text or not all(any(w.startswith(a) for w in given) for a in asked):
            return Fit.NONE
        return Fit.WHOLE if set(asked) <= set(given) else Fit.START

    def _fit_email(self, email: str) -> Fit:
        asked, given = fold(self.text), fold(email)
        return Fit.WHOLE if asked == given else Fit.START if given.startswith(asked) else Fit.NONE

    def _fit_phone(self, phone: str) -> Fit:
        """A number with its area code is that number alone. One without is anyone's that holds it."""
        if not _PHONE.fullmatch(self.text):
            return Fit.NONE
        if phone == self.phone:
            return Fit.WHOLE
        return Fit.START if _digits(self.text) in _digits(phone) else Fit.NONE


def _facts(playbook: Playbook, session: Session) -> dict[str, list[str]]:
    sender, answers = session.sender, session.progress.fields
    own = {"name": sender.name, "email": sender.email, "phone": sender.phone}
    facts = {kind: [value] if value else [] for kind, value in own.items()}
    for field in playbook.fields_of(session.progress.topic):
        if field.type in facts and field.id in answers:
            facts[field.type].append(str(answers[field.id]))
    return facts


def _words(text: str) -> list[str]:
    return [word[:40] for word in re.findall(r"[^\W_]+", fold(text[:200]))]


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if len(word) > 1 and word not in _PARTICLES]


def _pairs(words: list[str]) -> list[tuple[str, str]]:
    """The first word with the last comes first, as the likeliest. A long name's middle is left out."""
    return [*zip(words[:1], words[1:][-1:], strict=False), *combinations(words[:3] + words[3:][-2:], 2)]


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
