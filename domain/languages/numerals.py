"""Numbers in digits and in words: "1.500,00", "uns quarenta", "2,5 mil", "meia dúzia"."""

import re
from decimal import Decimal
from typing import NamedTuple

from domain.languages import Cue, Lexicon
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word

_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,]([0-9]+))?")
_PLAIN = re.compile(r"[0-9]+(?:[.,][0-9]+)?")
_AND = ("e", "and")
_HALF = ("meio", "meia", "half")
_NOT_COUNTING = SOCIAL | {Cue.WAIT, Cue.ASKS, Cue.SKIP, Cue.BACK, Cue.ALSO, Cue.CALL_PERSON, Cue.WRONG}


class Number(NamedTuple):
    value: int | float
    words: list[Word]


def numbers_in(clause: Clause, message: ParsedText) -> list[Number]:
    found, position = [], 0
    while position < len(clause.words):
        value, end = _read(clause.words, position, message.lexicon)
        if value is not None:
            words = clause.words[position:end]
            if re.fullmatch(r"(?:.*[^\w\n])?-", message.text[max(0, words[0].start - 2) : words[0].start]):
                value = -value
            found.append(Number(int(value) if value == int(value) else float(value), words))
        position = max(end, position + 1)
    return found


def _digits(text: str, lexicon: Lexicon) -> Decimal | None:
    if len(text) > 24:
        return None
    grouped = _GROUPED.fullmatch(text)
    # "1,500" is one and a half where the comma is the decimal mark, but "1,500.00" is clear anywhere.
    if grouped and (grouped[1] != lexicon.decimal_mark or grouped[2] or text.count(grouped[1]) > 1):
        return Decimal(text.replace(grouped[1], "").replace(",", "."))
    return Decimal(text.replace(",", ".")) if _PLAIN.fullmatch(text) else None


def _read(words: list[Word], start: int, lexicon: Lexicon) -> tuple[Decimal | None, int]:
    """The number that begins at `start`, and where it ends."""
    total = group = Decimal(0)
    # Only a smaller part continues a number: "vinte e cinco" is one, and "cinco e vinte" is two.
    room: Decimal | int | None = None
    scale, end = 1, start
    for position in range(start, min(len(words), start + 16)):
        word = words[position]
        text = word.text
        if word.taken or word.cue in _NOT_COUNTING:
            break
        part = _digits(text, lexicon) if text[0].isdigit() else lexicon.numbers.get(text)
        if part is not None:
            if room is not None and part >= room:
                break
            group += part
            room = 0 if text[0].isdigit() or part < 20 else 10 if part < 100 else 100
        elif text in lexicon.scales and (end > start or len(text) > 2):
            scale = room = lexicon.scales[text]
            group = (group or Decimal(1)) * scale
            if scale >= 1000:
                total, group = total + group, Decimal(0)
        elif text in _HALF and end > start and position > end:
            group += Decimal(scale) / 2
        elif text in _HALF and any(w.text in lexicon.scales for w in words[position + 1 : position + 3]):
            group, room = Decimal("0.5"), 0
        elif end > start and text in (*_AND, "a") and (text != "a" or lexicon.decimal_mark == "."):
            continue
        else:
            break
        end = position + 1
    return (total + group if end > start else None), end
