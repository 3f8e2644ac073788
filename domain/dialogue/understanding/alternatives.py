"""Which of several values for one field is meant: in "não são 40, são 50" the last, in "30 ou 40" none."""

from domain.dialogue.progress import FieldValue
from domain.fields.values import Finding
from domain.languages import Cue
from domain.languages.parsing import ParsedText
from domain.playbook.model import Field

_DENYING = ("nao", "not", "vez", "inves", "instead")


def denied(finding: Finding) -> bool:
    """True of the 40 in "não são 40", "40 não" and "50 em vez de 40"."""
    words = finding.clause.words
    for word in reversed(words[: words.index(finding.words[0])]):
        if word.text in _DENYING and word.cue is not Cue.DONT_KNOW:
            return True
        if word.weighty and word.cue not in (Cue.REFUSE, Cue.I_AM, Cue.HAVE_NOT, Cue.RATHER):
            break
    return [word.text for word in words[words.index(finding.words[-1]) + 1 :]] == ["nao"]


def meant(field: Field, found: list[Finding], old: FieldValue | None, message: ParsedText) -> Finding | None:
    # A choice and a yes or no have read their own negation.
    live = found if field.type in ("choice", "boolean") else [f for f in found if not denied(f)]
    if not live and old is not None:
        # With no comma, "não são 50" is how people type "não, são 50".
        live = [f for f in found if f.clause.words[0].cue is Cue.NO and f.value != old]
    new = [finding for finding in live if finding.value != old]
    if new or message.has(Cue.WRONG):
        live = new
    if field.type == "date":
        # In "sexta, dia 15" the number says more.
        live = [f for f in live if any(word.text[0].isdigit() for word in f.words)] or live
    if not live:
        return None
    between = range(live[0].words[0].start, live[-1].words[0].start)
    retracted = any(word.cue is Cue.NO and word.start in between for word in message.words)
    agreed = len({finding.value for finding in live}) == 1
    return live[-1] if agreed or retracted or message.has(Cue.WRONG, Cue.RATHER) else None
