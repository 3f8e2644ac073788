"""Where each of a session's steps stands.

It is worked out afresh from the playbook, the answers and the results. No position is stored, so neither a
changed answer nor an edited playbook can leave one pointing at the wrong step.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from hashlib import blake2b
from typing import Literal

from pydantic import JsonValue

from domain.dialogue.progress import Progress
from domain.fields.stored import fits
from domain.playbook.actions import CallingStep, PythonStep
from domain.playbook.field import Field
from domain.playbook.model import Playbook
from domain.playbook.step import Step
from domain.steps.expressions import StepError, expression
from domain.steps.options import live_options
from domain.steps.placeholders import Name
from domain.steps.trail import Basis
from domain.steps.values import Values

Part = Literal["questions", "collect", "on_confirm"]
_NAME_KEYS = ("nome", "name")


class Status(Enum):
    DONE = auto()
    DUE = auto()
    # Its `when` does not hold.
    OFF = auto()
    # It takes a value that is still to come.
    WAITING = auto()


@dataclass
class Stop:
    """One step. If it asks, `step` has its live options and its wording filled in."""

    # Its id. A step with none is named after its place behind the last that has one.
    key: str
    part: Part
    step: Step
    status: Status = Status.WAITING
    basis: Basis = field(default_factory=dict)
    # What it gave was for values that have changed since.
    is_stale: bool = False
    # It is a question that a message may answer.
    is_in_form: bool = False
    fault: str | None = None


def is_settled(progress: Progress, question: Field) -> bool:
    """An answer that an edit of the playbook made unfit no longer counts, and is asked for again."""
    if question.id in progress.fields:
        same_kind = (question.type == "file") == (question.id in progress.attached)
        return same_kind and fits(question, progress.fields[question.id])
    return question.id in progress.skipped and not question.required


def stops_of(playbook: Playbook, topic_id: str | None) -> Iterator[Stop]:
    topic = playbook.topic(topic_id)
    parts: dict[Part, Iterable[Step]] = {
        "questions": topic.questions if topic else (),
        "collect": playbook.collect,
        "on_confirm": topic.on_confirm if topic else (),
    }
    for part, steps in parts.items():
        last, count = str(part), 0
        for step in steps:
            last, count = (step.name, 0) if step.name else (last, count + 1)
            yield Stop(step.name or f"{last}+{count}", part, step)


class Course:
    def __init__(self, playbook: Playbook, progress: Progress) -> None:
        self._playbook = playbook
        self._progress = progress
        self.stops = list(stops_of(playbook, progress.topic))
        own = {stop.key for stop in self.stops}
        # Values that no step here gives were brought by a reminder.
        held: dict[str, JsonValue] = {**progress.trail.given, **progress.results, **progress.fields}
        self.values = Values(playbook, progress, {name: it for name, it in held.items() if name not in own})
        # For each id so far, a mark of its value; None while that is still to come.
        self._marks: dict[str, str | None] = {}
        self._is_reached = True
        for stop in self.stops:
            try:
                self._assess(stop)
            except StepError as error:
                stop.status, stop.fault = Status.DUE, str(error)
            self._note(stop)
        self.fields = [stop.step for stop in self.stops if stop.is_in_form and isinstance(stop.step, Field)]

    def stop(self, key: str | None) -> Stop | None:
        return next((stop for stop in self.stops if stop.key == key), None)

    def holds(self, basis: Basis) -> bool:
        """An id that an edit of the playbook took away has not changed."""
        return all(self._marks.get(name, mark) == mark for name, mark in basis.items())

    def _assess(self, stop: Stop) -> None:
        step, progress = stop.step, self._progress
        passed = progress.trail.passed.get(stop.key)
        stop.is_stale = passed is not None and not self.holds(passed)
        if self._lacks(step.condition_names):
            return
        if step.when and not expression(step.when).value(self.values.known):
            stop.status = Status.OFF
            return
        if isinstance(step, Field):
            step = stop.step = self._resolve(stop, step)
        used = self._used_by(step)
        if self._lacks(used):
            return
        stop.basis = {name[0]: mark for name in used if (mark := self._marks.get(name[0]))}
        if isinstance(step, Field):
            is_done = stop.is_in_form and is_settled(progress, step)
        else:
            is_done = stop.key in progress.results if isinstance(step, CallingStep) else passed is not None
        stop.status = Status.DONE if is_done and not stop.is_stale else Status.DUE
        if isinstance(step, Field) and step.options_from and not step.options and self._is_reached:
            if step.required:
                raise StepError(f"`options_from: {step.options_from}` gave no options")
            stop.status = Status.OFF

    def _resolve(self, stop: Stop, question: Field) -> Field:
        """Results show only in a question that has been put, since the form is also what a model sees."""
        progress = self._progress
        is_put = self._is_reached or question.id in progress.fields or question.id == progress.asking
        if source := question.options_from:
            if self._lacks(expression(source).names) or not (is_put or question.id in progress.skipped):
                return question
            question = question.offering(live_options(source, self.values))
        stop.is_in_form = not source or bool(question.options)
        if "{" not in question.ask:
            return question
        values = self.values if is_put else Values(self._playbook, progress, {})
        return question.model_copy(update={"ask": values.text(question.ask)})

    def _used_by(self, step: Step) -> list[Name]:
        """The values whose change undoes the step."""
        if isinstance(step, PythonStep):
            return [(name,) for name in self._marks]
        if not isinstance(step, Field):
            names = [name for _, name in step.inputs()]
            return names if isinstance(step, CallingStep) else [*names, *step.condition_names]
        if not self._playbook.has_steps:
            return []
        written = next(it for it in self._playbook.fields_of(self._progress.topic) if it.id == step.id)
        # "Qual dia, {nome}?" only addresses the customer, but "É {nome}?" asks about the name.
        return [
            name
            for key, name in written.inputs()
            if key != "ask" or step.type == "boolean" or name[-1] not in _NAME_KEYS
        ]

    def _lacks(self, names: Iterable[Name]) -> bool:
        return any(self._marks.get(name[0], "") is None for name in names)

    def _note(self, stop: Stop) -> None:
        progress, name = self._progress, stop.step.name
        if stop.status not in (Status.DONE, Status.OFF):
            # A step that only speaks or ends holds up no later question.
            self._is_reached = self._is_reached and name is None
        if name is None:
            return
        if stop.status is not Status.DONE:
            self._marks[name] = "-" if stop.status is Status.OFF else None
        elif isinstance(stop.step, CallingStep):
            self.values.known[name] = progress.results[name]
            self._marks[name] = f"#{progress.trail.numbers.get(name, 0)}"
        elif name in progress.fields:
            self.values.known[name] = progress.fields[name]
            self._marks[name] = blake2b(ascii(progress.fields[name]).encode(), digest_size=6).hexdigest()
        else:
            self._marks[name] = "-"
