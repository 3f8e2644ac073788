"""The erasure of one person. Its id, input and history hold only random ids."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from temporalio import workflow
from temporalio.exceptions import ActivityError

from activities.privacy import PrivacyActivities as Activities
from domain.privacy.erasure import ErasurePlan, ErasureRequest
from workflows.running import UNTIL_IT_WORKS, Argument, Result

# The request that starts this ends access itself, and then says to proceed, unless it crashed.
CALLER_WAIT = timedelta(seconds=5)
# Longer than a message that was being taken in, or being sent, at the moment of the tombstone.
STRAGGLERS = timedelta(seconds=20)
LONGEST_PAUSE = 3600


@workflow.defn(name="Erasure")
class Erasure:
    def __init__(self) -> None:
        self._may_proceed = False

    @workflow.run
    async def run(self, request: ErasureRequest) -> None:
        with suppress(asyncio.TimeoutError):
            await workflow.wait_condition(lambda: self._may_proceed, timeout=CALLER_WAIT)
        plan = await _do(Activities.cut_off, request, "End access")
        await _until(Activities.sweep, plan, "Empty the store")
        plan.swept_at = workflow.now()
        await asyncio.gather(
            _until(Activities.delete_histories, plan, "Delete Temporal's histories"), _sweep_again(plan)
        )
        await _until(Activities.delete_histories, plan, "See that no history is left")

    @workflow.signal
    def proceed(self) -> None:
        self._may_proceed = True


async def _sweep_again(plan: ErasurePlan) -> None:
    await workflow.sleep(STRAGGLERS, summary="Wait for stragglers")
    await _until(Activities.sweep, plan, "Empty the store again")


async def _until(step: Callable[[Any, ErasurePlan], Awaitable[bool]], plan: ErasurePlan, name: str) -> None:
    pause = 0.2
    while not await _do(step, plan, name):
        await workflow.sleep(pause)
        pause = min(pause * 1.5, LONGEST_PAUSE)


async def _do(
    activity: Callable[[Any, Argument], Awaitable[Result]], argument: Argument, summary: str
) -> Result:
    """An erasure never gives up: after a bug it waits for a worker in which that is mended."""
    while True:
        with suppress(ActivityError):
            return await workflow.execute_activity_method(
                activity,
                argument,
                start_to_close_timeout=timedelta(hours=1),
                heartbeat_timeout=timedelta(seconds=6),
                retry_policy=UNTIL_IT_WORKS,
                summary=summary,
            )
        await workflow.sleep(LONGEST_PAUSE)
