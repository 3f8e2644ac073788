"""One turn's walk along the steps, up to a question, a call, the summary or the end."""

from itertools import dropwhile

from domain.actions import Action
from domain.dialogue.policy.reply import ReplyBuilder
from domain.dialogue.progress import Decision
from domain.messages import Media
from domain.playbook.actions import CallingStep, CancelReminderStep, RemindStep, SayStep
from domain.playbook.field import Field
from domain.states import CloseReason, HandoffReason
from domain.states import SessionState as S
from domain.steps.calls import Call
from domain.steps.course import Part, Status, Stop
from domain.steps.effects import call_for, reminder_for
from domain.steps.expressions import StepError
from domain.steps.reminders import Reminder
from domain.steps.trail import Calling, Retries

MOST_RETRIES = 3


class Walker:
    def __init__(self, turn: ReplyBuilder, fetched: dict[str, Media] | None = None) -> None:
        """`fetched` is the file that a step was waiting for, by the step's key."""
        self.turn = turn
        self.form = turn.form
        self._fetched = fetched or {}
        self._said: list[str] = []
        self._files: list[Media] = []
        self._reminders: list[Reminder] = []

    def go(self) -> Decision:
        return self._with_what_was_said(self._walk())

    def give_up(self, reason: HandoffReason) -> Decision:
        return (
            self.turn.hand_off(reason) if self.turn.playbook.handoff else self.turn.close(CloseReason.FAILED)
        )

    def wait(self) -> Decision:
        """Say that the call is still out."""
        self.turn.remark("still_working")
        return self._stay()

    def call(self, stop: Stop, fault: str | None = None) -> Decision:
        progress = self.turn.progress
        if progress.calling and progress.calling.step == stop.key:
            return self.wait()
        number = progress.trail.calls + 1
        try:
            if fault:
                raise StepError(fault)
            call = call_for(self.turn.playbook, self.form.course, stop, number)
        except StepError as error:
            call = Call(step=stop.key, number=number, kind="fault", text=str(error))
        self.form.note(calls=number)
        progress.calling = Calling(step=stop.key, number=number, writes=call.writes, basis=stop.basis)
        return self._stay().model_copy(update={"call": call})

    def _walk(self) -> Decision:
        turn, form = self.turn, self.form
        if not all(map(form.course.stop, turn.progress.trail.wrote)):
            # An edit renamed or removed a step that has written, so going on might write again.
            return self.give_up(HandoffReason.ERROR)
        self._note_answers()
        if decision := self._run("questions"):
            return decision
        if turn.state is S.QUALIFYING:
            turn.act(Action.ADVANCE)
            if form.fill_from_known():
                turn.remark("known_data")
                self._note_answers()
        if decision := self._run("collect"):
            return decision
        if not turn.progress.trail.confirmed:
            return self._summary()
        if decision := self._run("on_confirm"):
            return decision
        if turn.playbook.handoff:
            return turn.hand_off(HandoffReason.CONFIRMED)
        return self._close()

    def _note_answers(self) -> None:
        """Record what each answer was given for, so that it is forgotten when that changes."""
        self.form.forget_dependants()
        answered = [it for it in self.form.course.stops if it.status is Status.DONE and it.is_in_form]
        if bases := {stop.key: stop.basis for stop in answered if stop.basis}:
            self.form.note(passed=bases | self.turn.progress.trail.passed)

    def _run(self, part: Part) -> Decision | None:
        for stop in self.form.course.stops:
            if stop.part != part or stop.status is Status.OFF:
                continue
            if stop.status is not Status.DONE and (decision := self._take(stop)):
                return decision
            if stop.step.retry:
                return self._retry(stop, stop.step.retry)
            if stop.step.end:
                return self._end(stop)
        return None

    def _take(self, stop: Stop) -> Decision | None:
        """Do a step's own work. It gives a decision if the walk must wait for someone."""
        step, progress, values = stop.step, self.turn.progress, self.form.course.values
        if isinstance(step, Field) and not stop.fault:
            return self._ask(stop, step)
        needs_file = isinstance(step, SayStep) and step.file and stop.key not in self._fetched
        if stop.fault or needs_file or isinstance(step, CallingStep):
            self._reopen(stop)
            return self.call(stop, stop.fault)
        if isinstance(step, SayStep):
            self._say(values.text(step.say).strip())
            self._files += [self._fetched.pop(stop.key)] if step.file else []
        elif isinstance(step, RemindStep | CancelReminderStep):
            try:
                self._reminders.append(reminder_for(self.turn.playbook, progress, values, step))
            except StepError as error:
                return self.call(stop, str(error))
        taken = list(dict.fromkeys([*progress.trail.taken, stop.key]))
        self.form.note(passed=progress.trail.passed | {stop.key: stop.basis}, taken=taken)
        return None

    def _say(self, text: str) -> None:
        """What the turn had to say so far comes first."""
        turn = self.turn
        self._said += [turn.lead, " ".join(turn.remarks), text]
        turn.lead, turn.remarks = "", []

    def _ask(self, stop: Stop, question: Field) -> Decision:
        turn, form = self.turn, self.form
        pending = form.field(turn.progress.asking)
        if pending and not form.is_settled(pending) and turn.state is not S.CONFIRM:
            question = pending
        if question.options_from and question.id in turn.progress.fields:
            form.undo([question.id])  # It was given before the options were known, and is none of them.
        self._reopen(stop)
        self._end_runs_of_retries(list(dropwhile(lambda it: it.key != stop.key, form.course.stops)))
        return turn.ask_field(question)

    def _end_runs_of_retries(self, ahead: list[Stop]) -> None:
        """Retries are no longer in a row once a question beyond their step is asked."""
        if retries := self.turn.progress.trail.retries:
            keys = [stop.key for stop in ahead]
            self.form.note(retries={id: run for id, run in retries.items() if run.step in keys})

    def _reopen(self, stop: Stop) -> None:
        """What the summary showed no longer stands."""
        if stop.part != "on_confirm" and self.turn.state is S.CONFIRM:
            self.turn.act(Action.CORRECT)
            self.form.note(confirmed=False)

    def _retry(self, stop: Stop, field_id: str) -> Decision:
        turn, trail = self.turn, self.turn.progress.trail
        count = trail.retries[field_id].count + 1 if field_id in trail.retries else 1
        self.form.note(retries=trail.retries | {field_id: Retries(count=count, step=stop.key)})
        if count >= MOST_RETRIES or not self.form.field(field_id):
            return self.give_up(HandoffReason.RETRIES)
        # What made the condition true goes too, or the new answer would meet the same refusal.
        keys = [it.key for it in self.form.course.stops]
        between = keys[keys.index(field_id) :]
        causes = [name[0] for name in stop.step.condition_names if name[0] in between]
        turn.progress.known.pop(field_id, None)
        turn.progress.asking = None
        self.form.undo([field_id, stop.key, *causes])
        return self._walk()

    def _summary(self) -> Decision:
        turn = self.turn
        if turn.state is S.DATA_COLLECT:
            turn.act(Action.ADVANCE)
        turn.progress.asking = None
        self._end_runs_of_retries([it for it in self.form.course.stops if it.part == "on_confirm"])
        return turn.ask_yes_or_no(f"{self.form.summary()}\n\n{turn.playbook.say('confirm')}")

    def _end(self, stop: Stop) -> Decision:
        turn, step = self.turn, stop.step
        if step.end == "close":
            self.form.note(resolved=True)
            return self._close()
        reason = HandoffReason.CONFIRMED if stop.part == "on_confirm" else HandoffReason.STEP
        decision = turn.hand_off(reason, step.team)
        if not (isinstance(step, SayStep) and self._said):
            return decision
        # The step's own words take the place of Prosa's.
        return decision.model_copy(update={"reply": turn.playbook.opening_notice(turn.now, decision.team)})

    def _close(self) -> Decision:
        decision = self.turn.close(CloseReason.COMPLETED)
        return decision.model_copy(update={"reply": None}) if self._said else decision

    def _stay(self) -> Decision:
        self.turn.progress.asking = None
        if not self.turn.actions:
            self.turn.act(Action.STAY)
        return self.turn.ask("", [])

    def _with_what_was_said(self, decision: Decision) -> Decision:
        if not (self._said or self._reminders):
            return decision
        reply = "\n\n".join(filter(None, [*self._said, decision.reply]))
        return decision.model_copy(
            update={"reply": reply, "files": self._files, "reminders": self._reminders}
        )
