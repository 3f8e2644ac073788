"""One of a list of options. Its id is stored, and its label shown."""

import re
from collections.abc import Collection, Iterable

from domain.fields import FieldValue
from domain.fields.labels import words_of
from domain.fields.leftovers import Certainty, Leftovers
from domain.fields.options import Options, Pick, options_of
from domain.fields.source import Source
from domain.fields.types.base import Match, ValueType
from domain.fields.types.dates import DateType
from domain.languages.parsing import Clause, ParsedText, Word
from domain.playbook.model import Playbook

_DATED = re.compile(r"\d[-/]\d|\d \w+ \w{3}|\w{3} \d")


class ChoiceType(ValueType):
    def options(self, source: Source) -> Options:
        return options_of(tuple(choice.label for choice in self.field.choices), source.lexicon)

    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        options, message = self.options(source), source.message
        if not asked:
            pick = options.described(clause, message, whole=True)
        elif on_a_day := self._on_the_day(clause, source):
            pick = self._among(*on_a_day, clause, source)
        else:
            pick = options.meant(clause, message)
        return [(self.field.choices[pick[0]].id, pick[1])] if pick else []

    def _on_the_day(self, clause: Clause, source: Source) -> tuple[list[int], list[Word]] | None:
        """Where the labels have dates and the clause has one: the options of that day, and its words."""
        labels = [choice.label for choice in self.field.choices]
        if not any(map(_DATED.search, labels)):
            return None
        calendar = DateType(self.field).calendar(source)
        said = list(calendar.dates_in(clause, source.message))
        if len(said) != 1 or not said[0][0]:
            return None
        parsed = (ParsedText(label, source.lexicon) for label in labels)
        days = [[day for part in it.clauses for day, _ in calendar.dates_in(part, it)] for it in parsed]
        places = [place for place, own in enumerate(days) if said[0][0] in own]
        return (places, said[0][1]) if places else None

    def _among(self, places: list[int], day: list[Word], clause: Clause, source: Source) -> Pick | None:
        rest = Clause([word for word in clause.words if word not in day], clause.asked)
        options = options_of(tuple(self.field.choices[place].label for place in places), source.lexicon)
        pick = options.meant(rest, source.message) if rest.content else None
        if pick is None and len(places) == 1:
            pick = 0, []
        return pick and (places[pick[0]], sorted([*day, *pick[1]], key=lambda word: word.start))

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
        if any(word.is_figure for word in leftovers.rest) and self.options(leftovers.source).have_figures:
            # "Quinta às 8" is not "Quinta 10h".
            return Certainty.NONE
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
