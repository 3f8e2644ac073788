"""Taking events to the CRM: out of the conversation's outbox, into a queue with a workflow of its own."""

import asyncio
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from temporalio.client import Client

from activities.adapters.crm import Crm, Missed
from activities.adapters.redis.live import Live
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.crm import EventQueue
from activities.adapters.temporal.conversations import RPC_TIMEOUT, Conversations, reaching_temporal
from activities.config import Config
from activities.services.alerts import Alerts
from activities.services.playbook.contexts import Contexts
from domain.conversation.commands import SYSTEM, Command
from domain.conversation.jobs import Publish
from domain.crm.events import MOST_CRM_IDS, QueuedEvent, answered_ids, delivery_id, queued_events
from domain.errors import NotFound
from domain.session import ConversationId

EVENTS_A_ROUND = 20
# Each takes two of a transaction's hundred operations.
RESENT_AT_ONCE = 49


@dataclass
class CrmEvents:
    alerts: Alerts
    config: Config
    contexts: Contexts
    conversation_store: ConversationStore
    conversations: Conversations
    crm: Crm
    event_queue: EventQueue
    live: Live
    sessions: Sessions
    temporal: Client

    async def publish(self, conversation: ConversationId, job: Publish) -> None:
        """It never waits for the CRM, so an outage there keeps no conversation's run from ending."""
        await self.event_queue.queue(conversation, job, queued_events(conversation, job, datetime.now(UTC)))
        await self.wake(conversation)

    async def has_waiting(self, conversation: ConversationId) -> bool:
        return await self.event_queue.next_of(conversation) is not None

    async def deliver(self, conversation: ConversationId) -> float | None:
        """One round, in order. Returns the seconds until the next, or None if the queue is empty."""
        if self.crm.slots.locked():
            return random.uniform(1, 10)
        async with self.crm.slots:
            await self._catch_up(conversation)
            for _ in range(EVENTS_A_ROUND):
                # Read anew each time, since an admin may have put earlier events back.
                if not (queued := await self._next(conversation)):
                    return None
                if (after := await self._post(queued)) and after.status == "retrying":
                    # Spread out, so that a CRM which comes back is not met by every conversation at once.
                    return after.wait(datetime.now(UTC)) * random.uniform(0.8, 1)
        return 0

    async def _next(self, conversation: ConversationId) -> QueuedEvent | None:
        # The CRM may have been slow, and an erasure must stop what has not gone out.
        queued = await self.event_queue.next_of(conversation)
        return None if not queued or await self.conversation_store.is_erased(conversation.contact) else queued

    async def _catch_up(self, conversation: ConversationId) -> None:
        """Events that an outage outlasted get a try before a later one, which would overtake them."""
        for queued in await self.event_queue.set_aside(conversation):
            if queued.refused:
                continue
            if not (later := await self._next(conversation)) or later.place < queued.place:
                return
            if (after := await self._post(queued)) and not after.refused:
                return

    async def _post(self, queued: QueuedEvent) -> QueuedEvent | None:
        """The event as it now waits, or None if the CRM took it."""
        playbook = await self.contexts.playbook_of(queued.conversation)
        try:
            answer = await self.crm.post(queued.event, playbook.events)
        except Missed as miss:
            patience = timedelta(seconds=self.config.events_retry_seconds)
            after = queued.missed(str(miss), datetime.now(UTC), patience, miss.refused)
            await self.event_queue.replace((queued, after))
            if after.attempts == 1 or after.status != queued.status:
                await self.alerts.raise_alert("events", f"{miss}. See /api/admin/events.")
            return after
        # The ids first: after a crash in between, the event goes again and is answered again.
        await self._keep_ids(queued, answer)
        await self.event_queue.remove(queued)
        if queued.attempts and queued.event.session_id:
            # So that a console drops it from the list of failed deliveries.
            self.live.announce(queued.conversation, queued.event.session_id)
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
        """With those of its conversation that were set aside before it, which go first."""
        await self._resend(await self._find(event_id))

    async def resend_all(self) -> int:
        found, cursor = await self.undelivered(1000)
        while cursor:
            page, cursor = await self.undelivered(1000, cursor)
            found += page
        in_order = sorted(found, key=lambda queued: queued.place)
        for last in {queued.conversation: queued for queued in in_order}.values():
            await self._resend(last)
        return len(found)

    async def discard(self, event_id: str) -> None:
        queued = await self._find(event_id)
        await self.event_queue.remove(queued)
        await self.wake(queued.conversation)

    async def _resend(self, last: QueuedEvent) -> None:
        """All are back in the queue before it is woken, or a later event could overtake some."""
        queue, now = self.event_queue, datetime.now(UTC)
        if last.status == "retrying":
            await queue.replace((last, last.queued_again(now)))
        # An event that is refused again at once has a later attempt, and is not put back twice.
        while due := [
            each
            for each in await queue.set_aside(last.conversation)
            if each.place <= last.place and (each.attempted_at or now) <= now
        ]:
            is_moved = await queue.replace(*((each, each.queued_again(now)) for each in due[:RESENT_AT_ONCE]))
            if not is_moved and await self.conversation_store.is_erased(last.conversation.contact):
                return
        await self.wake(last.conversation)

    async def _find(self, event_id: str) -> QueuedEvent:
        if queued := await self.event_queue.find(event_id):
            return queued
        raise NotFound("unknown_event", "No undelivered event has this id. It may have just been delivered.")

    async def wake(self, conversation: ConversationId) -> None:
        with reaching_temporal():
            async with asyncio.timeout(RPC_TIMEOUT.total_seconds()):
                await self.temporal.start_workflow(
                    "EventDelivery",
                    conversation,
                    id=delivery_id(conversation),
                    task_queue=self.config.task_queue,
                    start_signal="wake",
                )
