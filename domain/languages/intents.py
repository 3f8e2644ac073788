"""What a message does besides giving values: agreeing, asking, calling for a person."""

from domain.languages import Cue
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word
from domain.languages.vocabulary import singular

_ANYWHERE = frozenset({Cue.ASKS, Cue.ASKS_PRICE})
_AT_THE_START = frozenset({Cue.ASKS_FIRST, Cue.ASKS_WHETHER})
OPENERS = _ANYWHERE | _AT_THE_START
_BEFORE_A_QUESTION = SOCIAL | {Cue.BUT, Cue.ALSO, Cue.RATHER, Cue.YES, Cue.WAIT}
_DOUBT = frozenset({Cue.DONT_KNOW, Cue.REPEAT, Cue.WAIT, Cue.SKIP})


def says(message: ParsedText, *cues: Cue, alone: bool = True) -> bool:
    """Whether a clause has one of these phrases, not denied and, with `alone`, about nothing else."""
    return message.has(*cues) and any(
        not clause.cues.isdisjoint(cues)
        and not (alone and clause.content)
        and not _denied(clause, cues, message)
        for clause in message.clauses
    )


def _denied(clause: Clause, cues: tuple[Cue, ...], message: ParsedText) -> bool:
    """True of "não precisa de atendente", "sem atendente" and "atendente não"."""
    words = clause.words
    places = [place for place, word in enumerate(words) if word.cue in cues]
    for word in reversed(words[: places[0]]):
        if word.cue is Cue.REFUSE or word.text in ("sem", "without"):
            return True
        if word.cue is Cue.NO and word is words[places[0] - 1]:
            # "Não cancela" denies, but in "não quero falar com…" the refusal is a phrase of its own.
            return words[places[0]].cue is not Cue.CALL_PERSON or word.text == "not"
        if word.is_content or word.cue is Cue.WANT:
            break
    after = words[places[-1] + 1 :]
    return (
        bool(after)
        and all(word.cue in (Cue.NO, Cue.REFUSE, Cue.THANKS) for word in after)
        and any(word.text in message.lexicon.negators for word in after)
    )


def wants_person(message: ParsedText) -> bool:
    return says(message, Cue.CALL_PERSON, alone=False) or says(message, Cue.PERSON)


def opener(clause: Clause) -> Cue | None:
    """The phrase that makes the clause a question even with no question mark."""
    if clause.cues.isdisjoint(OPENERS) or Cue.DONT_KNOW in clause.cues:
        return None
    at_the_start = True
    for word in clause.words:
        if word.cue in _ANYWHERE or (at_the_start and word.cue in _AT_THE_START):
            return word.cue
        at_the_start &= word.cue in _BEFORE_A_QUESTION or word.text in ("e", "and", "so") or word.taken
    return None


def is_question(clause: Clause) -> bool:
    """A question about the business. "Tudo bem?" and "pode repetir?" are not."""
    if cue := opener(clause):
        other = clause.cues - OPENERS - SOCIAL - {Cue.WANT, Cue.BUT, Cue.ALSO, Cue.YES, Cue.NO}
        return bool(clause.content) or (not other and (cue is not Cue.ASKS_WHETHER or clause.asked))
    # "Como cancelar?" has no word but those of a command.
    how_to = clause.words[0].text in ("como", "how") and not clause.cues.isdisjoint((Cue.CANCEL, Cue.WRONG))
    return how_to or (clause.asked and bool(clause.content))


def verdict(clause: Clause, message: ParsedText, echoed: frozenset[str] = frozenset()) -> bool | None:
    """The yes or no that a clause gives. `echoed` holds the question's own words, which it may repeat."""
    lexicon, cues = message.lexicon, clause.cues
    words = [word for word in clause.words if not word.taken and word.cue not in SOCIAL - {Cue.FINE}]
    if not words or clause.asked or not cues.isdisjoint(_DOUBT):
        return None
    on_the_point = all(_echoes(word, echoed) for word in clause.content)
    first = next((word for word in words if word.text not in ("eu", "i", "we", "it", "nos")), words[0])
    affirmed = [word for word in words if word.cue is Cue.YES]
    if (
        any(word.text in lexicon.negators and word.cue not in (Cue.YES, Cue.FINE) for word in words)
        or Cue.NO in cues
    ):
        if first.cue is Cue.YES and not on_the_point:
            return True
        return False if on_the_point or first.cue in (Cue.NO, Cue.HAVE_NOT, Cue.REFUSE) else None
    if affirmed and (on_the_point or any(word.text in ("sim", "yes") for word in affirmed)):
        return True
    if Cue.FINE in cues and on_the_point and not message.has(Cue.GREETING):
        return True
    if not cues <= SOCIAL | {Cue.WANT, Cue.I_AM, Cue.RATHER, Cue.BUT}:
        return None
    if first.text in lexicon.echoes and (
        on_the_point or _echoes(first, echoed) or first.text in ("tenho", "temos")
    ):
        return True if echoed or len(words) <= 2 else None
    return True if echoed and clause.content and on_the_point else None


def overall_verdict(message: ParsedText) -> bool | None:
    """Yes only if no clause says no."""
    said = [answer for clause in message.clauses if (answer := verdict(clause, message)) is not None]
    return all(said) if said else None


def _echoes(word: Word, echoed: frozenset[str]) -> bool:
    text = singular(word.text)
    return text in echoed or (len(text) > 4 and any(other[:4] == text[:4] for other in echoed))
