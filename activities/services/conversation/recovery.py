"""Rebuilding what Temporal held from the store, which arbitrates."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from temporalio.client import Client, WorkflowExecutionAsyncIterator
from temporalio.service import RPCError, RPCStatusCode

from activities.adapters.store.conversation.sessions import Sessions, stamp
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.temporal.conversations import Conversations, reaching_temporal
from activities.services.crm.events import CrmEvents
from activities.services.privacy.erasure import Eraser
from domain.conversation.commands import SYSTEM, Command
from domain.session import Session
from domain.states import TERMINAL_STATES, SessionState

AT_ONCE = 16
# How far back a closed session is searched for a goodbye or an event that never went out.
UNSENT_WITHIN = timedelta(days=30)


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
    conversation_store: ConversationStore
    conversations: Conversations
    crm_events: CrmEvents
    eraser: Eraser
    sessions: Sessions

    async def resume(self) -> int:
        """Restart each conversation's timers, outbox and events, and the erasures. Returns the
        conversations."""

        async def refresh(session: Session) -> bool:
            has_events = await self.crm_events.resume(session.conversation)
            if session.closed_at and not (await self.conversation_store.load(session.conversation)).pending:
                return has_events
            await self.conversations.tell(session.conversation, Command(kind="refresh", operator=SYSTEM))
            return True

        await self.eraser.resume()
        resumed, recent = 0, (stamp(datetime.now(UTC) - UNSENT_WITHIN), "~")
        for state in SessionState:
            between, cursor = recent if state in TERMINAL_STATES else None, None
            while True:
                page, cursor = await self.sessions.in_state(
                    state, between=between, limit=AT_ONCE, cursor=cursor
                )
                resumed += sum(await asyncio.gather(*map(refresh, page)))
                if not cursor:
                    break
        return resumed
