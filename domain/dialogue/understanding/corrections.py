"""New values for earlier answers, where no label stands beside them: "ops, são 50", "faltou o Souza"."""

from domain.dialogue.understanding.claims import Claims
from domain.dialogue.understanding.free_text import after_label
from domain.fields.labels import NUMERIC
from domain.fields.leftovers import Certainty
from domain.fields.types.identifiers import SHAPES
from domain.fields.types.names import is_everyday, is_first_name, is_listed, written
from domain.fields.types.numbers import NumberType
from domain.fields.values import Finding
from domain.languages import Cue, fold
from domain.languages.parsing import SOCIAL, take, texts
from domain.playbook.field import Field


def corrects_the_last_answer(claims: Claims) -> bool:
    """Even if the next question also takes a number, "ops, são 50" is about what was just said."""
    pending, form = claims.pending, claims.form
    if (
        not claims.correcting
        or not pending
        or pending.id in claims.named
        or pending.id in form.progress.proposed
    ):
        return False
    first = next((w for w in claims.message.words if w.is_content or w.cue in (Cue.WRONG, Cue.RATHER)), None)
    previous, revisiting = form.previous(), form.is_settled(form.fields[-1])
    alike = previous and _kind(previous) == _kind(pending) and pending.type != "choice"
    return bool(alike and (claims.message.text.startswith("*") or (first and first.cue)) and not revisiting)


def read_correction(claims: Claims) -> None:
    """The value goes to the field that is named elsewhere, or to the latest that it fits."""
    unread, named = claims.unread(), claims.named
    earlier = [it for it in reversed(claims.form.fields) if it in unread and it is not claims.pending]
    earlier = [it for it in earlier if it.id in named] or [it for it in earlier if it.id in claims.answered]
    offers = [(field, _corrections(claims, field, field.id in named)) for field in earlier]
    # "Não são 40, são 50" names its field by the old value.
    cited = [field for field, found in offers if any(it.value == claims.old_value(field) for it in found)]
    cited += [field for field in earlier if field.id in claims.form.progress.proposed]
    offers.sort(key=lambda offer: (offer[0].type not in (*SHAPES, "date", "time"), offer[0] not in cited))
    for field, found in offers:
        contested = sum(_kind(other) == _kind(field) and bool(theirs) for other, theirs in offers) > 1
        # At the summary no answer is fresher than another, so a value that fits two is left alone.
        if field in cited or not (claims.reviewing and contested):
            claims.settle(field, [finding for finding in found if not finding.words[0].taken])


def _kind(field: Field) -> str:
    return NUMERIC[0] if field.type in NUMERIC else field.type


def _corrections(claims: Claims, field: Field, named: bool) -> list[Finding]:
    pending = claims.pending
    if field.type == "boolean":
        return []
    if field.type == "text":
        just_said = field is claims.form.previous() and pending and pending.type not in ("text", "name")
        return _restated(claims) if named or (just_said and claims.correcting) else []
    found = claims.find(field, asked=named)
    if field.type == "choice" and not found:
        # "Na verdade às 15h" and "são 60 pessoas" give an option, where a bare number could be anything.
        found = [
            it for it in claims.find(field, asked=True) if len(it.words) > 1 or not it.words[0].is_figure
        ]
        found = [it for it in found if not any(word.cue for word in it.words)]
    if field.type == "name" and not named:
        old = fold(str(claims.answered.get(field.id, ""))).split()
        found = [it for it in found if is_first_name(it.words[0], claims.message) or it.words[0].text in old]
        return [] if pending and pending.type == "name" and not claims.correcting else found
    return [
        it
        for it in found
        if named or (it.value is not None and _is_all(claims, field, it, found) and not it.words[0].cue)
    ]


def _is_all(claims: Claims, field: Field, finding: Finding, found: list[Finding]) -> bool:
    has_unit = field.type in NUMERIC and NumberType(field).unit_of(
        finding.words, finding.clause, claims.source
    )
    return bool(has_unit) or claims.stands_alone(finding, found)


def _restated(claims: Claims) -> list[Finding]:
    """The new text in "a empresa está errada, é Acme" and "na verdade é Acme"."""
    for clause in claims.clauses:
        if claims.labels.isdisjoint(clause.content) and (
            words := after_label(clause, [], claims.message, claims.mentioned)
        ):
            return [Finding(claims.message.quote(words), words, clause)]
    return []


def read_surname(claims: Claims) -> None:
    """More of a name that was given: said to be missing, or sent by itself in the next message."""
    message, naming, pending = claims.message, claims.lexicon.naming, claims.pending
    names = [it for it in claims.form.fields if it.type == "name"]
    given = [it for it in names if it.id in claims.answered and it.id not in claims.kept]
    if not given or any(claims.wordings[it.id].asked & naming.surname for it in names[1:]):
        return
    field = previous if (previous := claims.form.previous()) in given and previous else given[-1]
    old, said = str(claims.answered[field.id]), texts(message.words)
    is_missing, is_named = bool(said & naming.missing), bool(said & naming.surname)
    leading = naming.missing | naming.surname | claims.lexicon.type_names["name"]
    rest = [word for word in message.content if word.text not in leading]
    if not 0 < len(rest) < 5 or "?" in message.text or not all(word.text.isalpha() for word in rest):
        return
    clause = next(clause for clause in message.clauses if rest[-1] in clause.words)
    if rest[0] not in clause.words:
        return
    start = clause.words.index(rest[0])
    start -= start > 0 and clause.words[start - 1].text in naming.particles - claims.lexicon.grammar.ands
    words = clause.words[start : clause.words.index(rest[-1]) + 1]
    new, listed = written(words, message), all(is_listed(word, message) for word in rest)
    follows = field is previous and pending is not None and pending.type not in ("name", "text")
    follows &= all(word in words or word.cue in SOCIAL for word in message.words)
    if claims.labels.intersection(rest) or not (
        is_named or (follows and len(old.split()) < 2 + listed) or is_missing
    ):
        return
    # At "O que houve?", "falta luz" is no surname.
    if not (is_named or follows or claims.reviewing or message.text[rest[0].start].isupper()):
        return
    if not (is_named or listed) and any(is_everyday(word, message) for word in rest):
        return
    weight = Certainty.SURE if is_named or listed else Certainty.DOUBTFUL
    if fold(new).split()[0] == fold(old).split()[0]:
        value = new
    elif is_named and not is_missing and (" " in old):
        value, weight = f"{old.rpartition(' ')[0]} {new}", weight if claims.objecting else Certainty.DOUBTFUL
    else:
        value = old if fold(old).endswith(f" {fold(new)}") else f"{old} {new}"
    claims.keep(field, Finding(value, words, clause, weight))
    claims.correcting = True
    take(word for word in message.words if word.text in leading)
