"""Values that their shape gives away: e-mail, phone, CPF, CNPJ and CEP."""

import re
from collections.abc import Iterator
from functools import lru_cache

from stdnum.br import cnpj, cpf

from domain.addresses import canonical_email, canonical_phone
from domain.languages.parsing import Clause, ParsedText, Word
from domain.playbook.model import Playbook

# Wider than what is valid, so that a mistyped one is refused as such and not read as something else.
SHAPES = {
    "email": re.compile(
        r"(?<![\w.+%'-])(\w[\w.+%'-]{0,63}(?: ?@ ?| arroba )"
        r"[\w@-]{0,63}(?:(?:\.\.?| ponto | dot )[\w-]{1,63}){0,6})"
    ),
    "cnpj": re.compile(r"(?<![\w.])(?=(\w\w[. ]?\w{3}[. ]?\w{3}[/. ]?\w{4}[-. ]?[0-9]{2})(?!\w))"),
    "cpf": re.compile(r"(?<![0-9.+])([0-9]{3}[. ]?[0-9]{3}[. ]?[0-9]{3}[-./ ]?[0-9]{2})(?![0-9@])"),
    "cep": re.compile(r"(?<![0-9.+-])([0-9]{2}\.?[0-9]{3}[-. ]?[0-9]{3})(?![0-9@]|[-./][0-9])"),
    "phone": re.compile(r"(?<![0-9])(\+?\(?[0-9](?:[ ().-]{0,3}[0-9]){7,14})(?![0-9@])"),
}
_SPOKEN = {" arroba ": "@", " ponto ": ".", " dot ": ".", " ": ""}


@lru_cache(maxsize=256)
def region_of(playbook: Playbook) -> str:
    """The country whose phone numbers and order of day and month are meant."""
    if "timezone" not in playbook.model_fields_set:
        return "US" if playbook.language == "en" else "BR"
    from babel.core import get_global

    return str(
        get_global("zone_territories").get(playbook.timezone, "US" if playbook.language == "en" else "BR")
    )


def identifiers_in(
    kind: str, clause: Clause, message: ParsedText, playbook: Playbook
) -> Iterator[tuple[str | None, list[Word]]]:
    """Each stretch of that shape, with None for one that fails its check."""
    # One character either side, for the "+" or "(" of a phone and the "@" of half an address.
    start, end = max(0, clause.words[0].start - 1), clause.words[-1].end + 1
    for match in SHAPES[kind].finditer(message.text, start, end):
        first, last = match.span(1)
        words = [word for word in clause.words if word.start < last and word.end > first]
        if words and not any(word.taken for word in words):
            yield _canonical(kind, match[1], playbook), words


def _canonical(kind: str, text: str, playbook: Playbook) -> str | None:
    if kind == "email":
        for spoken, written in _SPOKEN.items():
            text = text.replace(spoken, written)
        return canonical_email(text)
    if kind == "phone":
        return canonical_phone(text, region_of(playbook))
    compact = re.sub(r"[-./ ]", "", text).upper()
    # One digit repeated passes the check digits.
    if len(set(compact)) == 1 or not compact.isascii():
        return None
    return compact if kind == "cep" or {"cpf": cpf, "cnpj": cnpj}[kind].is_valid(compact) else None
