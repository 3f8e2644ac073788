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
from domain.languages.parsing import SOCIAL, Clause, Word, singular, texts
from domain.playbook.model import Playbook

# Beyond this a JSON reader loses digits.
LARGEST = 10**15
_CURRENCY = re.compile(r"[$€£] ?$")


class NumberType(ValueType):
    beyond = ("too_small", "too_large")

    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        if asked and self.field.required and (none := self._none_in(clause, source)):
            yield 0, none
        for value, words in numbers_in(clause, source.message):
            if self._is_an_amount(words, clause, source, asked):
                unit, numerals = self.unit_of(words, clause, source), source.lexicon.numerals
                more = clause.after([unit])[:2] if unit else []
                if len(more) == 2 and more[0].text in numerals.joints and more[1].text in numerals.half:
                    value, words = (
                        value + 0.5,
                        clause.words[len(clause.before(words)) : len(clause.before(more)) + 2],
                    )
                yield value if self.fits(value) else None, words

    def _none_in(self, clause: Clause, source: Source) -> list[Word]:
        """The words of "sem crianças", if that is all that the clause says."""
        lexicon, said = source.lexicon, [word for word in clause.words if word.cue not in SOCIAL]
        lacking = lexicon.grammar.negators - lexicon.grammar.plain_no - lexicon.numerals.numbers.keys()
        is_none = len(said) == 2 and said[0].text in lacking and self.is_counted(said[1], source)
        return said if is_none and not clause.asked else []

    def _is_an_amount(self, words: list[Word], clause: Clause, source: Source, asked: bool) -> bool:
        """Whether a number is neither an article nor part of a code."""
        lexicon, before, after = source.lexicon, clause.before(words)[-1:], clause.after(words)[:1]
        if len(words) == 1 and words[0].text in lexicon.numerals.ones:
            beside = texts([*before, *after]) & (lexicon.grammar.only | lexicon.numerals.adding)
            # "Uma externa" and "um na sala" are parts of a total.
            parts = lexicon.numerals.qualifiers | lexicon.grammar.locatives
            is_one_of = texts(after) & lexicon.grammar.ofs and any(
                it.is_figure for it in clause.after(words)[1:2]
            )
            if (
                beside
                or is_one_of
                or any(self.is_counted(word, source) or word.text in parts for word in after)
            ):
                return asked or bool(beside)
            alone = all(word in words or source.echoes(self.field, word) for word in clause.content)
            return asked and alone and not clause.cues & {Cue.WAIT, Cue.DONT_KNOW, Cue.HELP}
        glued = any(word.end == words[0].start and word.weighty for word in before)
        neighbours = [
            it
            for it in (*before, *after)
            if not it.taken and (it.is_figure or it.text in lexicon.numerals.numbers)
        ]
        runs_on = bool(neighbours) and "+" not in source.message.text.lstrip("+")
        return not (glued or runs_on)

    def unit_of(self, words: list[Word], clause: Clause, source: Source) -> Word | None:
        """The noun after a number, if it is what the field counts or measures."""
        noun = self.noun_after(words, clause, source) if words[-1] in clause.words else None
        return noun if noun and self.is_counted(noun, source) else None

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
        noun = noun if noun and (noun in leftovers.rest or noun.text in numerals.units) else None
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
        """True of either number in "20 ou 30 pontos" and in "de 20 a 30"."""
        clause, source, grammar = leftovers.clause, leftovers.source, leftovers.grammar
        following = clause.after(leftovers.words)[:2]
        for _, words in numbers_in(clause, source.message):
            if words[0] not in leftovers.rest or words[0].text in source.lexicon.numerals.ones:
                continue
            is_top = words[0] in following and following[0].text in grammar.ors | grammar.through
            is_placed = texts(clause.before(words)[-1:]) & grammar.locatives
            # In "2 e 1 criança" it counts something that the question names.
            is_placed = is_placed or texts(clause.after(words)[:1]) & grammar.ands
            if is_top or not (self.noun_after(words, clause, source) or is_placed):
                return True
        return False

    def _is_blurred(self, leftovers: Leftovers, counted: bool) -> bool:
        """True of "no 5", "mesa 12", "4k", "30 e poucos", "5 por andar", and an ambiguous "1,500"."""
        source, grammar, after = leftovers.source, leftovers.grammar, leftovers.after
        numerals = source.lexicon.numerals
        if not counted and (lead := leftovers.previous) and not source.echoes(self.field, lead):
            is_a_thing = lead.is_content and lead.text not in grammar.answering
            is_a_sum = (
                lead.text in numerals.paying and not words_of(self.field, source.lexicon).counting.is_money
            )
            if is_a_thing or is_a_sum or lead.text in grammar.locatives:
                return True
        if (
            leftovers.words[-1].text in numerals.suffixes
            and words_of(self.field, source.lexicon).counting.is_label_counted
            and not counted
        ):
            return True
        if re.fullmatch(rf"[1-9]\d?\d?[{numerals.decimal_mark}]\d{{3}}", leftovers.words[0].text):
            return True
        if texts(after[:2]) & (grammar.blurring | grammar.without | numerals.half | numerals.point):
            return True
        own = words_of(self.field, source.lexicon)
        if not (rate := next((word for word in after if word.text in grammar.each), None)):
            periods = source.lexicon.times.days_in.keys() - own.asked - numerals.usual_period
            return own.counting.is_money and bool(texts(after) & periods)
        per = [word for word in leftovers.clause.after([rate]) if word.weighty][:1]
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
