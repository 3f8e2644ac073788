"""The fields' claims on the words of a message. A word is read once, and all must be accounted for."""

from collections.abc import Collection
from functools import cached_property

from domain.dialogue.form import Form
from domain.dialogue.meaning import Understanding
from domain.dialogue.understanding.alternatives import denied, meant, opens_with_a_no
from domain.fields import FieldValue
from domain.fields.labels import mentions, words_of
from domain.fields.leftovers import Certainty
from domain.fields.source import Source
from domain.fields.types import TYPES, type_of
from domain.fields.types.numbers import NumberType
from domain.fields.values import Finding, find, weigh
from domain.languages import Cue
from domain.languages.intents import agreeing, opener
from domain.languages.parsing import Clause, Word, take
from domain.playbook.field import Field

_ORDER = list(TYPES)


class Claims:
    def __init__(self, source: Source, form: Form, *, reviewing: bool = False) -> None:
        """`reviewing` is for a message about the summary, where any value is a correction."""
        self.source, self.message, self.lexicon = source, source.message, source.lexicon
        self.form, self.answered = form, form.progress.fields
        self.fields = sorted(form.fields, key=lambda field: _ORDER.index(field.type))
        self.pending = form.field(form.progress.asking)
        self.reviewing = reviewing
        text = self.message.text
        starred = text.count("*") == 1 and "*" in (text[0], text[-1])
        # The message itself says that it corrects something.
        self.objecting = starred or self.message.has(Cue.WRONG, Cue.RATHER) or self._contrasts()
        self.correcting = reviewing or self.objecting
        self.wordings = {field.id: words_of(field, self.lexicon) for field in self.fields}
        self.clauses = [clause for clause in self.message.clauses if not opener(clause, self.lexicon)]
        self.kept: dict[str, Finding] = {}
        self.invalid: list[str] = []
        self._yielding: set[str] = set()

    def _contrasts(self) -> bool:
        """True of "são 25 e não 20"."""
        grammar, words = self.lexicon.grammar, [word for word in self.message.words if word.weighty]
        figures = [place for place, word in enumerate(words) if word.is_figure]
        denying = grammar.plain_no | grammar.replacing
        return len(figures) > 1 and any(place and words[place - 1].text in denying for place in figures)

    @cached_property
    def mentioned(self) -> dict[Clause, dict[str, list[Word]]]:
        return {clause: mentions(clause, self.wordings) for clause in self.message.clauses}

    @cached_property
    def named(self) -> set[str]:
        """The fields that the message names."""
        return {name for named in self.mentioned.values() for name in named}

    @cached_property
    def labels(self) -> set[Word]:
        return {word for named in self.mentioned.values() for words in named.values() for word in words}

    def unread(self) -> list[Field]:
        return [field for field in self.fields if field.id not in self.kept and field.id not in self.invalid]

    def find(self, field: Field, clauses: list[Clause] | None = None, *, asked: bool) -> list[Finding]:
        labels = self.labels if field.type == "name" else ()
        among = self.clauses if clauses is None else clauses
        return [it for clause in among for it in find(field, clause, self.source, labels, asked=asked)]

    def stands_alone(self, finding: Finding, others: Collection[Finding] = ()) -> bool:
        own = {word for found in (finding, *others) for word in found.words}
        if isinstance(finding.value, bool):
            own = set()
        answering = self.lexicon.grammar.answering | self.lexicon.grammar.sorts
        return all(w in own or w in self.labels or w.text in answering for w in finding.clause.content)

    def old_value(self, field: Field) -> FieldValue | None:
        return self.form.progress.proposed.get(field.id, self.answered.get(field.id))

    def settle(self, field: Field, found: list[Finding]) -> None:
        """Keep the one that is meant, of a field's findings."""
        valid, old = [finding for finding in found if finding.value is not None], self.old_value(field)
        rivals = valid
        if len({finding.value for finding in valid}) > 1 and not self.objecting:
            # In "ontem ninguém veio, pode ser amanhã" only one of them is an answer.
            weights = [weigh(field, finding, self.source, self.labels) for finding in valid]
            rivals = [it for it, weight in zip(valid, weights, strict=True) if weight is max(weights)]
        if chosen := meant(field, rivals, old, self.message):
            others = [it for it in valid if it is not chosen]
            spent = [
                it
                for it in others
                if self.objecting or it.value in (old, chosen.value) or denied(it, self.lexicon)
            ]
            take(word for finding in spent for word in finding.words)
            self.keep(field, chosen)
        elif not valid and (faulty := [it for it in found if weigh(field, it, self.source, self.labels)]):
            self.invalid.append(field.id)
            take(word for finding in faulty for word in finding.words)

    def keep(self, field: Field, finding: Finding) -> None:
        self.kept[field.id] = finding
        kind = type_of(field)
        noun = (
            kind.unit_of(finding.words, finding.clause, self.source) if isinstance(kind, NumberType) else None
        )
        if weigh(field, finding, self.source, self._known(field, finding)):
            take(
                [*finding.words, *self.mentioned[finding.clause].get(field.id, ()), *([noun] if noun else [])]
            )
        else:
            # As things stand it is no answer, so another field may have its words.
            self._yielding.add(field.id)

    def conclude(self, heard: Understanding) -> None:
        """Now that every field has had its turn, judge each value by the words that are left over."""
        for id in self._yielding:
            if any(word.taken for word in self.kept[id].words):
                del self.kept[id]
        weights = {it.id: self._weigh(it, self.kept[it.id]) for it in self.fields if it.id in self.kept}
        heard.invalid += self.invalid
        for id, weight in weights.items():
            finding, is_asked = self.kept[id], self.pending is not None and id == self.pending.id
            assert finding.value is not None
            if weight is Certainty.SURE:
                heard.values[id] = finding.value
                take(finding.words)
                heard.worked_out += [id] * (finding.certainty is not None)
                continue
            take(finding.words, False)
            heard.set_aside.append(id)
            # What was not asked for, and corrects nothing, can wait for its own question.
            if weight and (
                is_asked or (self.correcting and self.answered.get(id, finding.value) != finding.value)
            ):
                heard.doubts[id] = finding.value

    def _weigh(self, field: Field, finding: Finding) -> Certainty:
        progress, grammar = self.form.progress, self.lexicon.grammar
        agreed = agreeing(self.message) if field.type == "boolean" else None
        if agreed and agreed <= grammar.acknowledging and progress.digressed:
            return Certainty.NONE
        weight = weigh(field, finding, self.source, self._known(field, finding))
        if finding.clause.asked and field is not self.pending and not self.objecting:
            return min(weight, Certainty.DOUBTFUL)
        # Said twice, it is meant.
        return Certainty.SURE if weight and progress.proposed.get(field.id) == finding.value else weight

    def _known(self, field: Field, finding: Finding) -> set[Word]:
        """The words beside a value that its label and its old value account for."""
        words, known = finding.clause.words, set(self.mentioned[finding.clause].get(field.id, ()))
        if self.old_value(field) is not None:
            known |= {word for word in words if word.text in self.lexicon.grammar.replacing}
            known |= set(words[:1] if opens_with_a_no(finding.clause, self.lexicon) else ())
        return known
