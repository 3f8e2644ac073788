"""How a customer refers to a field: by its label, by what its type is called, or by the unit it counts."""

from dataclasses import dataclass
from functools import lru_cache

from domain.languages import Cue, Lexicon
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word
from domain.languages.vocabulary import singular
from domain.playbook.model import Field

_NO_LABEL = SOCIAL | {Cue.WRONG, Cue.WAIT}


@dataclass(frozen=True)
class FieldWords:
    """A field's words, each in the singular."""

    label: frozenset[str]
    names: frozenset[str]
    # What stands beside a number that is meant for it: "40 pontos", "orçamento de 5 mil".
    units: frozenset[str]
    # Every word of its label and its question.
    asked: frozenset[str]


@lru_cache(maxsize=4096)
def words_of(field: Field, lexicon: Lexicon) -> FieldWords:
    label, named, ask = (ParsedText(text, lexicon).words for text in (field.label, field.id, field.ask))
    own = [singular(word.text) for word in label if word.weighty]
    asked = {singular(word.text) for word in (*label, *ask)}
    units: set[str] = set()
    if field.type in ("integer", "number"):
        counted = [ask[i + 1 : i + 2] for i, word in enumerate(ask) if word.text in lexicon.how_many]
        units = {singular(word.text) for words in counted for word in words if word.weighty}
        units.update([term for term in own if term not in ("numero", "quantidad", "number")][:1])
        if asked & (money := {singular(word) for word in lexicon.money}):
            units |= money
        if asked & {"idad", "age", "old"}:
            units |= {"ano", "anos", "year"}
        if asked & {"area", "metragem"}:
            units |= {"m", "metro"}
    names = {singular(word) for word in lexicon.type_names.get(field.type, ())}
    names.update(own, (singular(word.text) for word in named if word.weighty), units - {"r", "m"})
    return FieldWords(frozenset(own), frozenset(names), frozenset(units), frozenset(asked))


def mentions(clause: Clause, wordings: dict[str, FieldWords]) -> dict[str, list[Word]]:
    """The fields that a clause names, with the words that do. "Nome da empresa" does not name "Nome"."""
    terms = {word: singular(word.text) for word in clause.words if word.weighty and word.cue not in _NO_LABEL}
    said = set(terms.values())
    hits = {name: shared for name, wording in wordings.items() if (shared := said & wording.names)}

    def fit(name: str) -> tuple[int, float]:
        label = wordings[name].label
        return len(hits[name]), len(hits[name] & label) / (len(label) or 1)

    return {
        name: [word for word, term in terms.items() if term in shared]
        for name, shared in hits.items()
        if not any(shared <= other and fit(rival) > fit(name) for rival, other in hits.items())
    }
