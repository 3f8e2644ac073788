"""The terms by which an operator finds a person's sessions. A query matches the terms that start with it."""

import re

from domain.languages import fold
from domain.playbook.model import Playbook
from domain.session import Session

MAX_TERMS = 12


def term_for(text: str) -> str:
    """A phone is its last eight digits, which no way of writing it changes; all else is folded."""
    if re.fullmatch(r"[\d\s()+.-]+", text):
        return re.sub(r"\D", "", text)[-8:]
    return " ".join(fold(text[:100]).split())[:100]


def new_terms(playbook: Playbook, session: Session) -> list[str]:
    sender, fields = session.sender, session.progress.fields
    facts = [sender.phone, sender.email, sender.name]
    facts += [str(fields.get(f.id, "")) for f in playbook.collect if f.type in ("name", "email", "phone")]
    terms: dict[str, None] = {}
    for term in map(term_for, filter(None, facts)):
        terms |= {term: None, term.rpartition(" ")[2]: None}
    return [term for term in terms if len(term) > 1 and term not in session.terms][
        : MAX_TERMS - len(session.terms)
    ]
