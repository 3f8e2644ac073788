"""Which of several values for one field is meant: in "não são 40, são 50" the last, in "30 ou 40" none."""

from domain.fields import FieldValue
from domain.fields.values import Finding
from domain.languages import Cue, Lexicon
from domain.languages.parsing import Clause, ParsedText, texts
from domain.playbook.field import Field


def denied(finding: Finding, lexicon: Lexicon) -> bool:
    """True of the 40 in "não são 40", "40 não" and "50 em vez de 40"."""
    grammar, clause = lexicon.grammar, finding.clause
    for word in reversed(clause.before(finding.words)):
        if word.text in grammar.plain_no | grammar.replacing and word.cue is not Cue.DONT_KNOW:
            return True
        if word.weighty and word.cue not in (Cue.REFUSE, Cue.I_AM, Cue.HAVE_NOT, Cue.RATHER):
            break
    after = clause.after(finding.words)
    return len(after) == 1 and bool(texts(after) & grammar.plain_no)


def opens_with_a_no(clause: Clause, lexicon: Lexicon) -> bool:
    """With no comma, "não são 50" is how people type "não, são 50"."""
    first, grammar = clause.words[0], lexicon.grammar
    return first.cue is Cue.NO and (
        first.text not in grammar.plain_no or bool(texts(clause.words[1:2]) & grammar.linkers)
    )


def meant(field: Field, found: list[Finding], old: FieldValue | None, message: ParsedText) -> Finding | None:
    # A choice and a yes or no have read their own negation.
    live = [it for it in found if field.type in ("choice", "boolean") or not denied(it, message.lexicon)]
    if not live and old is not None:
        live = [it for it in found if opens_with_a_no(it.clause, message.lexicon) and it.value != old]
    new = [finding for finding in live if finding.value != old]
    if new or message.has(Cue.WRONG):
        live = new
    if not live:
        return None
    between = range(live[0].words[0].start, live[-1].words[0].start)
    retracted = any(word.cue is Cue.NO and word.start in between for word in message.words)
    agreed = len({finding.value for finding in live}) == 1
    return live[-1] if agreed or retracted or message.has(Cue.WRONG, Cue.RATHER) else None
