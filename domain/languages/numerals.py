"""Numbers in digits and in words: "1.500,00", "uns quarenta", "2,5 mil", "meia dúzia"."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from domain.languages import Cue
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word
from domain.languages.tables import Numerals

_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,]([0-9]+))?")
_PLAIN = re.compile(r"[0-9]+(?:[.,][0-9]+)?")
_NEGATIVE = re.compile(r"(?:.*[^\w\n])?-")
_NOT_COUNTING = SOCIAL | {
    Cue.WAIT,
    Cue.ASKS,
    Cue.SKIP,
    Cue.BACK,
    Cue.ALSO,
    Cue.CALL_PERSON,
    Cue.WRONG,
    Cue.NO,
}
_MOST_WORDS = 40


class Number(NamedTuple):
    value: int | float
    words: list[Word]


def numbers_in(clause: Clause, message: ParsedText) -> list[Number]:
    numerals, found, position = message.lexicon.numerals, [], 0
    while position < len(clause.words):
        value, end = _whole(clause.words, position, numerals)
        if value is not None:
            value, end = _with_fraction(value, clause.words, end, numerals)
            words = clause.words[position:end]
            if _NEGATIVE.fullmatch(message.text[max(0, words[0].start - 2) : words[0].start]):
                value = -value
            found.append(Number(int(value) if value == int(value) else float(value), words))
        position = max(end, position + 1)
    return found


def _digits(text: str, numerals: Numerals) -> Decimal | None:
    if len(text) > 24:
        return None
    grouped = _GROUPED.fullmatch(text)
    # "1,500" is one and a half where the comma is the decimal mark, but "1,500.00" is clear anywhere.
    if grouped and (grouped[1] != numerals.decimal_mark or grouped[2] or text.count(grouped[1]) > 1):
        return Decimal(text.replace(grouped[1], "").replace(",", "."))
    return Decimal(text.replace(",", ".")) if _PLAIN.fullmatch(text) else None


def _whole(words: list[Word], start: int, numerals: Numerals) -> tuple[Decimal | None, int]:
    """The number that begins at `start`, and where it ends."""
    total = group = Decimal(0)
    # Only a smaller part continues a number: "vinte e cinco" is one, and "cinco e vinte" is two.
    room: int | None = None
    scale, end = 1, start
    for position in range(start, min(len(words), start + _MOST_WORDS)):
        text, begun = words[position].text, end > start
        if words[position].taken or words[position].cue in _NOT_COUNTING:
            break
        part = _digits(text, numerals) if text[0].isdigit() else numerals.numbers.get(text)
        if part is not None:
            if room is not None and not 0 < part < room:
                break
            group += part
            room = 0 if text[0].isdigit() or part < 20 else 10 if part < 100 else 100
        elif text in numerals.scales and (begun or text not in numerals.suffixes):
            scale = room = numerals.scales[text]
            if 0 < total < scale:
                total, group = Decimal(0), total + group
            group = (group or Decimal(1)) * scale
            if scale >= 1000:
                total, group = total + group, Decimal(0)
        elif text in numerals.half and position > end > start:
            group += Decimal(1 if group and group % scale else scale) / 2
        elif text in numerals.half and any(w.text in numerals.scales for w in words[position : position + 3]):
            group, room = Decimal("0.5"), 0
        elif begun and text in numerals.joints:
            continue
        else:
            break
        end = position + 1
    return (total + group if end > start else None), end


def _with_fraction(value: Decimal, words: list[Word], end: int, numerals: Numerals) -> tuple[Decimal, int]:
    """With what follows "vírgula", or with the cents of "cinco reais e vinte centavos"."""

    def at(position: int) -> str:
        return words[position].text if position < len(words) else ""

    if at(end) in numerals.cents:
        return value / 100, end + 1
    if at(end) in numerals.point:
        decimals, position = "", end + 1
        while at(position) in numerals.numbers or at(position).isdecimal():
            # The scale in "dois vírgula cinco mil" is the whole number's.
            unscaled = next((i for i in range(position, len(words)) if at(i) in numerals.scales), len(words))
            part, position = _whole(words[:unscaled], position, numerals)
            if part is None:
                return value, end
            decimals += at(position - 1) if at(position - 1).isdecimal() else str(part)
        if not decimals.isdecimal():
            return value, end
        scale = numerals.scales.get(at(position))
        return (value + Decimal(f"0.{decimals}")) * (scale or 1), position + bool(scale)
    priced = at(end) in numerals.money.units
    start = end + priced + (at(end + priced) in numerals.joints)
    cents, last = _whole(words, start, numerals) if start > end and value == int(value) else (None, end)
    if cents is not None and cents < 100:
        if at(last) in numerals.cents:
            return value + cents / 100, last + 1
        if priced and cents >= 10 and last == len(words):
            return value + cents / 100, last
    return value, end


def matches_in(
    clause: Clause, message: ParsedText, patterns: Iterable[re.Pattern[str]]
) -> Iterator[tuple[dict[str, str], list[Word]]]:
    """The groups and the words of each match in the clause, read as one line with its numbers in digits."""
    line, starts = "", {}
    for word, text in _in_digits(clause, message).items():
        line += " " * bool(line and text)
        starts[word] = len(line) - (not text)
        line += text
    for pattern in patterns:
        for match in pattern.finditer(line):
            start, end = match.span()
            line = line[:start] + "#" * (end - start) + line[end:]
            groups = {name: text for name, text in match.groupdict().items() if text}
            yield groups, [word for word, at in starts.items() if start <= at < end]


def _in_digits(clause: Clause, message: ParsedText) -> dict[Word, str]:
    lexicon, words = message.lexicon, clause.words
    times = lexicon.times
    spelt = {word: "#" if word.taken or word.cue in _NOT_COUNTING else word.text for word in words}
    for value, said in numbers_in(clause, message):
        if said[0].text.isalpha() and isinstance(value, int):
            spelt |= dict.fromkeys(said, "") | {said[0]: str(value)}
        elif said[0].text.isalpha():
            # "Duas e meia" is left for the patterns of the clock.
            spelt |= {word: str(lexicon.numerals.numbers.get(word.text, word.text)) for word in said}
    for position, word in enumerate(words):
        earlier = [other for other in words[max(0, position - 4) : position] if spelt[other]]
        before = [spelt[other] for other in earlier if other.text not in lexicon.grammar.ofs]
        if (day := times.day_ordinals.get(spelt[word])) is not None:
            if before[-1:] in (["20"], ["30"]) and earlier[-1].text.isalpha():
                day, spelt[earlier[-1]] = day + int(before[-1]), ""
            spelt[word] = f"{day} {times.ordinal_mark}"
        elif word.text in times.months and spelt[word].isdigit() and before and before[-1].isdigit():
            # In "15 de dez" it is no ten.
            spelt[word] = word.text
    return spelt
