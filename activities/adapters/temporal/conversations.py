"""Reaching a conversation's workflow, and starting it if it is not running."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from temporalio.client import (
    Client,
    WithStartWorkflowOperation,
    WorkflowUpdateFailedError,
    WorkflowUpdateRPCTimeoutOrCancelledError,
)
from temporalio.common import SearchAttributePair, TypedSearchAttributes, WorkflowIDConflictPolicy
from temporalio.service import RPCError, RPCStatusCode

from activities.search_attributes import CONTEXT, STATE
from domain.conversation.commands import SYSTEM, Command, Outcome
from domain.conversation.payloads import Start
from domain.errors import TimedOut, TooMany, Unavailable
from domain.messages import Inbound
from domain.session import ConversationId

WORKFLOW = "Conversation"
RPC_TIMEOUT = timedelta(seconds=5)
QUEUE_EVENTS = 1000
QUEUE_BYTES = 8 * 1024 * 1024
# In messages, a long one counting once more for every 1,000 characters.
CHECK_QUEUE_EVERY = 100
CONVERSATIONS_WATCHED = 50_000
# An eleventh update in flight, or a run that ended under one.
_TRY_AGAIN = (RPCStatusCode.RESOURCE_EXHAUSTED, RPCStatusCode.NOT_FOUND, RPCStatusCode.ABORTED)


@contextmanager
def reaching_temporal() -> Iterator[None]:
    try:
        yield
    except (RPCError, TimeoutError) as error:
        raise Unavailable("temporal_unavailable", "Temporal did not take the request. Try again.") from error


class Conversations:
    def __init__(self, client: Client, task_queue: str) -> None:
        self._client = client
        self._task_queue = task_queue
        # What each conversation was sent since its queue was last found short.
        self._unchecked = Counter[ConversationId]()

    async def deliver(self, conversation: ConversationId, inbound: Inbound) -> None:
        """Once this returns, the message is durable."""
        await self._check_queue(conversation, 1 + len(inbound.text) // 1000)
        await self._signal(conversation, "inbound", inbound)

    async def _check_queue(self, conversation: ConversationId, weight: int) -> None:
        """Temporal terminates a workflow whose history outgrows its limits, so refuse well before that.

        A run that keeps up continues as new long before it is this long. Only heavy senders cost a look.
        """
        if len(self._unchecked) > CONVERSATIONS_WATCHED:
            self._unchecked = Counter(dict(self._unchecked.most_common(CONVERSATIONS_WATCHED // 10)))
        self._unchecked[conversation] += weight
        if self._unchecked[conversation] < CHECK_QUEUE_EVERY:
            return
        with reaching_temporal():
            try:
                async with asyncio.timeout(RPC_TIMEOUT.total_seconds()):
                    run = await self._client.get_workflow_handle(str(conversation)).describe()
            except RPCError as error:
                if error.status is not RPCStatusCode.NOT_FOUND:
                    raise
                return
        is_long = run.history_length > QUEUE_EVENTS or run.raw_info.history_size_bytes > QUEUE_BYTES
        if is_long and run.close_time is None:
            raise TooMany("queue_full", "This sender has too many messages waiting.", retry_after=30)
        del self._unchecked[conversation]

    async def tell(self, conversation: ConversationId, command: Command) -> None:
        """Give a command durably, without waiting for its outcome."""
        await self._signal(conversation, "command", command)

    async def ask(self, conversation: ConversationId, command: Command, timeout: float) -> Outcome:
        try:
            async with asyncio.timeout(timeout):
                while not (outcome := await self._update(conversation, command)):
                    await asyncio.sleep(0.05)
        except (TimeoutError, WorkflowUpdateRPCTimeoutOrCancelledError):
            # A worker may have committed it and died. The next one must then find what it left to send.
            with suppress(Unavailable):
                await self.tell(conversation, Command(kind="refresh", operator=SYSTEM))
            raise TimedOut(
                "command_timeout", "No worker answered in time. It is safe to send this again."
            ) from None
        return outcome

    async def _update(self, conversation: ConversationId, command: Command) -> Outcome | None:
        start = WithStartWorkflowOperation[Any, None](
            WORKFLOW, **self._start(conversation), id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING
        )
        with reaching_temporal():
            try:
                outcome: Outcome = await self._client.execute_update_with_start_workflow(
                    "operate", command, start_workflow_operation=start, result_type=Outcome
                )
            except WorkflowUpdateFailedError:
                return None
            except RPCError as error:
                if error.status in _TRY_AGAIN:
                    return None
                raise
        return outcome

    async def _signal(self, conversation: ConversationId, name: str, argument: Inbound | Command) -> None:
        payload = argument.model_dump(mode="json", exclude_defaults=True)
        with reaching_temporal():
            # The SDK retries a server that is down for longer than a provider waits for its webhook.
            async with asyncio.timeout(RPC_TIMEOUT.total_seconds()):
                await self._client.start_workflow(
                    WORKFLOW, **self._start(conversation), start_signal=name, start_signal_args=[payload]
                )

    def _start(self, conversation: ConversationId) -> dict[str, Any]:
        # Most runs open a session, so starting in its state spares them a billable update.
        shown = [SearchAttributePair(CONTEXT, conversation.context), SearchAttributePair(STATE, "TRIAGE")]
        return {
            "arg": Start(conversation=conversation),
            "id": str(conversation),
            "task_queue": self._task_queue,
            "search_attributes": TypedSearchAttributes(shown),
        }
