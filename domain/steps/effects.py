"""What a step that is due asks of the outside: a call, or a reminder."""

from datetime import UTC, datetime, timedelta

from domain.dialogue.progress import Progress
from domain.playbook.actions import CancelReminderStep, HttpStep, PythonStep, QueryStep, RemindStep, SayStep
from domain.playbook.model import Playbook
from domain.steps.calls import Call
from domain.steps.course import Course, Stop
from domain.steps.expressions import StepError
from domain.steps.placeholders import lone_name
from domain.steps.reminders import Carried, Reminder
from domain.steps.values import Values


def call_for(playbook: Playbook, course: Course, stop: Stop, number: int) -> Call:
    step, values, key = stop.step, course.values, stop.key
    if isinstance(step, HttpStep):
        return Call(
            step=key,
            number=number,
            kind="http",
            target=step.system,
            method=step.method.upper(),
            text=values.address(step.path),
            headers={name: values.header(template) for name, template in step.headers.items()},
            data=values.data(step.body),
        )
    if isinstance(step, PythonStep):
        rules = step.model_dump(include={"timeout", "idempotent"})
        return Call(step=key, number=number, kind="python", target=step.python, data=values.known, **rules)
    if isinstance(step, QueryStep):
        data = values.data(step.parameters)
        return Call(step=key, number=number, kind="query", target=step.database, text=step.sql, data=data)
    assert isinstance(step, SayStep)
    system, place = _file_of(playbook, course, step)
    return Call(step=key, number=number, kind="file", target=system, text=place)


def _file_of(playbook: Playbook, course: Course, step: SayStep) -> tuple[str, str]:
    """The system that a file is on, and its path or address. A whole address names its own system."""
    if step.local_file or not step.file:
        return "", step.local_file or ""
    system = step.system or next(iter(playbook.systems))
    if not (name := lone_name(step.file)):
        return system, course.values.address(step.file)
    place, source = course.values.get(name), course.stop(name[0])
    if not isinstance(place, str) or not place.startswith(("/", "http://", "https://")):
        raise StepError(f"its file, {step.file}, is neither a path nor an address")
    if source and isinstance(source.step, HttpStep):
        system = step.system or source.step.system
    return system, place


def reminder_for(
    playbook: Playbook, progress: Progress, values: Values, step: RemindStep | CancelReminderStep
) -> Reminder:
    key = step.key and values.plain(step.key)
    if key == "":
        raise StepError(f"its key, {step.key}, has no value")
    if isinstance(step, CancelReminderStep):
        return Reminder(topic=step.cancel_reminder, key=key, cancel=True)
    written = values.plain(step.at).strip()
    try:
        at = datetime.fromisoformat(written)
        at = at.replace(tzinfo=at.tzinfo or playbook.zone).astimezone(UTC)
        send_at = at - timedelta(seconds=step.before)
    except (ValueError, OverflowError):
        raise StepError(f"`at: {step.at}` gave no date and time, such as 2030-01-31 14:00") from None
    # A file is erased with the session that it came in.
    fields = {id: value for id, value in progress.fields.items() if id not in progress.attached}
    return Reminder(
        topic=step.remind,
        key=key or written,
        send_at=send_at,
        expires_at=at if step.before > 0 else None,
        text=step.text and values.text(step.text),
        template=step.template,
        params={name: values.text(template) for name, template in step.params.items()},
        carried=Carried(fields=fields, results=progress.results, labels=progress.trail.labels),
    )
