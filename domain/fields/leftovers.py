"""What is left of a message once a value is read from it, and whether that could change the meaning.

A word is accounted for if it is part of a value, a set phrase, a small word, a word of the question or of the
topic, or a word with which answers are given. Any other is strange.
"""

from collections.abc import Collection, Iterable
from enum import IntEnum
from itertools import takewhile

from domain.fields.labels import words_of
from domain.fields.source import Source
from domain.languages import Cue
from domain.languages.intents import is_question
from domain.languages.parsing import SOCIAL, Clause, Word, texts
from domain.playbook.field import Field

# Their "não" denies nothing.
_HARMLESS = (Cue.DONT_KNOW, Cue.YES)
_OTHER_BUSINESS = frozenset({Cue.WAIT, Cue.CANCEL, Cue.CALL_PERSON, Cue.BECAUSE})


class Certainty(IntEnum):
    NONE = 0  # It is no answer.
    DOUBTFUL = 1  # The customer is asked whether it is.
    SURE = 2


class Leftovers:
    def __init__(
        self, field: Field, words: list[Word], clause: Clause, source: Source, known: Collection[Word] = ()
    ) -> None:
        """`words` give the value, and `known` are others that are accounted for."""
        self.field, self.words, self.clause, self.source = field, words, clause, source
        self._known = known
        self.grammar = source.lexicon.grammar
        rest = [w for w in clause.words if not (w.taken or w in words or w in known or w.cue in SOCIAL)]
        self.before = [word for word in rest if word.start < words[0].start]
        self.after = [word for word in rest if word.start >= words[0].start]
        self.rest = rest

    def without(self, words: Iterable[Word]) -> "Leftovers":
        """With these words accounted for too."""
        return Leftovers(self.field, self.words, self.clause, self.source, [*self._known, *words])

    @property
    def next(self) -> Word | None:
        """The word straight after the value, if it is left over."""
        following = self.clause.after(self.words)[:1]
        return following[0] if following and following[0] in self.after else None

    @property
    def previous(self) -> Word | None:
        preceding = self.clause.before(self.words)[-1:]
        return preceding[0] if preceding and preceding[0] in self.before else None

    def is_strange(self, word: Word) -> bool:
        if not word.is_content or word.text in self.grammar.answering or word.text in self.grammar.sorts:
            return False
        return not (self.source.echoes(self.field, word) or self.source.is_of_topic(word))

    def certainty(self, *, anchored: bool = False, describable: bool = False) -> Certainty:
        """A value that is `anchored` by its unit stands whatever the sentence is about.

        A `describable` one may have a word on its heels: "apartamento pequeno".
        """
        if self.rule_it_out():
            return Certainty.NONE
        if self.qualify_it() or (not anchored and self.tell_of_something_else(describable)):
            return Certainty.DOUBTFUL
        return Certainty.SURE

    def rule_it_out(self) -> bool:
        """True of "menos segunda", "sexta não dá" and "e se for 30?"."""
        grammar = self.grammar
        leading = [word for word in self.before if word.text not in grammar.articles | grammar.prepositions]
        if texts(leading[-1:]) & grammar.excepting or texts(self.after[-1:]) & grammar.excepting:
            return True
        if self.clause.asked and texts(self.rest) & grammar.conditions:
            return True
        return any(map(self._denies, self.rest))

    def _denies(self, word: Word) -> bool:
        grammar = self.grammar
        if word.text not in grammar.negators or word.cue in _HARMLESS:
            return False
        if word in self.after and word.text in grammar.without:
            return False
        # In "25 e não 20" it belongs to the other value.
        denied = next((it for it in self.clause.after([word]) if it.weighty and not it.cue), None)
        return not (denied and denied.taken and denied not in self.words)

    def qualify_it(self) -> bool:
        """True where there is a condition, a limit or a question, or it is another time's or person's."""
        grammar, message = self.grammar, self.source.message
        own = words_of(self.field, message.lexicon).asked
        facts = message.lexicon.facts - message.lexicon.times.weekdays.keys() - grammar.sorts
        if (texts(self.before[-3:]) & grammar.bounding | texts(self.rest) & grammar.elsewhere) - own:
            return True
        if any(word.cue in _OTHER_BUSINESS for word in self.before):
            return True
        # "Pix tem desconto" asks about it.
        if any(word.cue is Cue.ASKS_FIRST and word.text in grammar.predicates for word in self.after[:1]):
            return True
        if any(word.text in facts and self.is_strange(word) for word in self.rest):
            return True
        if self.clause.asked and (
            texts(self.rest) & grammar.predicates or any(map(self.is_strange, self.rest))
        ):
            return True
        stated = [it for it in message.clauses if it is self.clause or not is_question(it, message.lexicon)]
        if any(w.text in grammar.conditions and not w.cue for clause in stated for w in clause.words):
            return True
        following = message.clauses[message.clauses.index(self.clause) + 1 :][:1]
        return any(
            _takes_back(it, self.clause.asked) or it.words[0].text in grammar.excepting for it in following
        )

    def tell_of_something_else(self, describable: bool) -> bool:
        """True of "viajo sexta" and "segunda eu trabalho", but not of "sexta depois do almoço"."""
        if any(map(self.is_strange, self.before)):
            return True
        grammar, preposed = self.grammar, self.grammar.prepositions | self.grammar.without
        verbs = (grammar.linkers | grammar.predicates) - preposed
        if (
            self.next
            and self.next.text in verbs
            and self.source.message.quote([self.next]) not in grammar.ands
        ):
            # "Online é ao vivo" is about the value, where "online e de manhã" goes on from it.
            return any(map(self.is_strange, self.after))
        loose = list(takewhile(lambda word: word.text not in preposed, self.after))
        strange = [word for word in loose if self.is_strange(word)]
        is_adjacent = bool(strange) and strange[0] is self.next and not texts(loose) & grammar.predicates
        return bool(strange) and not (describable and is_adjacent and len(strange) == 1)


def _takes_back(clause: Clause, after_a_question: bool) -> bool:
    """True of the second clause in "sexta, não" and "sexta? não dá"."""
    denies = bool(clause.cues & {Cue.NO, Cue.REFUSE}) and not any(word.taken for word in clause.words)
    return denies and not clause.content and (after_a_question or Cue.BUT not in clause.cues)
