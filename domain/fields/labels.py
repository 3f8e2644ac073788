"""How a customer refers to a field: by its label, by what its type is called, or by the unit it counts."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from domain.languages import Cue, Lexicon
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word, singular, texts
from domain.languages.tables import Words
from domain.languages.vocabulary import Vocabulary
from domain.playbook.field import Field

NUMERIC = ("integer", "number")
_NO_LABEL = SOCIAL | {Cue.WRONG, Cue.WAIT}


@dataclass(frozen=True)
class Counting:
    """What a number given for a field is an amount of. Each word is in the singular."""

    # What stands beside a number that is meant for it: "40 pontos", "orçamento de 5 mil".
    units: Words
    # Other nouns that count the same, as "adultos" does for "Quantas pessoas?".
    kinds: Words
    # Adjectives that split a total into parts.
    qualifiers: Words
    is_money: bool
    # The question names what it counts.
    is_named: bool
    # The question says what it measures or counts, so an amount in another unit is no answer.
    is_specific: bool
    # The label is the very thing counted, so "25 pontos" reads well.
    is_label_counted: bool


@dataclass(frozen=True)
class FieldWords:
    # In the singular.
    label: Words
    names: Words
    # Every word of its label and its question.
    asked: Words
    vocabulary: Vocabulary
    counting: Counting


@lru_cache(maxsize=4096)
def words_of(field: Field, lexicon: Lexicon) -> FieldWords:
    label, named, ask = (ParsedText(text, lexicon).words for text in (field.label, field.id, field.ask))
    own, asked = [word.base for word in label if word.weighty], texts([*label, *ask])
    counting = _counting(field, own, ask, asked, lexicon)
    names = _bases(lexicon.type_names.get(field.type, frozenset()), lexicon)
    names.update(own, (word.base for word in named if word.weighty))
    if field.type in NUMERIC:
        names.update(unit for unit in counting.units if len(unit) > 1)
    vocabulary = vocabulary_of((field.label, field.id, field.ask), lexicon)
    return FieldWords(frozenset(own), frozenset(names), frozenset(asked), vocabulary, counting)


@lru_cache(maxsize=1024)
def vocabulary_of(wordings: tuple[str, ...], lexicon: Lexicon) -> Vocabulary:
    words = (word for wording in wordings for word in ParsedText(wording, lexicon).words)
    return Vocabulary({word.text for word in words if word.weighty and word.cue not in SOCIAL}, lexicon)


def _counting(field: Field, label: list[str], ask: list[Word], asked: set[str], lexicon: Lexicon) -> Counting:
    numerals = lexicon.numerals
    counted = {
        word.base
        for place, opening in enumerate(ask)
        if opening.text in numerals.how_many
        for word in takewhile(lambda word: word.is_content, ask[place + 1 : place + 3])
    }
    measures = [measure for measure in numerals.measures if measure.asked_by & asked]
    # "Quantos pontos por andar?" counts no floors.
    measures = [it for it in measures if not counted or counted & _bases(it.units | it.asked_by, lexicon)]
    units = counted.union(*(_bases(measure.units, lexicon) for measure in measures))
    if not counted:
        units |= _bases(numerals.units & asked - lexicon.times.days_in.keys(), lexicon)
    is_specific = bool(units or asked & numerals.how_many)
    is_money = bool(asked & numerals.money.units) or (
        bool(asked & numerals.money.asked_by) and not is_specific and not asked & numerals.counts
    )
    if is_money:
        units |= _bases(numerals.money.units | numerals.money.asked_by & asked, lexicon)
    units.update([term for term in label if term not in _bases(numerals.counts, lexicon)][:1])
    kinds = _bases(numerals.pieces, lexicon)
    for general, particular in ((_bases(a, lexicon), _bases(b, lexicon)) for a, b in numerals.kinds):
        kinds |= general | particular if units & general else general if units & particular else set()
    return Counting(
        units=frozenset(units),
        kinds=frozenset(kinds),
        qualifiers=frozenset(_bases(numerals.qualifiers, lexicon)),
        is_money=is_money,
        is_named=bool(counted or measures or is_money),
        is_specific=is_specific or is_money,
        is_label_counted=bool(label) and label[0] in counted,
    )


def _bases(words: Words, lexicon: Lexicon) -> set[str]:
    return {singular(word, lexicon) for word in words}


def mentions(clause: Clause, wordings: dict[str, FieldWords]) -> dict[str, list[Word]]:
    """The fields that a clause names, with the words that do. "Nome da empresa" does not name "Nome"."""
    terms = [word for word in clause.words if word.weighty and word.cue not in _NO_LABEL]
    said = {word.base for word in terms}
    hits = {name: shared for name, wording in wordings.items() if (shared := said & wording.names)}

    def fit(name: str) -> tuple[int, float]:
        label = wordings[name].label
        return len(hits[name]), len(hits[name] & label) / (len(label) or 1)

    return {
        name: [word for word in terms if word.base in shared]
        for name, shared in hits.items()
        if not any(shared <= other and fit(rival) > fit(name) for rival, other in hits.items())
    }
