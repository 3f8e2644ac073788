"""Taking events to the CRM: out of the conversation's outbox, into a queue with a workflow of its own."""

import asyncio
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from temporalio.client import Client

from activities.adapters.crm import Crm, Missed
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.crm import EventQueue
from activities.adapters.temporal.conversations import RPC_TIMEOUT, Conversations, reaching_temporal
from activities.config import Config
from activities.services.alerts import Alerts
from domain.conversation.commands import SYSTEM, Command
from domain.conversation.jobs import Publish
from domain.crm.events import MOST_CRM_IDS, QueuedEvent, answered_ids, delivery_id, queued_events
from domain.errors import NotFound
from domain.session import ConversationId

EVENTS_A_ROUND = 20


@dataclass
class CrmEvents:
    alerts: Alerts
    config: Config
    conversation_store: ConversationStore
    conversations: Conversations
    crm: Crm
    event_queue: EventQueue
    sessions: Sessions
    temporal: Client

    async def publish(self, conversation: ConversationId, job: Publish) -> None:
        """It never waits for the CRM, so an outage there keeps no conversation's run from ending."""
        await self.event_queue.queue(conversation, job, queued_events(conversation, job, datetime.now(UTC)))
        await self._wake(conversation)

    async def resume(self, conversation: ConversationId) -> bool:
        """After a restore or a lost Temporal. Whether the conversation had events waiting."""
        if waiting := bool(await self.event_queue.next_of(conversation, 1)):
            await self._wake(conversation)
        return waiting

    async def deliver(self, conversation: ConversationId) -> float | None:
        """One round, in order. Returns the seconds until the next, or None if the queue is empty."""
        if self.crm.slots.locked():
            return random.uniform(1, 10)
        async with self.crm.slots:
            queue = await self.event_queue.next_of(conversation, EVENTS_A_ROUND)
            for queued in queue:
                # The CRM may have been slow, and an erasure must stop what has not gone out.
                if await self.conversation_store.is_erased(conversation.contact):
                    return None
                if wait := await self._post(queued):
                    # Spread out, so that a CRM which comes back is not met by every conversation at once.
                    return wait * random.uniform(0.8, 1)
        return 0 if len(queue) == EVENTS_A_ROUND else None

    async def _post(self, queued: QueuedEvent) -> float | None:
        """Seconds until it is tried again, or None if it has left the queue."""
        store = self.event_queue
        try:
            answer = await self.crm.post(queued.event)
        except Missed as miss:
            now = datetime.now(UTC)
            patience = timedelta(seconds=0 if miss.refused else self.config.events_retry_seconds)
            after = queued.missed(str(miss), now, patience)
            await store.replace(queued, after)
            if after.attempts == 1 or after.status == "failed":
                await self.alerts.raise_alert("events", f"{miss}. See /api/admin/events.")
            return after.wait(now) if after.status == "retrying" else None
        # The ids first: after a crash in between, the event goes again and is answered again.
        await self._keep_ids(queued, answer)
        await store.remove(queued)
        return None

    async def _keep_ids(self, queued: QueuedEvent, answer: bytes) -> None:
        ids, session_id = answered_ids(answer), queued.event.session_id
        if ids == {} or not session_id or not (session := await self.sessions.get(session_id)):
            return
        if ids is None or len(session.crm_ids | ids) > MOST_CRM_IDS:
            detail = "The CRM answered with `crm_ids` that are too many, or are not short texts or numbers."
            await self.alerts.raise_alert("crm_ids", detail)
        elif session.crm_ids | ids != session.crm_ids:
            command = Command(kind="set_crm_ids", operator=SYSTEM, session_id=session_id, crm_ids=ids)
            await self.conversations.tell(queued.conversation, command)

    async def undelivered(
        self, limit: int, cursor: str | None = None
    ) -> tuple[list[QueuedEvent], str | None]:
        return await self.event_queue.missed(limit, cursor)

    async def resend(self, event_id: str) -> None:
        await self._resend([await self._find(event_id)])

    async def resend_all(self) -> int:
        found, cursor = await self.undelivered(1000)
        while cursor:
            page, cursor = await self.undelivered(1000, cursor)
            found += page
        await self._resend(found[::-1])
        return len(found)

    async def discard(self, event_id: str) -> None:
        queued = await self._find(event_id)
        await self.event_queue.remove(queued)
        await self._wake(queued.conversation)

    async def _resend(self, oldest_first: list[QueuedEvent]) -> None:
        for queued in oldest_first:
            await self.event_queue.replace(queued, queued.queued_again(datetime.now(UTC)))
            await self._wake(queued.conversation)

    async def _find(self, event_id: str) -> QueuedEvent:
        if queued := await self.event_queue.find(event_id):
            return queued
        raise NotFound("unknown_event", "No undelivered event has this id. It may have just been delivered.")

    async def _wake(self, conversation: ConversationId) -> None:
        with reaching_temporal():
            async with asyncio.timeout(RPC_TIMEOUT.total_seconds()):
                await self.temporal.start_workflow(
                    "EventDelivery",
                    conversation,
                    id=delivery_id(conversation),
                    task_queue=self.config.task_queue,
                    start_signal="wake",
                )
