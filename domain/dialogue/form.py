"""A session's form: the questions on the branch that it takes, as the playbook has them today."""

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from domain.dialogue.progress import Progress
from domain.fields import FieldValue
from domain.fields.stored import display, fits
from domain.playbook.field import Field
from domain.playbook.model import Playbook
from domain.steps.course import Course, Status, is_settled

T = TypeVar("T")


class Form:
    """A view over `progress`, so it follows a change of topic."""

    def __init__(self, playbook: Playbook, progress: Progress) -> None:
        self.playbook = playbook
        self.progress = progress
        self._course: tuple[object, Course] | None = None

    @property
    def course(self) -> Course:
        it = self.progress
        state = (it.topic, it.asking, [*it.fields.items()], [*it.skipped], it.attached, it.results, it.trail)
        if self._course is None or self._course[0] != state:
            self._course = state, Course(self.playbook, it)
        return self._course[1]

    @property
    def fields(self) -> list[Field]:
        """Left out are those whose branch or options are not yet known."""
        return self.course.fields

    @property
    def questions(self) -> list[Field]:
        """The topic's own."""
        shared = {field.id for field in self.playbook.collect}
        return [field for field in self.fields if field.id not in shared]

    def field(self, field_id: str | None) -> Field | None:
        return next((field for field in self.fields if field.id == field_id), None)

    def is_settled(self, field: Field) -> bool:
        return is_settled(self.progress, field)

    def first_open(self, fields: list[Field]) -> Field | None:
        return next((field for field in fields if not self.is_settled(field)), None)

    def previous(self) -> Field | None:
        """The last settled field before the pending one."""
        ids = [field.id for field in self.fields]
        end = ids.index(self.progress.asking) if self.progress.asking in ids else len(ids)
        return next((field for field in reversed(self.fields[:end]) if self.is_settled(field)), None)

    def answer(self, field: Field, value: FieldValue) -> None:
        self.progress.fields[field.id] = value
        others = [attached for attached in self.progress.attached if attached != field.id]
        self.progress.attached = [*others, field.id] if field.type == "file" else others
        if self.playbook.has_steps:
            trail, label = self.progress.trail, field.options_from and display(field, value, self.playbook)
            shown = {field.id: label} if label else {}
            self.note(passed=_without(trail.passed, [field.id]), labels=trail.labels | shown)
            self.forget_dependants()

    def forget(self, field: Field) -> None:
        self.progress.known.pop(field.id, None)
        self.undo([field.id])

    def undo(self, keys: Collection[str]) -> None:
        """Forget what these steps gave, and all that depended on it."""
        self._erase(keys)
        self.forget_dependants()

    def forget_dependants(self) -> None:
        """Forget what was for values that have changed, and what is on a branch no longer taken."""
        if not self.playbook.has_steps:
            return
        course, calling = self.course, self.progress.calling
        self._erase([stop.key for stop in course.stops if stop.is_stale or stop.status is Status.OFF])
        if calling and not calling.writes and not course.holds(calling.basis):
            self.progress.calling = None

    def note(self, **changes: Any) -> None:
        """Change the trail, which the stored session still shares."""
        self.progress.trail = self.progress.trail.model_copy(update=changes)

    def _erase(self, keys: Collection[str]) -> None:
        progress, trail = self.progress, self.progress.trail
        for key in keys:
            progress.fields.pop(key, None)
        progress.skipped = [key for key in progress.skipped if key not in keys]
        progress.results = _without(progress.results, keys)
        self.note(passed=_without(trail.passed, keys), labels=_without(trail.labels, keys))

    def fill_from_known(self) -> bool:
        """Take a returning customer's registration data, for them to confirm at the summary."""
        known, collect = self.progress.known, self.playbook.collect
        usable = [f for f in collect if f.id in known and f.type != "file" and fits(f, known[f.id])]
        taken = [field for field in usable if not self.is_settled(field)]
        for field in taken:
            self.answer(field, known[field.id])
        shared = [field for field in self.fields if field not in self.questions]
        if taken and not self.first_open([field for field in shared if field.required]):
            # They went through this form before, so what is missing was passed over then.
            self.progress.skipped += [field.id for field in shared if not self.is_settled(field)]
        return bool(taken)

    def summary(self) -> str:
        say, answers = self.playbook.say, self.progress.fields
        topic = self.playbook.topic(self.progress.topic)
        rows = [(say("summary_topic"), topic.title)] if topic else []
        for field in self.fields:
            given = field.id in answers
            shown = display(field, answers[field.id], self.playbook) if given else say("summary_skipped")
            rows.append((field.label, shown))
        return "\n".join([say("summary"), *(f"• {label}: {shown}" for label, shown in rows)])


def _without(entries: Mapping[str, T], keys: Collection[str]) -> dict[str, T]:
    return {key: value for key, value in entries.items() if key not in keys}
