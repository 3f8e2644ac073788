"""Reaching the workflow that sends one line's scheduled messages."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from temporalio.client import Client

from activities.adapters.store.outreach.queues import OutreachQueues
from activities.adapters.temporal.conversations import RPC_TIMEOUT, reaching_temporal
from activities.config import Config


@dataclass
class Dispatchers:
    config: Config
    queues: OutreachQueues
    temporal: Client

    async def wake(self, line: str, at: datetime) -> None:
        """Once this returns, the line's queue will be looked at by that time."""
        with reaching_temporal():
            async with asyncio.timeout(RPC_TIMEOUT.total_seconds()):
                await self.temporal.start_workflow(
                    "OutreachDispatch",
                    line,
                    id=f"outreach:{self.config.task_queue}:{line}",
                    task_queue=self.config.task_queue,
                    start_signal="wake",
                    start_signal_args=[at],
                )

    async def resume(self, within: timedelta | None = None) -> None:
        """Wake each line that has anything waiting, or only those with something due `within` that long."""
        now = datetime.now(UTC)
        for line in await self.queues.lines():
            if (entry := await self.queues.first(line, now)) and (within is None or entry.at <= now + within):
                await self.wake(line, entry.at)
