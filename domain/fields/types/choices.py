"""One of a list of options. Its id is stored, and its label shown."""

from collections.abc import Collection, Iterable

from domain.fields import FieldValue
from domain.fields.labels import words_of
from domain.fields.leftovers import Certainty, Leftovers
from domain.fields.options import Options, options_of
from domain.fields.source import Source
from domain.fields.types.base import Match, ValueType
from domain.languages.parsing import Clause, Word
from domain.playbook.model import Playbook


class ChoiceType(ValueType):
    def options(self, source: Source) -> Options:
        return options_of(tuple(choice.label for choice in self.field.choices), source.lexicon)

    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        options, message = self.options(source), source.message
        pick = options.meant(clause, message) if asked else options.described(clause, message, whole=True)
        return [(self.field.choices[pick[0]].id, pick[1])] if pick else []

    def read_whole(self, source: Source) -> FieldValue | None:
        options, message = self.options(source), source.message
        pointed = (found[0] for clause in message.clauses if (found := options.pointed_at(clause, message)))
        place = named if (named := options.named(message.text)) is not None else next(pointed, None)
        return None if place is None else self.field.choices[place].id

    def weigh(self, leftovers: Leftovers) -> Certainty:
        lexicon, last = leftovers.source.lexicon, leftovers.words[-1]
        counting, previous, following = (
            words_of(self.field, lexicon).counting,
            leftovers.previous,
            leftovers.next,
        )
        if previous and (previous.is_figure or lexicon.numerals.numbers.get(previous.text, 0) > 1):
            # "2 meses" is not "Este mês", nor "2 giga" the option "1 Giga".
            unit = leftovers.words[0].text in lexicon.numerals.units
            return Certainty.NONE if unit else min(Certainty.DOUBTFUL, leftovers.certainty())
        is_amount = last.is_figure or last.text in {*lexicon.numerals.numbers, *lexicon.numerals.scales}
        counted = is_amount and following is not None and following.base in counting.units | counting.kinds
        priced = is_amount and following is not None and following.text in lexicon.numerals.money.units
        if priced and any("$" in choice.label for choice in self.field.choices):
            counted = True
        if previous and not is_amount and previous.text in lexicon.numerals.adding:
            # The "mais" of "o mais barato" sets no limit.
            leftovers = leftovers.without([previous])
        return leftovers.certainty(anchored=counted, describable=not is_amount)

    def fits(self, value: FieldValue) -> bool:
        if self.field.options_from and not self.field.choices:
            # Its options are known only inside a session.
            return not isinstance(value, bool | float)
        return any(value == it.id and type(value) is type(it.id) for it in self.field.choices)

    def show(self, value: FieldValue, playbook: Playbook) -> str:
        return next((choice.label for choice in self.field.choices if choice.id == value), str(value))
