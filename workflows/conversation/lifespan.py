"""When a run ends. One that is not in a worker's cache is replayed first, so runs are kept short."""

import asyncio
from contextlib import suppress

from temporalio import workflow

from workflows.conversation.alarm import Alarm
from workflows.conversation.mailbox import Mailbox
from workflows.conversation.outbox import Outbox

STEPS_PER_RUN = 15
EVENTS_PER_RUN = 200
BYTES_PER_RUN = 2_000_000
# Past this the outbox starts nothing more, or a steady stream of jobs would keep the run from ending.
MOST_EVENTS = 3 * EVENTS_PER_RUN
# A long queue is worked off in several workflow tasks, so that none overruns its time-out.
STEPS_PER_TASK = 40


class Lifespan:
    def __init__(self, mailbox: Mailbox, outbox: Outbox, alarm: Alarm) -> None:
        self._mailbox, self._outbox, self._alarm = mailbox, outbox, alarm
        self._steps, self._pause_at = 0, STEPS_PER_TASK

    @property
    def has_work(self) -> bool:
        return self._mailbox.has_mail or self._alarm.is_due

    @property
    def is_finished(self) -> bool:
        """Nothing is left for another run to do."""
        return not (self.has_work or self._alarm.deadline or len(self._outbox))

    def count_step(self) -> None:
        self._steps += 1

    def end_soon(self) -> None:
        self._steps = STEPS_PER_RUN + 1

    async def wait(self) -> None:
        await workflow.wait_condition(lambda: self.has_work or self._may_end() or self._must_hold_outbox())

    async def goes_on(self) -> bool:
        """A task that ends a run is thrown away if a signal arrives during it, and its local activities
        would run again. So the run ends in a task of its own, which the next arrival or a timer starts."""
        self._outbox.on_hold |= self._must_hold_outbox()
        if not self._may_end() and self._steps < self._pause_at:
            return True
        self._pause_at = self._steps + STEPS_PER_TASK
        arrivals = self._mailbox.arrivals
        with suppress(asyncio.TimeoutError):
            await workflow.wait_condition(
                lambda: self._mailbox.arrivals > arrivals, timeout=0.001, timeout_summary="End the task"
            )
        return not self._may_end()

    def _must_hold_outbox(self) -> bool:
        return not self._outbox.on_hold and workflow.info().get_current_history_length() > MOST_EVENTS

    def _may_end(self) -> bool:
        events, size = (
            workflow.info().get_current_history_length(),
            workflow.info().get_current_history_size(),
        )
        is_long = self._steps > STEPS_PER_RUN or events > EVENTS_PER_RUN or size > BYTES_PER_RUN
        return self.is_finished or (is_long and self._mailbox.can_be_carried and not self._outbox.is_busy)
