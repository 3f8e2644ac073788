"""What a message does besides giving values: agreeing, asking, calling for a person."""

from collections.abc import Callable

from domain.languages import Cue, Lexicon
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word, texts

_ANYWHERE = frozenset({Cue.ASKS, Cue.ASKS_PRICE})
_AT_THE_START = frozenset({Cue.ASKS_FIRST, Cue.ASKS_WHETHER})
OPENERS = _ANYWHERE | _AT_THE_START
_BEFORE_A_QUESTION = SOCIAL | {Cue.BUT, Cue.ALSO, Cue.RATHER, Cue.YES, Cue.WAIT}
_DOUBT = frozenset({Cue.DONT_KNOW, Cue.REPEAT, Cue.WAIT, Cue.SKIP})
_AGREEING = (Cue.YES, Cue.FINE)


def says(message: ParsedText, *cues: Cue, alone: bool = True) -> bool:
    """Whether a clause has one of these phrases, not denied and, with `alone`, about nothing else."""
    return message.has(*cues) and any(
        not clause.cues.isdisjoint(cues)
        and not (alone and (clause.content or _ends_asking(clause, message.lexicon)))
        and not _denied(clause, cues, message.lexicon)
        for clause in message.clauses
    )


def _denied(clause: Clause, cues: tuple[Cue, ...], lexicon: Lexicon) -> bool:
    """True of "não precisa de atendente", "sem atendente" and "atendente não"."""
    phrase = [word for word in clause.words if word.cue in cues]
    before, after = clause.before(phrase), clause.after(phrase)
    for word in reversed(before):
        if word.cue is Cue.REFUSE or word.text in lexicon.grammar.without:
            return True
        if word.cue is Cue.NO and word is before[-1]:
            # "Não cancela" denies, but in "não quero falar com…" the refusal is a phrase of its own.
            return phrase[0].cue is not Cue.CALL_PERSON
        if word.is_content or word.cue is Cue.WANT:
            break
    closes = all(word.cue in (Cue.NO, Cue.REFUSE, Cue.THANKS) for word in after)
    return closes and bool(texts(after) & lexicon.grammar.negators)


def wants_person(message: ParsedText) -> bool:
    return says(message, Cue.CALL_PERSON, alone=False) or says(message, Cue.PERSON)


def opener(clause: Clause, lexicon: Lexicon) -> Cue | None:
    """The phrase that makes the clause a question even with no question mark."""
    cues = clause.cues
    if Cue.DONT_KNOW in cues:
        return None
    at_the_start = True
    for word in () if cues.isdisjoint(OPENERS) else clause.words:
        if word.cue in _ANYWHERE or (at_the_start and word.cue in _AT_THE_START):
            return word.cue
        at_the_start &= word.cue in _BEFORE_A_QUESTION or word.text in lexicon.grammar.ands or word.taken
    return Cue.ASKS if _ends_asking(clause, lexicon) else None


def _ends_asking(clause: Clause, lexicon: Lexicon) -> bool:
    """True of "chega quando"."""
    words = clause.words
    return (
        1 < len(words) < 8
        and words[-1].text in lexicon.grammar.final_question_words
        and words[-1].cue not in SOCIAL
    )


def is_question(clause: Clause, lexicon: Lexicon) -> bool:
    """A question about the business. "Tudo bem?" and "pode repetir?" are not."""
    if cue := opener(clause, lexicon):
        other = clause.cues - OPENERS - SOCIAL - {Cue.WANT, Cue.BUT, Cue.ALSO, Cue.YES, Cue.NO, Cue.CANCEL}
        return bool(clause.content) or (not other and (cue is not Cue.ASKS_WHETHER or clause.asked))
    # "Como cancelar?" has no word but those of a command.
    how_to = clause.words[0].text in lexicon.grammar.how and bool(clause.cues & {Cue.CANCEL, Cue.WRONG})
    return how_to or (clause.asked and bool(clause.content))


def verdict(clause: Clause, lexicon: Lexicon, echoes: Callable[[Word], bool] | None = None) -> bool | None:
    """The yes or no that a clause gives. `echoes` tells the question's own words, which it may repeat."""
    grammar, cues = lexicon.grammar, clause.cues
    words = [word for word in clause.words if not word.taken and word.cue not in SOCIAL - {Cue.FINE}]
    if not words or clause.asked or not cues.isdisjoint(_DOUBT):
        return None
    on_the_point = all(echoes and echoes(word) for word in clause.content)
    first = next((word for word in words if word.text not in grammar.speakers), words[0])
    if cues & {Cue.NO, Cue.REFUSE} or any(
        word.text in grammar.negators and word.cue not in _AGREEING for word in words
    ):
        if first.text in grammar.yes:
            return None if on_the_point else True
        # In "não eu levo" the no stands by itself, and in "não aceita pix" it does not.
        apart = first.cue in (Cue.NO, Cue.REFUSE) and any(w.text in grammar.speakers for w in words[1:4])
        return False if on_the_point or apart or words[-1].cue is Cue.NO is first.cue else None
    if Cue.YES in cues:
        # "Confirmo o pedido" agrees, but "pode parcelar" asks.
        alone = sum(word.cue is Cue.YES for word in words) == 1
        opens = first.cue is Cue.YES and not (alone and first.text in grammar.proposing)
        return True if on_the_point or opens or texts(words) & grammar.yes else None
    if not on_the_point or not cues <= SOCIAL | {Cue.WANT, Cue.I_AM, Cue.RATHER, Cue.BUT, Cue.RESTATES}:
        return None
    if Cue.FINE in cues:
        return None if Cue.GREETING in cues else True
    if first.text in grammar.echoes:
        return True if echoes or len(words) <= 2 else None
    return True if echoes and (clause.content or Cue.RESTATES in cues) else None


def overall_verdict(message: ParsedText, echoes: Callable[[Word], bool] | None = None) -> bool | None:
    """Yes only if no clause says no."""
    said = [verdict(clause, message.lexicon, echoes) for clause in message.clauses]
    if message.has(Cue.GREETING) and not message.has(Cue.YES, Cue.NO):
        return None
    return None if set(said) <= {None} else False not in said


def agreeing(message: ParsedText) -> set[str]:
    """The words in which the message says yes."""
    return {word.text for word in message.words if word.cue in _AGREEING}
