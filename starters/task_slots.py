"""How many workflow tasks a worker takes at once: as many as it can finish.

A task has 10 s from when it is taken. With too few slots, new conversations wait behind those under way. With
too many on a starved machine, every task overruns and is done again, and the backlog never drains.
"""

import asyncio
import time

from temporalio.worker import (
    CustomSlotSupplier,
    SlotMarkUsedContext,
    SlotPermit,
    SlotReleaseContext,
    SlotReserveContext,
)

FEWEST, AT_FIRST, MOST = 4, 64, 128
SLOW_SECONDS = 3


class _Permit(SlotPermit):
    taken_at = 0.0


class TaskSlots(CustomSlotSupplier):
    """A slow task halves the limit, and each quick one adds a little. Waiting pollers do not count."""

    def __init__(self) -> None:
        self.limit = float(AT_FIRST)
        self._running: set[SlotPermit] = set()
        self._halved_at = 0.0

    async def reserve_slot(self, ctx: SlotReserveContext) -> SlotPermit:
        # The SDK releases slots from its own threads, which an asyncio condition would not take.
        while len(self._running) >= self.limit:
            await asyncio.sleep(0.01)
        return _Permit()

    def try_reserve_slot(self, ctx: SlotReserveContext) -> SlotPermit | None:
        return _Permit() if len(self._running) < self.limit else None

    def mark_slot_used(self, ctx: SlotMarkUsedContext) -> None:
        assert isinstance(ctx.permit, _Permit)
        ctx.permit.taken_at = time.monotonic()
        self._running.add(ctx.permit)

    def release_slot(self, ctx: SlotReleaseContext) -> None:
        if isinstance(ctx.permit, _Permit) and ctx.permit in self._running:
            self._running.remove(ctx.permit)
            self.learn(ctx.permit.taken_at, time.monotonic())

    def learn(self, taken_at: float, done_at: float) -> None:
        if done_at - taken_at < SLOW_SECONDS:
            self.limit = min(self.limit + 4 / self.limit, MOST)
        # The tasks that were taken under the old limit say nothing of the new one.
        elif taken_at > self._halved_at:
            self.limit, self._halved_at = max(self.limit / 2, FEWEST), done_at
