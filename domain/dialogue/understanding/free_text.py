"""The part of a message that answers an open question."""

from domain.fields.labels import words_of
from domain.languages import Cue
from domain.languages.intents import is_question
from domain.languages.parsing import SOCIAL, Clause, ParsedText, Word, take
from domain.languages.tables import Grammar, Words
from domain.playbook.field import Field

Mentioned = dict[Clause, dict[str, list[Word]]]

_DECLINING = frozenset({Cue.DONT_KNOW, Cue.SKIP, Cue.WAIT, Cue.REPEAT})
_PLAIN_ANSWERS = frozenset({Cue.YES, Cue.NO, Cue.HAVE_NOT})


def after_label(clause: Clause, labels: list[Word], message: ParsedText, mentioned: Mentioned) -> list[Word]:
    """The value in "a empresa é Acme" or "endereço: Rua Sete, 90". With no labels, what follows "é"."""
    words, linkers = clause.words, message.lexicon.grammar.linkers
    start = words.index(labels[0]) + 1 if labels else 0
    linked = False
    while start < len(words):
        word = words[start]
        linked |= start > 0 and ":" in message.text[words[start - 1].end : word.start]
        if linked and word.cue not in (Cue.WRONG, Cue.RATHER):
            break
        if word.cue is Cue.NO or (word.is_content and word not in labels):
            return []
        linked |= word.text in linkers
        start += 1
    value = words[start:]
    others = {word for named in mentioned[clause].values() for word in named} - set(labels)
    if not any(word.is_content and word not in others for word in value) or any(word.taken for word in value):
        return []
    for later in message.clauses[message.clauses.index(clause) + 1 :]:
        if mentioned[later] or later.cues or later.asked or any(word.taken for word in later.words):
            break
        value += later.words
    return value


def free_text(field: Field, message: ParsedText, mentioned: Mentioned) -> str | None:
    """The message less its greeting, its questions and the other fields' values at either end."""
    own = words_of(field, message.lexicon).asked
    stated = [clause for clause in message.clauses if not is_question(clause, message.lexicon)]
    telling = [clause for clause in stated if _tells(clause, own, message.lexicon.grammar)]
    if not telling:
        # "Não" answers "Tem alguma alergia?", but not "Qual é a empresa?".
        closed = field.required and not own & message.lexicon.grammar.question_words
        plain = message.cues & _PLAIN_ANSWERS and message.cues <= _PLAIN_ANSWERS | SOCIAL
        if not (closed and plain and len(stated) == len(message.clauses)) or any(
            w.taken for w in message.words
        ):
            return None
        telling = stated
    first, last = message.clauses.index(telling[0]), message.clauses.index(telling[-1])
    # "Sim, a amendoim" and "Rua Sete, 90, 2º" keep their short ends.
    while first and message.clauses[first - 1] in stated and _goes_along(message.clauses[first - 1]):
        first -= 1
    while (
        message.clauses[last + 1 : last + 2]
        and message.clauses[last + 1] in stated
        and _goes_along(message.clauses[last + 1])
    ):
        last += 1
    words = [word for clause in message.clauses[first : last + 1] for word in clause.words]
    while len(words) > 1 and (words[0].taken or _only_greets(words, message)):
        del words[0]
    labels = mentioned[telling[0]].get(field.id, [])
    if labels and not any(word.weighty and word.start < labels[0].start for word in words):
        value = after_label(telling[0], labels, message, mentioned)
        if value and (value[0].weighty or message.text[value[0].start].isupper()):
            words = words[words.index(value[0]) :]
    take(words)
    return message.text if len(words) == len(message.words) else message.quote(words)


def _tells(clause: Clause, own: Words, grammar: Grammar) -> bool:
    beyond = [word for word in clause.content if word.text not in own and not word.is_gibberish]
    if clause.cues & _DECLINING:
        return len(beyond) > 2
    if clause.cues & {Cue.HAVE_NOT, Cue.REFUSE} or any(word.taken for word in clause.words):
        return bool(beyond) and not clause.cues & {Cue.PERSON, Cue.CALL_PERSON}
    # "Troca" is an answer where the question was "Troca ou devolução?".
    offered = any(
        word.cue in (Cue.WRONG, Cue.CANCEL, Cue.RESTATES) and word.text in own for word in clause.words
    )
    # "Vou me mudar" tells something, where "quero mudar" and "está errado" ask for a correction.
    own_words = [
        word for word in clause.words if not word.cue and word.text not in grammar.echoes | grammar.speakers
    ]
    offered |= (
        clause.cues == {Cue.WRONG}
        and bool(own_words)
        and not clause.content
        and own_words[0].start < clause.words[-1].start
    )
    unmarked = not clause.cues and not clause.asked and any(word.text.isalnum() for word in clause.words)
    sensible = not clause.content or not all(word.is_gibberish for word in clause.content)
    return bool(beyond) or offered or (sensible and (unmarked or bool(clause.content)))


def _goes_along(clause: Clause) -> bool:
    return clause.cues <= _PLAIN_ANSWERS | {
        Cue.BUT,
        Cue.BECAUSE,
        Cue.WRONG,
        Cue.RESTATES,
        Cue.WANT,
    } and not any(word.taken for word in clause.words)


def _only_greets(words: list[Word], message: ParsedText) -> bool:
    """False of "Oi Telecom", which begins with a greeting's word and goes on with a capital."""
    rest = next((word for word in words if word.cue is not Cue.GREETING), words[-1])
    is_a_name = (
        message.text[rest.start].isupper() and message.quote([words[0], rest]).replace(" ", "").isalpha()
    )
    return words[0].cue is Cue.GREETING and not is_a_name
