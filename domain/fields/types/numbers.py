"""Amounts, whole or not."""

import re
from collections.abc import Collection, Iterable

from domain.fields import FieldValue
from domain.fields.labels import words_of
from domain.fields.leftovers import Certainty, Leftovers
from domain.fields.source import Source
from domain.fields.types.base import Match, ValueType
from domain.languages import LEXICONS, Cue
from domain.languages.numerals import numbers_in
from domain.languages.parsing import Clause, Word, singular, texts
from domain.playbook.model import Playbook

# Beyond this a JSON reader loses digits.
LARGEST = 10**15
_CURRENCY = re.compile(r"[$€£] ?$")


class NumberType(ValueType):
    beyond = ("too_small", "too_large")

    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        for value, words in numbers_in(clause, source.message):
            if self._is_an_amount(words, clause, source, asked):
                yield value if self.fits(value) else None, words

    def _is_an_amount(self, words: list[Word], clause: Clause, source: Source, asked: bool) -> bool:
        """Whether a number is neither an article nor part of a code."""
        lexicon, before, after = source.lexicon, clause.before(words)[-1:], clause.after(words)[:1]
        if len(words) == 1 and words[0].text in lexicon.numerals.ones:
            beside = texts([*before, *after]) & (lexicon.grammar.only | lexicon.numerals.adding)
            # "Uma externa" and "um na sala" are parts of a total.
            parts = lexicon.numerals.qualifiers | lexicon.grammar.locatives
            if beside or any(self.is_counted(word, source) or word.text in parts for word in after):
                return asked or bool(beside)
            alone = all(word in words or source.echoes(self.field, word) for word in clause.content)
            return asked and alone and not clause.cues & {Cue.WAIT, Cue.DONT_KNOW, Cue.HELP}
        glued = any(word.end == words[0].start and word.weighty for word in before)
        gaps = [*((word, words[0]) for word in before), *((words[-1], word) for word in after)]
        runs_on = any(
            a.is_figure
            and b.is_figure
            and not (a.taken or b.taken)
            and "+" not in source.message.quote([a, b])
            for a, b in gaps
        )
        return not (glued or runs_on)

    def is_counted(self, word: Word, source: Source) -> bool:
        """Whether the word, after a number, is what the field counts or measures."""
        counting = words_of(self.field, source.lexicon).counting
        if word.base in counting.units | counting.kinds:
            return True
        if word.text in source.lexicon.numerals.units:
            return False
        meant = words_of(self.field, source.lexicon).vocabulary.matches(word.text)
        # "Quantas você quer?" leaves the noun to the topic.
        return any(singular(term, source.lexicon) in counting.units for term in meant) or (
            not counting.is_named and source.is_of_topic(word)
        )

    def noun_after(self, words: list[Word], clause: Clause, source: Source) -> Word | None:
        """What the number is an amount of: "pontos" in "20 pontos" and in "uma dúzia de pontos"."""
        following = clause.after(words)[:2]
        if (
            texts(following[:1]) & source.lexicon.grammar.ofs
            and words[-1].text in source.lexicon.numerals.scales
        ):
            following = following[1:]
        noun = next(iter(following), None)
        return (
            noun if noun and noun.weighty and not noun.is_figure and noun.cue in (None, Cue.PERSON) else None
        )

    def weigh(self, leftovers: Leftovers) -> Certainty:
        source, clause, words = leftovers.source, leftovers.clause, leftovers.words
        numerals, counting = source.lexicon.numerals, words_of(self.field, source.lexicon).counting
        noun = self.noun_after(words, clause, source)
        counted = noun is not None and self.is_counted(noun, source)
        noun = None if noun and noun.taken else noun
        priced = is_priced(words, source) or (noun is not None and noun.text in numerals.money.units)
        if priced and not counting.is_money and counting.is_specific:
            return Certainty.NONE
        percent = source.message.text[words[-1].end :].lstrip().startswith("%")
        measured = noun is not None and noun.text in numerals.units and not (counted or priced)
        if measured or (percent and "%" not in self.field.ask + self.field.label):
            return Certainty.NONE if counting.is_specific else min(Certainty.DOUBTFUL, leftovers.certainty())
        if self._has_a_rival(leftovers):
            return Certainty.NONE
        leftovers = leftovers.without([noun] if noun and (counted or priced) else [])
        qualified = noun is not None and noun.base in counting.qualifiers
        certainty = leftovers.certainty(anchored=counted or (qualified and not leftovers.before))
        other_noun = (
            noun is not None and not (counted or priced or qualified) and not _is_filler(noun, source)
        )
        if other_noun or self._is_blurred(leftovers, counted):
            return min(Certainty.DOUBTFUL, certainty)
        return certainty

    def _has_a_rival(self, leftovers: Leftovers) -> bool:
        """True of the 30 in "20 ou 30 pontos" and in "de 20 a 30"."""
        clause, source = leftovers.clause, leftovers.source
        return any(
            words[0] in leftovers.rest
            and words[0].text not in source.lexicon.numerals.ones
            and not self.noun_after(words, clause, source)
            and not texts(clause.before(words)[-1:]) & leftovers.grammar.locatives
            for _, words in numbers_in(clause, source.message)
        )

    def _is_blurred(self, leftovers: Leftovers, counted: bool) -> bool:
        """True of "no 5", "30 e poucos", "5 por andar", and "1,500" where that is one and a half."""
        source, grammar, after = leftovers.source, leftovers.grammar, leftovers.after
        numerals = source.lexicon.numerals
        if not counted and leftovers.previous and leftovers.previous.text in grammar.locatives:
            return True
        if re.fullmatch(rf"[1-9]\d?\d?[{numerals.decimal_mark}]\d{{3}}", leftovers.words[0].text):
            return True
        if texts(after[:2]) & (grammar.blurring | grammar.without | numerals.half | numerals.point):
            return True
        own = words_of(self.field, source.lexicon)
        if not (rate := next((word for word in after if word.text in grammar.each), None)):
            periods = source.lexicon.times.days_in.keys() - own.asked - numerals.usual_period
            return own.counting.is_money and bool(texts(after) & periods)
        per = [word for word in after[after.index(rate) + 1 :] if word.weighty][:1]
        usual = own.counting.is_money and texts(per) & numerals.usual_period and not own.asked & grammar.each
        return not (usual or any(source.echoes(self.field, word) for word in per))

    def fits(self, value: FieldValue) -> bool:
        return not isinstance(value, str | bool) and abs(value) < LARGEST

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        if not isinstance(value, float) or value.is_integer():
            return str(int(value))
        from babel.numbers import format_decimal

        locale = LEXICONS[playbook.language].locale
        return format_decimal(value, "#,##0.00", locale, decimal_quantization=False)


class IntegerType(NumberType):
    def fits(self, value: FieldValue) -> bool:
        return isinstance(value, int) and super().fits(value)


def is_priced(words: list[Word], source: Source) -> bool:
    """Whether a currency's sign stands before the number."""
    return bool(_CURRENCY.search(source.message.text[max(0, words[0].start - 2) : words[0].start]))


def _is_filler(noun: Word, source: Source) -> bool:
    numerals = source.lexicon.numerals
    return noun.text in source.lexicon.grammar.answering | numerals.usual_period - numerals.units
