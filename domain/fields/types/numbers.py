"""Amounts, whole or not."""

from collections.abc import Collection, Iterable

from domain.fields import FieldValue
from domain.fields.labels import words_of
from domain.fields.types.base import Match, Source, ValueType
from domain.languages import LEXICONS, Cue, Lexicon
from domain.languages.numerals import Number, numbers_in
from domain.languages.parsing import Clause, Word
from domain.languages.vocabulary import singular
from domain.playbook.model import Playbook

# Beyond this a JSON reader loses digits.
LARGEST = 10**15


class NumberType(ValueType):
    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        for number in numbers_in(clause, source.message):
            if self._counts(number, clause, source.message.lexicon, asked):
                yield number.value if self.fits(number.value) else None, number.words

    def fits(self, value: FieldValue) -> bool:
        return not isinstance(value, str | bool) and abs(value) < LARGEST

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        if not isinstance(value, float):
            return str(value)
        from babel.numbers import format_decimal

        locale = LEXICONS[playbook.language].locale
        return format_decimal(value, "#,##0.00", locale, decimal_quantization=False)

    def _counts(self, number: Number, clause: Clause, lexicon: Lexicon, asked: bool) -> bool:
        """Whether a number is an amount of this field's, and not an article, an hour or part of a code."""
        words, last, own = clause.words, number.words[-1], words_of(self.field, lexicon).asked
        before = words[: words.index(number.words[0])][-1:]
        after = words[words.index(last) + 1 :][:1]
        if len(number.words) == 1 and last.text in lexicon.articles:
            only = any(word.text in lexicon.only for word in (*before, *after))
            on_the_point = all(word is last or singular(word.text) in own for word in clause.content)
            return only or (asked and on_the_point and not clause.cues & {Cue.WAIT, Cue.DONT_KNOW})
        glued = any(word.end == number.words[0].start and word.weighty for word in before)
        if glued or any(word.text[0].isdigit() and not word.taken for word in (*before, *after)):
            return False
        timed = any(word.text in lexicon.spans and singular(word.text) not in own for word in after)
        return not timed or not own.isdisjoint(lexicon.how_long)


class IntegerType(NumberType):
    def fits(self, value: FieldValue) -> bool:
        return isinstance(value, int) and super().fits(value)
