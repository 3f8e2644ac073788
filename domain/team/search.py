"""How an operator finds a person. The index gives candidates by a term's start; `Query.fit` judges them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from domain.addresses import canonical_phone
from domain.languages import fold
from domain.playbook.model import Playbook
from domain.session import Session

# A commit's transaction has room for only so many items, and a session for only so many changes of name.
NEW_TERMS_AT_ONCE = 4
NEW_NAMES_AT_ONCE = 2
MOST_TERMS_FOR_NAMES = 20
# What marks a term as a name, each of whose words is indexed.
NAME = "~"
# So many people have one in their name that it would find everyone.
_PARTICLES = frozenset(("da", "das", "de", "do", "dos"))
_PHONE = re.compile(r"[\d\s()+.-]+")


def term_for(text: str) -> str:
    """A phone is its last eight digits, which no way of writing it changes; all else is folded."""
    return _digits(text)[-8:] if _PHONE.fullmatch(text) else " ".join(fold(text[:100]).split())[:100]


def new_terms(playbook: Playbook, session: Session) -> list[str]:
    """Phones and addresses, which erasure goes by, and then names."""
    facts = _facts(playbook, session)

    def unknown(terms: Iterable[str]) -> list[str]:
        return [term for term in dict.fromkeys(terms) if len(term) > 1 and term not in session.terms]

    terms = unknown(term_for(fact) for kind in ("phone", "email") for fact in facts[kind])
    if len(session.terms) < MOST_TERMS_FOR_NAMES:
        terms += unknown(NAME + " ".join(_telling(name)) for name in facts["name"])[:NEW_NAMES_AT_ONCE]
    return terms[:NEW_TERMS_AT_ONCE]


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
    def term(self) -> str:
        """What a phone or an address is indexed by, and in format 1 a name too."""
        return term_for(self.phone or self.text)

    @property
    def words(self) -> list[str]:
        """Those to read the index of names by."""
        words = [] if self.phone or "@" in self.text else _telling(self.text)
        return list(dict.fromkeys(words[:1] + words[-1:]))

    def may_fit(self, indexed_name: str) -> bool:
        """Judged from the index alone, so that two common words cost no reading of sessions."""
        return all(f" {word}" in f" {indexed_name}" for word in self.words)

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
    return [word[:30] for word in re.findall(r"[^\W_]+", fold(text[:200]))]


def _telling(name: str) -> list[str]:
    """At most six, so a very long name loses its middle."""
    words = [word for word in _words(name) if len(word) > 1 and word not in _PARTICLES]
    return words[:4] + words[4:][-2:]


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text)
