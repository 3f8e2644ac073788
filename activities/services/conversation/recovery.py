"""Rebuilding what Temporal held from the store, which arbitrates."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta
from itertools import starmap

import structlog
from temporalio.client import Client, WorkflowExecutionAsyncIterator
from temporalio.service import RPCError, RPCStatusCode

from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.unfinished import Unfinished, Work
from activities.adapters.temporal.conversations import Conversations, reaching_temporal
from activities.adapters.temporal.dispatchers import Dispatchers
from activities.adapters.temporal.runs import is_running
from activities.services.alerts import Alerts
from activities.services.crm.events import CrmEvents
from activities.services.privacy.erasure import Eraser
from activities.services.privacy.retention import Expiry
from domain.conversation.commands import SYSTEM, Command
from domain.crm.events import delivery_id
from domain.session import ConversationId
from domain.states import TERMINAL_STATES, SessionState

AT_ONCE = 16
# Temporal Cloud gives a namespace 500 actions a second, and live conversations need their share.
RESTARTS_A_SECOND = 100
WATCH_SECONDS = 20
WATCHED = 10
LOST = (
    "Temporal had lost workflows, so reminders and retries had stopped. Prosa is restarting them from the "
    "store. Messages that were taken and not yet stored are gone."
)

log = structlog.get_logger()


def running_workflows(
    temporal: Client, task_queue: str, limit: int | None = None
) -> WorkflowExecutionAsyncIterator:
    return temporal.list_workflows(f"TaskQueue = '{task_queue}' AND ExecutionStatus = 'Running'", limit=limit)


async def end_workflows(temporal: Client, task_queue: str) -> None:
    with reaching_temporal():
        for run in [run async for run in running_workflows(temporal, task_queue)]:
            try:
                await temporal.get_workflow_handle(run.id).terminate(reason="The secret key was replaced")
            except RPCError as error:
                if error.status is not RPCStatusCode.NOT_FOUND:
                    raise


@dataclass
class Recovery:
    alerts: Alerts
    conversations: Conversations
    crm_events: CrmEvents
    dispatchers: Dispatchers
    eraser: Eraser
    expiry: Expiry
    sessions: Sessions
    temporal: Client
    unfinished: Unfinished

    async def resume(self) -> int:
        """Restart erasures, retention, scheduled messages, and each conversation's timers, outbox and events.

        Returns how many conversations had work left.
        """
        await self.eraser.resume()
        await self.expiry.schedule()
        await self.dispatchers.resume()
        found = list((await self.unfinished.all()).items())
        for start in range(0, len(found), AT_ONCE):
            batch = found[start : start + AT_ONCE]
            await asyncio.gather(
                *starmap(self._restart, batch), asyncio.sleep(len(batch) / RESTARTS_A_SECOND)
            )
        return len(found)

    async def _restart(self, conversation: ConversationId, work: set[Work]) -> None:
        if "events" in work:
            await self.crm_events.wake(conversation)
        if "conversation" in work:
            await self.conversations.tell(conversation, Command(kind="refresh", operator=SYSTEM))

    async def watch(self) -> None:
        """For as long as a worker runs. It is no workflow, since that would be lost with the rest."""
        cursors: dict[SessionState, str | None] = {
            it: None for it in SessionState if it not in TERMINAL_STATES
        }
        while True:
            try:
                if await self._has_lost_session(cursors) or await self._has_lost_delivery():
                    await self.alerts.raise_alert("temporal_lost", LOST)
                    await self.resume()
                await self.dispatchers.resume(within=timedelta(seconds=WATCH_SECONDS))
            except Exception as error:
                log.warning("watch_failed", error=type(error).__name__)
            await asyncio.sleep(WATCH_SECONDS)

    async def _has_lost_session(self, cursors: dict[SessionState, str | None]) -> bool:
        """An open session always has a timer, and so a workflow. Each look takes the next few in a state."""
        for state, cursor in cursors.items():
            sessions, cursors[state] = await self.sessions.in_state(state, limit=WATCHED, cursor=cursor)
            for session in sessions:
                if await is_running(self.temporal, str(session.conversation)):
                    continue
                # A run also ends when its session has just closed.
                if (latest := await self.sessions.get(session.id)) and latest.version == session.version:
                    return True
        return False

    async def _has_lost_delivery(self) -> bool:
        missed, _ = await self.crm_events.undelivered(WATCHED)
        for queued in missed:
            # One that an admin has just put back has yet to start its workflow.
            was_tried = queued.attempted_at and queued.attempted_at > queued.queued_at
            if queued.status == "failed" or not was_tried:
                continue
            if await is_running(self.temporal, delivery_id(queued.conversation)):
                continue
            if await self.crm_events.has_waiting(queued.conversation):
                return True
        return False
