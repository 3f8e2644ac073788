"""The amounts and the hours that an option's label stands for: "De 11 a 50", "14:00", "Manhã"."""

import math
from collections.abc import Mapping

from domain.languages.clock import times_in
from domain.languages.numerals import numbers_in
from domain.languages.parsing import Clause, ParsedText, Word, texts
from domain.languages.tables import Numerals

Range = tuple[float, float]


def hours_of(label: ParsedText) -> Range | None:
    """In minutes from midnight."""
    said = [time for clause in label.clauses for time in times_in(clause, label) if time.readings]
    if said:
        return said[0].readings[0], said[-1].readings[0]
    periods = label.lexicon.times.periods
    spans = [periods[word.text] for word in label.words if word.text in periods]
    return (spans[0][0] * 60, spans[0][1] * 60) if len(spans) == 1 else None


def range_of(label: ParsedText) -> Range | None:
    numerals = label.lexicon.numerals
    numbers = [number for clause in label.clauses for number in numbers_in(clause, label)]
    values: list[float] = [number.value for number in numbers]
    if len(label.words) <= 3 and not values:
        # "1-10" is one word, as a code would be.
        ends = [word.text.split("-") for word in label.words if word.text.count("-") == 1]
        values = [int(end) for pair in ends for end in pair if end.isdecimal() and len(end) < 16]
    said = texts(label.words) | (
        numerals.plus | numerals.inclusive - numerals.up_to if "+" in label.text else set()
    )
    return _range(values, said, numerals) if values else None


def amounts_in(
    clause: Clause, message: ParsedText, ranges: Mapping[int, Range]
) -> tuple[list[int], list[Word]]:
    """The keys of the ranges that hold the clause's amount, and the words of that amount."""
    numerals = message.lexicon.numerals
    if not ranges or not (numbers := numbers_in(clause, message)):
        return [], []
    values: list[float] = [number.value for number in numbers]
    if max(values) < 1000 <= min(abs(bound) for bounds in ranges.values() for bound in bounds):
        # Where every option counts thousands, so does "uns 5".
        values = [value * 1000 for value in values]
    limits = numerals.up_to | numerals.upwards | (message.lexicon.grammar.bounding if values[1:] else set())
    bounding = [word for word in clause.words if word.text in limits and not word.cue]
    low, high = _range(values, texts(word for word in clause.words if not word.cue), numerals)
    same = [key for key, bounds in ranges.items() if bounds == (low, high)]
    low = high if low == -math.inf else low
    high = low if high == math.inf else high
    words = sorted((*bounding, *(word for number in numbers for word in number.words)), key=lambda w: w.start)
    return same or [key for key, (start, end) in ranges.items() if start <= low and high <= end], words


def _range(values: list[float], said: set[str], numerals: Numerals) -> Range:
    if len(values) > 1:
        # In "de 5 a 10 mil" the thousands go for both.
        scaled = values[0] * 1000 < values[-1] and any(numerals.scales.get(word) == 1000 for word in said)
        return values[0] * (1000 if scaled else 1), values[-1]
    short = 0 if said & numerals.inclusive else 1e-6
    if said & numerals.upwards and not said & numerals.up_to:
        return values[0] + short, math.inf
    if said & numerals.up_to and not said & numerals.upwards:
        return -math.inf, values[0] - short
    return values[0], values[0]
