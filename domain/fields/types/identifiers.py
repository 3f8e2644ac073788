"""Values that their shape gives away: e-mail, phone, CPF, CNPJ and CEP."""

import re
from collections.abc import Collection, Iterable
from typing import ClassVar

from stdnum.br import cnpj, cpf

from domain.addresses import canonical_email, canonical_phone
from domain.fields import FieldValue
from domain.fields.leftovers import Certainty, Leftovers
from domain.fields.source import Source, region_of
from domain.fields.types.base import Match, ValueType
from domain.languages import LEXICONS
from domain.languages.parsing import Clause, Word
from domain.playbook.model import Playbook

SHAPES = ("email", "cnpj", "cpf", "cep", "phone")
_MARKS = {f" {word} ": mark for lexicon in LEXICONS.values() for word, mark in lexicon.spoken_marks.items()}


def _said(mark: str) -> str:
    return "|".join(word for word in _MARKS if _MARKS[word] == mark)


class IdentifierType(ValueType):
    # Wider than what is valid, so that a mistyped one is refused as such and not read as something else.
    typed: ClassVar[re.Pattern[str]]

    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        # One character either side, for the "+" or "(" of a phone and the "@" of half an address.
        start, end = max(0, clause.words[0].start - 1), clause.words[-1].end + 1
        for match in self.typed.finditer(source.message.text, start, end):
            first, last = match.span(1)
            words = [word for word in clause.words if word.start < last and word.end > first]
            if words and not any(word.taken for word in words):
                yield self.canonical(match[1], source.playbook), words

    def canonical(self, text: str, playbook: Playbook) -> str | None:
        compact = re.sub(r"[-./ ]", "", text).upper()
        # One digit repeated passes the check digits.
        return compact if len(set(compact)) > 1 and compact.isascii() and self.checks(compact) else None

    def checks(self, compact: str) -> bool:
        return True


class EmailType(IdentifierType):
    typed = re.compile(
        rf"(?<![\w.+%'-])(\w[\w.+%'-]{{0,63}}(?: ?@ ?|{_said('@')})"
        rf"[\w@-]{{0,63}}(?:(?:\.\.?|{_said('.')})[\w-]{{1,63}}){{0,6}})"
    )
    stored = re.compile(r"[^@\s]+@[^@\s]+")

    def canonical(self, text: str, playbook: Playbook) -> str | None:
        for spoken, written in _MARKS.items():
            text = text.replace(spoken, written)
        return canonical_email(text.replace(" ", ""))

    def weigh(self, leftovers: Leftovers) -> Certainty:
        """A word that only a space parts from the address may be a piece of it: "ana lima@example.com"."""
        text, words = leftovers.source.message.text, leftovers.words
        previous, following = leftovers.previous, leftovers.next
        led = (
            previous
            and leftovers.is_strange(previous)
            and text[previous.end : words[0].start].strip(".") == " "
        )
        trailed = following and len(following.text) < 4 and leftovers.is_strange(following)
        return Certainty.DOUBTFUL if led or trailed else Certainty.SURE


class PhoneType(IdentifierType):
    typed = re.compile(r"(?<![0-9])(\+?\(?[0-9](?:[ ().-]{0,3}[0-9]){7,14})(?![0-9@])")
    stored = re.compile(r"\+\d+")

    def canonical(self, text: str, playbook: Playbook) -> str | None:
        return canonical_phone(text, region_of(playbook))


class CpfType(IdentifierType):
    typed = re.compile(r"(?<![0-9.+])([0-9]{3}[. ]?[0-9]{3}[. ]?[0-9]{3}[-./ ]?[0-9]{2})(?![0-9@])")
    stored = re.compile(r"\d{11}")

    def checks(self, compact: str) -> bool:
        return bool(cpf.is_valid(compact))

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        return str(cpf.format(str(value)))


class CnpjType(IdentifierType):
    typed = re.compile(r"(?<![\w.])(?=(\w\w[. ]?\w{3}[. ]?\w{3}[/. ]?\w{4}[-. ]?[0-9]{2})(?!\w))")
    stored = re.compile(r"[0-9A-Z]{12}\d\d")

    def checks(self, compact: str) -> bool:
        return bool(cnpj.is_valid(compact))

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        return str(cnpj.format(str(value)))


class CepType(IdentifierType):
    typed = re.compile(r"(?<![0-9.+-])([0-9]{2}\.?[0-9]{3}[-. ]?[0-9]{3})(?![0-9@]|[-./][0-9])")
    stored = re.compile(r"\d{8}")

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        return f"{str(value)[:5]}-{str(value)[5:]}"
