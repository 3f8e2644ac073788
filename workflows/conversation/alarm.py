"""One timer for a deadline that keeps moving."""

import asyncio
from datetime import datetime, timedelta

from temporalio import workflow

from domain.conversation.payloads import Deadline

SUMMARIES = {
    "idle": "Close if the customer stays silent",
    "renotify": "Remind the team of the handoff",
    "unanswered": "Remind the owner to answer",
    "human_idle": "Close if nobody writes",
    "code_expiry": "Announce that the code expired",
    "nudge": "Nudge a silent customer",
    "slow_call": "Say that a call is taking long",
}


class Alarm:
    """Putting the deadline off costs no history event: the timer fires as first set, and is set again."""

    def __init__(self) -> None:
        self.deadline: Deadline | None = None
        self._timer: asyncio.Task[None] | None = None
        self._fires_at: datetime | None = None

    @property
    def is_due(self) -> bool:
        return self.deadline is not None and self.deadline.at <= workflow.now()

    def set(self, deadline: Deadline | None) -> None:
        self.deadline = deadline
        if deadline and not self.is_due and (self._fires_at is None or deadline.at < self._fires_at):
            if self._timer:
                self._timer.cancel()
            self._fires_at, self._timer = deadline.at, asyncio.create_task(self._wait(deadline))

    def snooze(self) -> None:
        if self.deadline:
            self.set(self.deadline.model_copy(update={"at": workflow.now() + timedelta(minutes=5)}))

    async def _wait(self, deadline: Deadline) -> None:
        left = max(deadline.at - workflow.now(), timedelta(milliseconds=1))
        await workflow.sleep(left, summary=SUMMARIES[deadline.kind])
        self._fires_at = self._timer = None
        self.set(self.deadline)
