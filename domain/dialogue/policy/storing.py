"""Storing the values that a message gave, saying back those not asked for, and confirming doubtful ones."""

from domain.actions import Action
from domain.dialogue.policy.reaction import Reaction
from domain.dialogue.progress import Decision, Offer
from domain.fields import FieldValue
from domain.fields.labels import NUMERIC, words_of
from domain.fields.stored import display
from domain.fields.types import type_of
from domain.languages import LEXICONS
from domain.playbook.field import Field
from domain.states import SessionState as S


def store(turn: Reaction) -> None:
    heard, form, answers = turn.heard, turn.form, turn.progress.fields
    confirmed = turn.before.proposed if turn.agrees_to(Offer.VALUE) else {}
    values, files = confirmed | heard.values, list(heard.files)
    slots = sum(field.type == "file" for field in form.fields)
    _withdraw(turn, values)
    said_back = []
    for id in [field.id for field in form.fields]:
        # An earlier answer may have changed the branch, or the options.
        if not (field := form.field(id)):
            continue
        is_asked = turn.pending is not None and id == turn.pending.id
        value = values.get(id) if field.type != "file" else None
        if field.type == "file" and files and _takes_the_file(turn, field, slots):
            value = files.pop(0)
        if value is None:
            if id in values or id in heard.invalid:
                _refuse(turn, field, turn.playbook.say(f"invalid_{field.type}"))
        elif refusal := refusal_of(turn, field, value):
            _refuse(turn, field, refusal)
        elif answers.get(id) != value or is_asked:
            is_change = answers.get(id, value) != value or turn.state is S.CONFIRM
            if is_change or not is_asked or id in heard.worked_out:
                said_back.append(shown(turn, field, value))
            form.answer(field, value)
            turn.moved, turn.changed = True, turn.changed or is_change
    if turn.changed:
        reopen(turn)
    if said_back:
        turn.remark("corrected" if turn.changed else "noted", values="; ".join(said_back))


def _takes_the_file(turn: Reaction, field: Field, slots: int) -> bool:
    is_asked = turn.pending is not None and field.id == turn.pending.id
    return is_asked or (slots == 1 and field.id not in turn.progress.fields)


def _withdraw(turn: Reaction, values: dict[str, FieldValue]) -> None:
    gone = [it for it in turn.form.fields if it.id in turn.heard.withdrawn and it.id not in values]
    for field in gone:
        turn.form.forget(field)
    if gone:
        turn.moved, turn.pending, turn.progress.asking = True, None, None
        reopen(turn)
        turn.remark("withdrawn")


def _refuse(turn: Reaction, field: Field, refusal: str) -> None:
    """Of several refusals, the pending question's is the one to tell."""
    if turn.refused is None or (turn.pending and field.id == turn.pending.id):
        turn.refused, turn.refusal = field, refusal


def refusal_of(turn: Reaction, field: Field, value: FieldValue) -> str | None:
    return type_of(field).refusal(value, turn.playbook, turn.now.astimezone(turn.playbook.zone).date())


def reopen(turn: Reaction) -> None:
    if turn.state in (S.DATA_COLLECT, S.CONFIRM) and Action.CORRECT not in turn.actions:
        turn.act(Action.CORRECT)


def confirm_doubt(turn: Reaction) -> Decision | None:
    """Ask whether a value was meant, unless the message turned out to be a question with an answer."""
    for id, value in turn.heard.doubts.items() if not turn.lead else ():
        if not (field := turn.form.field(id)):
            continue
        if refusal := refusal_of(turn, field, value):
            if turn.pending and id == turn.pending.id:
                _refuse(turn, field, refusal)
            continue
        turn.is_no_failure()
        turn.progress.proposed = {id: value}
        if turn.pending and turn.form.is_settled(turn.pending):
            turn.progress.asking = None
        return turn.ask_yes_or_no(
            turn.playbook.say("is_it_value", values=shown(turn, field, value)), Offer.VALUE
        )
    return None


def shown(turn: Reaction, field: Field, value: FieldValue) -> str:
    """Such as "25 pontos de rede" or "Urgente (Prazo)"."""
    text, label = display(field, value, turn.playbook), field.label
    counting = words_of(field, LEXICONS[turn.playbook.language]).counting
    if field.type in NUMERIC and counting.is_label_counted and value != 1:
        return f"{text} {label[0].lower()}{label[1:]}" if label[1:2].islower() else f"{text} {label}"
    return turn.playbook.say("labelled_value", value=text, label=label)
