"""One of a list of options."""

from collections.abc import Collection, Iterable

from domain.fields import FieldValue
from domain.fields.options import options_of
from domain.fields.types.base import Match, Source, ValueType
from domain.languages.parsing import Clause, Word


class ChoiceType(ValueType):
    def read(self, clause: Clause, source: Source, labels: Collection[Word], asked: bool) -> Iterable[Match]:
        options = options_of(self.field.options, source.message.lexicon)
        in_range = asked and options.containing(clause, source.message)
        return filter(None, [in_range or options.described(clause, whole=not asked)])

    def read_whole(self, source: Source) -> FieldValue | None:
        message = source.message
        options = options_of(self.field.options, message.lexicon)
        pointed = (found[0] for clause in message.clauses if (found := options.pointed_at(clause, message)))
        return options.named(message) or next(pointed, None)

    def fits(self, value: FieldValue) -> bool:
        return value in self.field.options
