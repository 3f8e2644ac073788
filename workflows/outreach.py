"""Sending one line's scheduled messages, one at a time. They wait in the store, behind a single timer."""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta

from temporalio import workflow
from temporalio.exceptions import ActivityError

from activities.outreach import OutreachActivities
from domain.outreach.message import Dispatched
from workflows.running import UNTIL_IT_WORKS

EVENTS_PER_RUN = 200
AFTER_A_BUG = 60


@workflow.defn(name="OutreachDispatch")
class OutreachDispatch:
    def __init__(self) -> None:
        self._next_at: datetime | None = None

    @workflow.run
    async def run(self, line: str) -> None:
        while not self._is_long():
            self._next_at = None
            dispatched = await self._dispatch(line)
            if dispatched.pause:
                await workflow.sleep(dispatched.pause, summary="Keep the number's pace")
            if dispatched.next_at:
                self.wake(dispatched.next_at)
            if self._next_at is None:
                return
            await self._wait(self._next_at)
        workflow.continue_as_new(line)

    @workflow.signal
    def wake(self, at: datetime) -> None:
        """The queue holds a message that is due at this time."""
        self._next_at = min(at, self._next_at or at)

    async def _dispatch(self, line: str) -> Dispatched:
        try:
            return await workflow.execute_activity_method(
                OutreachActivities.dispatch_outreach,
                line,
                start_to_close_timeout=timedelta(minutes=5),
                heartbeat_timeout=timedelta(seconds=10),
                retry_policy=UNTIL_IT_WORKS,
                summary="Send the messages that are due",
            )
        except ActivityError:
            # The queue waits for a worker in which the bug is mended.
            return Dispatched(pause=AFTER_A_BUG, next_at=workflow.now())

    async def _wait(self, until: datetime) -> None:
        """An earlier message ends the wait, and the look that follows sets the timer for it."""
        if until > workflow.now():
            with suppress(asyncio.TimeoutError):
                await workflow.wait_condition(
                    lambda: self._next_at != until or self._is_long(),
                    timeout=max(until - workflow.now(), timedelta(milliseconds=1)),
                    timeout_summary="Wait for the next scheduled message",
                )

    def _is_long(self) -> bool:
        return workflow.info().get_current_history_length() >= EVENTS_PER_RUN
