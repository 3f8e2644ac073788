"""Checks that all that a playbook's steps name exists, and is known by the time it is used."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from domain.playbook.actions import CancelReminderStep, HttpStep, QueryStep, RemindStep, SayStep
from domain.playbook.field import Field
from domain.playbook.step import Step
from domain.playbook.topic import Topic
from domain.playbook.validation import Place, unknown
from domain.steps.expressions import StepError, expression
from domain.steps.placeholders import Name, lone_name, lookalikes_in, names_in

if TYPE_CHECKING:
    from domain.playbook.model import Playbook

CONTACT_KEYS = ("phone", "name", "email", "channel")
GIVEN = ("contact", "today")

Problem = tuple[Place, str]


def placed_steps(playbook: "Playbook", topic: Topic) -> list[tuple[Place, Step]]:
    """A topic's steps in the order in which they run, each with where it is written."""
    at = ("topics", playbook.topics.index(topic))
    return [
        *(((*at, "questions", n), step) for n, step in enumerate(topic.questions)),
        *((("collect", n), step) for n, step in enumerate(playbook.collect)),
        *(((*at, "on_confirm", n), step) for n, step in enumerate(topic.on_confirm)),
    ]


def problems_in(playbook: "Playbook") -> list[Problem]:
    found = list(_team(playbook, playbook.team_for(None), ("handoff",)))
    for position, topic in enumerate(playbook.topics):
        found += _team(playbook, topic.team, ("topics", position))
        if playbook.has_steps:
            found += _TopicCheck(playbook, topic).problems()
    return list(dict.fromkeys(found))


def _team(playbook: "Playbook", team: str | None, place: Place) -> Iterator[Problem]:
    if playbook.teams:
        yield from _among(playbook.teams, "team", team, (*place, "team"))


def _among(known: Collection[str], what: str, name: str | None, place: Place) -> Iterator[Problem]:
    if name and name not in known:
        yield place, unknown(what, name, known)


class _TopicCheck:
    def __init__(self, playbook: "Playbook", topic: Topic) -> None:
        self.playbook = playbook
        self.steps = placed_steps(playbook, topic)
        self.own = {step.name: step for _, step in self.steps if step.name}
        self.known = {*GIVEN, *self._carried(topic, {topic.id})} - self.own.keys()

    def problems(self) -> Iterator[Problem]:
        has_ended = False
        for place, step in self.steps:
            is_shared = place[0] == "collect"
            if has_ended:
                if is_shared:
                    continue
                yield place, "this step is never reached: one before it always ends the topic"
                return
            yield from self._names(place, step, is_shared)
            yield from self._targets(place, step)
            try:
                always = not step.condition_names and (not step.when or expression(step.when).value({}))
            except StepError as error:
                yield (*place, "when"), str(error)
                continue
            if not always and not step.condition_names:
                yield (*place, "when"), "this step is never reached: its `when` is always false"
            has_ended = bool(always and step.end)
            self.known.add(step.name or "")

    def _carried(self, topic: Topic, seen: set[str]) -> Iterator[str]:
        """The names that reminders bring to `topic`."""
        for origin in (it for it in self.playbook.topics if it.id not in seen):
            steps = [step for _, step in placed_steps(self.playbook, origin)]
            if any(isinstance(step, RemindStep) and step.remind == topic.id for step in steps):
                seen.add(origin.id)
                yield from (step.name for step in steps if step.name)
                yield from self._carried(origin, seen)

    def _names(self, place: Place, step: Step, is_shared: bool) -> Iterator[Problem]:
        # Registration data may depend on what only some topics ask.
        elsewhere = {it.name for topic in self.playbook.topics for it in topic.questions if is_shared}
        for key, name in (*(("when", name) for name in step.condition_names), *step.inputs()):
            if name[0] not in elsewhere and (cause := self._fault(name, key)):
                yield (*place, key), cause
        for key, data in step.templates().items():
            for written, meant in lookalikes_in(data):
                if meant.partition(".")[0] in self.known:
                    cause = f"{written} is not a placeholder: write {{{meant}}}, with only dots after the id"
                    yield (*place, key), cause
        if step.retry and not (step.retry in self.known and isinstance(self.own.get(step.retry), Field)):
            asked = [name for name, it in self.own.items() if name in self.known and isinstance(it, Field)]
            yield (*place, "retry"), unknown("earlier question", step.retry, asked)

    def _fault(self, name: Name, key: str) -> str | None:
        root = name[0]
        if root in self.own and root not in self.known:
            return f"'{root}' is used before it is known: move this step after the one that gives it"
        if root not in self.known:
            cause = unknown("name", root, sorted(self.known - {""}))
            if key in ("when", "options_from"):
                return f"{cause} ({self._advice(root)})"
            return f"{cause} (to print the braces, double them)" if key in ("ask", "say") else cause
        if name[1:] and isinstance(self.own.get(root), Field):
            return f"'{root}' is an answer, so it has no '{name[1]}'"
        if name[1:] and root == "contact" and root not in self.own and name[1] not in CONTACT_KEYS:
            return unknown("key of contact", name[1], CONTACT_KEYS)
        return None

    def _advice(self, name: str) -> str:
        """Why an expression may hold a name that nothing has."""
        if name.lower() in ("null", "nil"):
            return "write none"
        if dashed := next((id for id in self.own if name in id.split("-")), None):
            return f"an expression reads '{dashed}' as a subtraction, so use _ in that id"
        return "put quotes around text"

    def _targets(self, place: Place, step: Step) -> Iterator[Problem]:
        playbook, topics = self.playbook, [topic.id for topic in self.playbook.topics]
        yield from _team(playbook, step.team, place)
        if step.end == "handoff" and not playbook.handoff:
            yield (*place, "end"), "`end: handoff` needs a handoff, and this playbook has `handoff: false`"
        if isinstance(step, HttpStep | SayStep):
            yield from _among(playbook.systems, "system", step.system, (*place, "system"))
        if isinstance(step, SayStep) and step.file and not (step.local_file or step.system):
            if not playbook.systems:
                yield (*place, "file"), "a file's address must be on one of `systems`, and there is none"
            elif step.file.startswith("/") and len(playbook.systems) > 1:
                yield (*place, "file"), "say which `system` this path is on"
        name = lone_name(step.file or "") if isinstance(step, SayStep) else None
        if name and (name[0] in GIVEN or isinstance(self.own.get(name[0]), Field)):
            yield (*place, "file"), "a customer must not choose an address: write a path, as /notas/{id}"
        if isinstance(step, QueryStep):
            yield from _among(playbook.databases, "database", step.database, (*place, "database"))
            if any(name[0] in self.known for name in names_in(step.sql)):
                yield (*place, "sql"), "`sql` takes no placeholder: write a parameter, :id, outside quotes"
        if isinstance(step, CancelReminderStep):
            yield from _among(topics, "topic", step.cancel_reminder, (*place, "cancel_reminder"))
        if isinstance(step, RemindStep):
            yield from _among(topics, "topic", step.remind, (*place, "remind"))
            yield from self._template(place, step)

    def _template(self, place: Place, step: RemindStep) -> Iterator[Problem]:
        templates = {template.name: template.params for template in self.playbook.templates}
        if step.params and not step.template:
            yield (*place, "params"), "`params` need a `template`"
        if templates:
            yield from _among(templates, "template", step.template, (*place, "template"))
        if step.template in templates and set(step.params) != set(wanted := templates[step.template]):
            yield (*place, "params"), f"the template's params are: {', '.join(wanted) or 'none'}"
