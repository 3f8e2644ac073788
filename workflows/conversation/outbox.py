"""Running the outbox beside the loop, so that side work never delays a turn."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.exceptions import ActivityError, ApplicationError

from activities.conversation import ConversationActivities
from domain.conversation.jobs import Job, lane_of
from domain.conversation.payloads import Attempt, FinishedCall
from domain.session import ConversationId
from workflows.conversation.mailbox import Mailbox
from workflows.running import FIRST_TRY, ONCE, Result

ATTEMPT = timedelta(minutes=2)
HEARTBEAT = timedelta(seconds=10)
LONGEST_BACK_OFF = 300
SEND_PATIENCE = 0.8

SUMMARIES = {
    "send": "Send a WhatsApp message",
    "copy_media": "Copy an attachment",
    "amend": "Amend the transcript",
    "notify": "Mail the team",
    "pairing_mail": "Mail the user about pairing",
    "publish": "Publish events",
    "remind": "Schedule reminders",
}


class Outbox:
    """Each attempt is an activity of its own, so a run can end between two and never cuts one short."""

    def __init__(self, conversation: ConversationId, mailbox: Mailbox) -> None:
        self._conversation, self._mailbox = conversation, mailbox
        self._lanes: dict[str, deque[Job]] = {}
        self._runners: dict[str, asyncio.Task[None]] = {}
        self._resting: set[str] = set()
        # Set to let the run end: no new attempt starts.
        self.on_hold = False

    def __len__(self) -> int:
        return sum(map(len, self._lanes.values()))

    @property
    def is_busy(self) -> bool:
        return len(self._lanes) > len(self._resting)

    def add(self, jobs: list[Job]) -> None:
        for job in jobs:
            name = lane_of(job)
            if name not in self._lanes:
                self._lanes[name] = deque()
                self._runners[name] = asyncio.create_task(self._run(name))
            if all(job.id != known.id for known in self._lanes[name]):
                self._lanes[name].append(job)

    def hurry_sends(self) -> None:
        """After a takeover, so that a bot message in back-off is cancelled now and holds up no operator's."""
        self._resting.discard("send")

    async def _run(self, name: str) -> None:
        lane = self._lanes[name]
        while lane:
            if self.on_hold:
                await self._rest(name, None)
            elif (delay := await self._attempt(lane[0])) is None:
                lane.popleft()
            else:
                lane[0].attempts += 1
                await self._rest(name, max(delay, 0.01))
        del self._lanes[name], self._runners[name]

    async def _attempt(self, job: Job) -> float | None:
        """Seconds until the next attempt, or None if the job needs no other."""
        attempt = Attempt(conversation=self._conversation, job=job)
        try:
            if job.kind == "send" and not job.attempts and workflow.patched("local-send"):
                return await _send_at_once(attempt)
            if job.kind != "call":
                return await _execute(ConversationActivities.attempt_job, attempt)
            progress = await _execute(ConversationActivities.call_system, attempt)
        except (ActivityError, ApplicationError):
            return min(2.0 ** min(job.attempts, 10), LONGEST_BACK_OFF)
        if progress.result:
            self._mailbox.receive_result(FinishedCall(job=job, result=progress.result))
        return progress.retry_in

    async def _rest(self, name: str, seconds: float | None) -> None:
        self._resting.add(name)
        with suppress(asyncio.TimeoutError):
            await workflow.wait_condition(
                lambda: name not in self._resting,
                timeout=seconds,
                timeout_summary=f"Try again: {_summary(self._lanes[name][0])}",
            )
        self._resting.discard(name)


async def _send_at_once(attempt: Attempt) -> float | None:
    """A local activity costs a fraction of a regular one, but the workflow sees no signal meanwhile. So it
    waits only briefly for the provider, whose answer is recorded whenever it comes."""
    attempt.patience = SEND_PATIENCE
    return await workflow.execute_local_activity_method(
        ConversationActivities.attempt_job,
        attempt,
        start_to_close_timeout=FIRST_TRY,
        retry_policy=ONCE,
        summary=_summary(attempt.job),
    )


async def _execute(activity: Callable[[Any, Attempt], Awaitable[Result]], attempt: Attempt) -> Result:
    return await workflow.execute_activity_method(
        activity,
        attempt,
        start_to_close_timeout=ATTEMPT,
        heartbeat_timeout=HEARTBEAT,
        retry_policy=ONCE,
        summary=_summary(attempt.job),
    )


def _summary(job: Job) -> str:
    return f"Call {job.call.summary}" if job.kind == "call" else SUMMARIES[job.kind]
