"""Amounts that are found by their unit or worked out: "20 pontos", "4 internas e 2 externas", "mais 5"."""

from enum import Enum, auto
from itertools import pairwise

from domain.dialogue.understanding.claims import Claims
from domain.fields.labels import NUMERIC
from domain.fields.leftovers import Certainty
from domain.fields.types.numbers import NumberType, is_priced
from domain.fields.values import Finding, weigh
from domain.languages import Cue
from domain.languages.parsing import Word, singular, take, texts
from domain.playbook.field import Field


class _Part(Enum):
    """What follows a number."""

    NOTHING = auto()
    UNIT = auto()  # "4 câmeras"
    KIND = auto()  # "4 internas", "4 na sala", "4 câmeras internas"
    OTHER_NOUN = auto()


def beside_a_unit(claims: Claims, field: Field) -> list[Finding]:
    """The numbers that are for this field whatever was asked: "40 pontos", "orçamento de 5 mil"."""
    counting, pending = claims.wordings[field.id].counting, claims.pending
    others = [
        claims.wordings[it.id].counting for it in claims.fields if it.type in NUMERIC and it is not field
    ]
    units = counting.units.union(counting.kinds - claims.lexicon.numerals.pieces if not others else ())
    is_money = counting.is_money
    if pending and field is not pending and not claims.correcting:
        theirs = claims.wordings[pending.id].counting
        units -= theirs.units | theirs.kinds
        if pending.type == "choice" or theirs.is_money or field.id in claims.answered:
            units, is_money = (
                units - {singular(unit, claims.lexicon) for unit in claims.lexicon.numerals.money.units},
                False,
            )
    if not any(word.base in units for word in claims.message.words) and "$" not in claims.message.text:
        return []
    counted, led = [], []
    for finding in claims.find(field, asked=bool(pending and pending.type in NUMERIC)):
        noun = NumberType(field).noun_after(finding.words, finding.clause, claims.source)
        before = [word for word in finding.clause.before(finding.words) if word.is_content or word.taken]
        if (noun and noun.base in units) or (is_money and is_priced(finding.words, claims.source)):
            counted.append(finding)
        elif not noun and any(word.base in units for word in before[-1:]):
            led.append(finding)
    # In "25 pontos e não 20" the other number is the field's too.
    spare = claims.find(field, asked=False) if counted and claims.objecting else []
    beside = [it for it in spare if it not in counted and _part(claims, field, it) is _Part.NOTHING]
    return sorted(counted + beside, key=lambda finding: finding.words[0].start) or led


def read_total(claims: Claims, field: Field) -> None:
    """The pending amount, where the message gives it in parts."""
    message, lexicon = claims.message, claims.lexicon
    if claims.objecting or texts(message.words) & (lexicon.grammar.negators | lexicon.grammar.ors):
        return
    parts = [it for it in claims.find(field, asked=True) if _may_be_a_part(claims, field, it)]
    if len(parts) == 1 and (speaker := _speaker_and(claims, parts[0])):
        _keep_sum(claims, field, parts, weigh(field, parts[0], claims.source, speaker), more=1)
    if len(parts) < 2:
        return
    joints = [_joint(claims, first, second) for first, second in pairwise(parts)]
    kinds = [_part(claims, field, part) for part in parts]
    if None in joints:
        return
    if set(joints) == {"+"} and _Part.OTHER_NOUN not in kinds:
        _keep_sum(claims, field, parts, Certainty.SURE)
    elif kinds[0] in (_Part.NOTHING, _Part.UNIT) and joints[0] == ",":
        # "6, 4 internas e 2 externas" gives the total first.
        if set(kinds[1:]) == {_Part.KIND} and _sum(parts[1:]) <= _sum(parts[:1]):
            take(word for part in parts[1:] for word in part.words)
    elif set(kinds) <= {_Part.UNIT, _Part.KIND}:
        _keep_sum(claims, field, parts, Certainty.SURE)
    elif set(kinds) <= {_Part.OTHER_NOUN, _Part.KIND} and not any(
        _is_counted(claims, field, it) for it in parts
    ):
        _keep_sum(claims, field, parts, Certainty.DOUBTFUL)


def read_change(claims: Claims) -> None:
    """An earlier amount that is added to or taken from: "mais 5", "tira 2 pontos"."""
    numerals, pending = claims.lexicon.numerals, claims.pending
    if not texts(claims.message.words) & (numerals.adding | numerals.removing):
        return
    amounts = [it for it in claims.unread() if it.type in NUMERIC and it.id in claims.answered]
    for field in amounts:
        old = claims.answered[field.id]
        for finding in claims.find(field, asked=True):
            sign, said = _sign(claims, finding)
            if not sign or isinstance(old, str) or not isinstance(finding.value, int | float):
                continue
            counts = [it for it in amounts if not claims.wordings[it.id].counting.is_money] or amounts
            is_latest = counts == [field] or (
                field is claims.form.previous() and not claims.reviewing and field in counts
            )
            is_named = _is_counted(claims, field, finding) or field.id in claims.mentioned[finding.clause]
            weight = weigh(
                field, finding, claims.source, [*said, *claims.mentioned[finding.clause].get(field.id, ())]
            )
            is_wanted = pending and (pending.type == "text" or _is_counted(claims, pending, finding))
            if weight and (is_named or is_latest) and not (is_wanted and not is_named):
                value = round(old + sign * finding.value, 9)
                claims.keep(
                    field,
                    Finding(value, finding.words, finding.clause, weight if value >= 0 else Certainty.NONE),
                )
                claims.correcting = claims.objecting = True
                take(said)
                break


def _sign(claims: Claims, finding: Finding) -> tuple[int, list[Word]]:
    """Whether the number is to be added or taken away, and the words that say so."""
    grammar, numerals = claims.lexicon.grammar, claims.lexicon.numerals
    before = [word for word in finding.clause.before(finding.words) if word.cue is not Cue.FILLER][-3:]
    after = [word for word in finding.clause.after(finding.words) if word.cue is not Cue.FILLER][:3]
    # "Aumenta para 25" and "mais de 25" are no changes by so much.
    if texts(before[-1:]) & (numerals.to | grammar.comparing) or texts(after) & grammar.ors:
        return 0, []
    # Far from its number, "mais" is a misspelt "mas".
    near = [
        word
        for word in before[:-1]
        if word.text not in numerals.plus or not texts(before[-1:]) & grammar.linkers
    ]
    for sign, verbs in ((1, numerals.adding), (-1, numerals.removing)):
        if said := [word for word in (*near, *before[-1:], *after) if word.text in verbs]:
            return sign, said
    return 0, []


def _is_counted(claims: Claims, field: Field, finding: Finding) -> bool:
    return field.type in NUMERIC and bool(
        NumberType(field).unit_of(finding.words, finding.clause, claims.source)
    )


def _may_be_a_part(claims: Claims, field: Field, finding: Finding) -> bool:
    """Ages and sizes are not added up, and another field's amount is its own."""
    numerals = claims.lexicon.numerals
    noun = NumberType(field).noun_after(finding.words, finding.clause, claims.source)
    theirs = (
        claims.wordings[it.id].counting.units
        for it in claims.fields
        if it.type in NUMERIC and it is not field
    )
    if finding.value is None or finding.clause.asked:
        return False
    return not noun or not (
        noun.text in numerals.units - numerals.money.units or any(noun.base in it for it in theirs)
    )


def _part(claims: Claims, field: Field, finding: Finding) -> _Part:
    counting, prepositions = claims.wordings[field.id].counting, claims.lexicon.grammar.locatives
    noun = NumberType(field).noun_after(finding.words, finding.clause, claims.source)
    rest = finding.clause.after([noun] if noun else finding.words)[:2]
    placed = (
        len(rest) == 2
        and rest[0].text in prepositions | claims.lexicon.grammar.prepositions
        and not rest[1].is_figure
    )
    if noun is None:
        return _Part.KIND if placed else _Part.NOTHING
    if noun.base in counting.units:
        return (
            _Part.KIND
            if any(word.base in counting.qualifiers for word in rest)
            or (placed and rest[0].text in prepositions)
            else _Part.UNIT
        )
    return (
        _Part.KIND
        if noun.base in counting.qualifiers or _is_counted(claims, field, finding)
        else _Part.OTHER_NOUN
    )


def _joint(claims: Claims, first: Finding, second: Finding) -> str | None:
    """What stands before the second number: "+", "&" for an "and", or "," for a mark of punctuation."""
    before = texts(second.clause.before(second.words)[-2:])
    if before & claims.lexicon.numerals.plus or "+" in claims.message.quote([*first.words, *second.words]):
        return "+"
    if before & claims.lexicon.grammar.ands:
        return "&"
    return "," if first.clause is not second.clause else None


def _speaker_and(claims: Claims, finding: Finding) -> list[Word]:
    """The "eu e mais" of "eu e mais 3", who are four."""
    grammar, before = claims.lexicon.grammar, finding.clause.before(finding.words)[-3:]
    joined = texts(before[-1:]) & (claims.lexicon.numerals.plus | grammar.ands)
    return before if joined and texts(before) & grammar.oneself else []


def _sum(parts: list[Finding]) -> float:
    return round(sum(part.value for part in parts if isinstance(part.value, int | float)), 9)


def _keep_sum(claims: Claims, field: Field, parts: list[Finding], weight: Certainty, more: int = 0) -> None:
    conditions = (
        claims.lexicon.grammar.conditions | claims.lexicon.grammar.each | claims.lexicon.grammar.elsewhere
    )
    if any(word.text in conditions and not word.cue for word in claims.message.words):
        weight = min(weight, Certainty.DOUBTFUL)
    words = [word for part in parts for word in part.words]
    claims.keep(field, Finding(_sum(parts) + more, words, parts[0].clause, weight))
