"""What a model may say about a message, and how little of it is taken on trust."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from domain.dialogue.form import Form
from domain.dialogue.meaning import Understanding
from domain.dialogue.progress import Progress
from domain.fields import FieldValue
from domain.fields.values import parse_value
from domain.languages import fold
from domain.playbook.model import Playbook
from domain.states import SessionState

LONGEST_QUESTION = 300
_EDGES = " .,;:!?\"'“”()*_"


class Given(BaseModel):
    field: str = Field(description="The field's id")
    quote: str = Field(description="The words that give the value, copied exactly from the last message")
    option: str | None = Field(default=None, description="For a field with options, the one that they mean")


class Proposal(BaseModel):
    """What the customer's last message means."""

    intent: Literal[
        "answer", "topic", "question", "yes", "no", "correction", "skip", "repeat",
        "person", "out_of_scope", "small_talk", "unclear",
    ]  # fmt: skip
    topic: str | None = Field(default=None, description="The topic's id, or the subject that is out of scope")
    values: list[Given] = Field(default=[], description="Answers given or corrected")
    question: str | None = Field(default=None, description="Their question, reworded to stand alone")


def vet(
    proposal: Proposal,
    playbook: Playbook,
    state: SessionState,
    progress: Progress,
    text: str,
    by_rules: Understanding,
    now: datetime,
) -> Understanding:
    """What stands of the proposal. If nothing does, the rules' understanding is kept."""
    intent, at_summary = proposal.intent, state is SessionState.CONFIRM
    topic = next((it for it in playbook.offered if it.id == proposal.topic and intent == "topic"), None)
    ahead = {"topic": topic.id} if topic and state is SessionState.TRIAGE else {}
    form = Form(playbook, progress.model_copy(update=ahead))
    read = {given.field: _value(given, form, text, now) for given in proposal.values}
    values = {field: value for field, value in read.items() if value is not None}
    heard = Understanding(
        values={field: value for field, value in values.items() if field not in by_rules.set_aside},
        # Where the rules saw words that tell against a value, the customer has the last word.
        doubts={field: value for field, value in values.items() if field in by_rules.set_aside},
        topic=topic.id if topic else None,
        question=(proposal.question or text)[:LONGEST_QUESTION] if intent == "question" else None,
        # Only the customer's own plain yes accepts a summary, so a model's has it shown again.
        yes=intent == "yes" and not at_summary,
        repeat=intent == "repeat" or (intent == "yes" and at_summary),
        no=intent == "no",
        correction=intent == "correction",
        skip=intent == "skip",
        wants_person=intent == "person",
        small_talk=intent == "small_talk",
        # It closes the session, so it takes a subject that the playbook lists and no doubt from the rules.
        out_of_scope=intent == "out_of_scope"
        and proposal.topic in playbook.out_of_scope
        and not by_rules.candidates,
    )
    if heard == Understanding():
        return by_rules
    heard.files, heard.unreadable = by_rules.files, by_rules.unreadable
    heard.candidates, heard.text = [] if topic else by_rules.candidates, by_rules.text
    heard.doubts = heard.doubts or ({} if heard.values else by_rules.doubts)
    return heard


def _value(given: Given, form: Form, text: str, now: datetime) -> FieldValue | None:
    """The model only points at the customer's words; the rules read them, as if they had been typed alone."""
    field, quote = form.field(given.field), _plain(given.quote)
    if not (field and quote and (quoted := _find(quote, text))):
        return None
    value = parse_value(field, quoted, form.playbook, now)
    is_pick = field.type in ("choice", "boolean") and field.id == form.progress.asking
    if value is None and is_pick and given.option:
        return parse_value(field, given.option, form.playbook, now)
    return value


def _find(quote: str, text: str) -> str | None:
    """The quote as the customer spelt it. It must be whole words: "4" is not in "40" or in "4.000"."""
    words, wanted = text.split(), quote.split()
    for start in range(len(words)):
        run = " ".join(words[start : start + len(wanted)])
        if _plain(run) == quote:
            return run.strip(_EDGES)
    return None


def _plain(text: str) -> str:
    return " ".join(fold(text).split()).strip(_EDGES)
