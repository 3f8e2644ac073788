"""The delivery of one conversation's events. They wait in the store, so its history holds only ids."""

import asyncio
from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.exceptions import ActivityError

from activities.crm import CrmActivities
from domain.crm.events import LONGEST_WAIT
from domain.session import ConversationId
from workflows.running import UNTIL_IT_WORKS

EVENTS_PER_RUN = 200


@workflow.defn(name="EventDelivery")
class EventDelivery:
    def __init__(self) -> None:
        self._woken = False

    @workflow.run
    async def run(self, conversation: ConversationId) -> None:
        while workflow.info().get_current_history_length() < EVENTS_PER_RUN:
            self._woken = False
            wait = await self._deliver(conversation)
            if wait is None and not self._woken:
                return
            if wait:
                with suppress(asyncio.TimeoutError):
                    await workflow.wait_condition(
                        lambda: self._woken, timeout=wait, timeout_summary="Try the CRM again"
                    )
        workflow.continue_as_new(conversation)

    @workflow.signal
    def wake(self) -> None:
        """There is more in the queue, or an admin wants it tried now."""
        self._woken = True

    async def _deliver(self, conversation: ConversationId) -> float | None:
        try:
            return await workflow.execute_activity_method(
                CrmActivities.deliver_events,
                conversation,
                start_to_close_timeout=timedelta(minutes=10),
                heartbeat_timeout=timedelta(seconds=10),
                retry_policy=UNTIL_IT_WORKS,
                summary="Post events to the CRM",
            )
        except ActivityError:
            # A bug: the queue waits for a worker in which it is mended.
            return LONGEST_WAIT
