"""What a provider says of our sends, in its answers and in its webhooks."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from activities.adapters.redis.live import Live
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.outreach.opt_outs import OptOutStore
from activities.adapters.store.whatsapp.outgoing import OutgoingMessages, StoredOutgoing
from activities.adapters.table.port import ConditionFailed, Operation
from activities.adapters.temporal.conversations import Conversations
from activities.adapters.whatsapp.http import NO_ANSWER
from activities.config import Config
from activities.services.alerts import Alerts
from activities.services.outreach.undelivered import Undelivered
from domain.conversation.commands import SYSTEM, Command
from domain.conversation.jobs import Send
from domain.messages import Author, Delivery, Sender
from domain.outreach.reference import OutreachReference
from domain.session import ConversationId
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.outgoing import OutgoingMessage, Reference
from domain.whatsapp.updates import StatusUpdate

# With doubling waits, about half a minute of failing.
ALERT_AT_ATTEMPT = 6
# A send changes four times, often within a second, and each announcement makes every console read again.
ANNOUNCE_SECONDS = 0.25
# A webhook that names a send only by its id may overtake the answer that brings that id.
ANSWER_SECONDS = 1


@dataclass
class Statuses:
    alerts: Alerts
    config: Config
    conversation_store: ConversationStore
    conversations: Conversations
    live: Live
    opt_outs: OptOutStore
    outgoing_messages: OutgoingMessages
    sessions: Sessions
    undelivered: Undelivered

    def __post_init__(self) -> None:
        self._unannounced: dict[str, ConversationId] = {}

    async def take(self, status: StatusUpdate) -> None:
        """A status of a message that another program sent leads nowhere, and is dropped."""
        reference = Reference.parse(status.reference or "") or await self.outgoing_messages.follow(status.key)
        if reference is None and status.failure:
            await asyncio.sleep(ANSWER_SECONDS)
            reference = await self.outgoing_messages.follow(status.key)
        if reference is None:
            return
        if status.failure is None:
            await self._update(reference, lambda outgoing: outgoing.advance(reference, status.delivery))
        elif (outgoing := await self.failed(reference, status.failure)) and outgoing.next_part is not None:
            await self._queue_again(outgoing, reference)

    async def accepted(
        self, reference: Reference, key: str, known: StoredOutgoing | None = None
    ) -> OutgoingMessage | None:
        """`key` stands for the provider's id, by which a status, an echo or a quote may name this send."""
        # First, since an echo takes a send that is neither awaited nor pointed to for someone else's. Two
        # plain writes also cost half of what one transaction would.
        await self.outgoing_messages.point(key, reference, datetime.now(UTC))
        return await self._update(reference, lambda it: it.advance(reference, Delivery.ACCEPTED), known)

    async def failed(
        self, reference: Reference, failure: Failure, settle: float | None = None
    ) -> OutgoingMessage | None:
        now, wait = datetime.now(UTC), timedelta(seconds=settle or self.config.settle_seconds)
        if not (outgoing := await self._update(reference, lambda it: it.fail(reference, failure, now, wait))):
            return None
        is_lasting = failure.remedy is Remedy.RETRY and reference.attempt >= ALERT_AT_ATTEMPT
        if (failure.remedy is Remedy.HOLD or is_lasting) and (to := await self._recipient(outgoing)):
            detail = f"Messages are not going out, and are held for 24 hours. {failure.reason}."
            await self.alerts.raise_alert(to.channel, detail)
        if failure.opted_out and (to := await self._recipient(outgoing)):
            await self.opt_outs.prefer(outgoing.state.conversation.context, to, wanted=False, at=now)
        await self.conclude(outgoing)
        return outgoing

    async def expire(self, outgoing: StoredOutgoing, outreach: OutreachReference) -> None:
        """A provider's outage must not make a reminder come late."""
        outgoing.cancel()
        await self.undelivered.take(outreach, outgoing.message.id)
        await self.record(outgoing)

    async def conclude(self, outgoing: OutgoingMessage) -> None:
        """What must follow a final failure. It may be repeated, so a crash before it is mended by a retry."""
        if outgoing.message.delivery is Delivery.FAILED:
            await self.report_undelivered(outgoing)

    async def report_undelivered(self, outgoing: OutgoingMessage) -> None:
        """An outreach has then failed, and a customer is still waiting for an operator's reply."""
        message, state = outgoing.message, outgoing.state
        if state.job and (outreach := state.job.outreach):
            await self.undelivered.take(outreach, message.id, state.error or NO_ANSWER.reason)
        if message.author is Author.OPERATOR:
            command = Command(
                kind="undelivered",
                operator=SYSTEM,
                id=f"{message.id}/{sum(part.attempts for part in state.parts)}",
                session_id=message.id.thread,
                message=message.id,
                to=message.operator,
                text=state.error or "",
            )
            await self.conversations.tell(state.conversation, command)

    async def record(self, outgoing: StoredOutgoing, along: Sequence[Operation] = ()) -> None:
        """Raises `ConditionFailed` if the message has changed since it was read."""
        if await self.outgoing_messages.save(outgoing, along):
            if not self._unannounced:
                asyncio.get_running_loop().call_later(ANNOUNCE_SECONDS, self._announce)
            self._unannounced[outgoing.message.id.thread] = outgoing.state.conversation

    def _announce(self) -> None:
        while self._unannounced:
            session_id, conversation = self._unannounced.popitem()
            self.live.announce(conversation, session_id)

    async def _queue_again(self, outgoing: OutgoingMessage, reference: Reference) -> None:
        """The job ended when the provider accepted the message, so sending it again takes another."""
        if not (to := await self._recipient(outgoing)):
            return
        conversation = outgoing.state.conversation
        first = outgoing.state.job or Send(at=outgoing.queued_at, message=reference.message, to=to)
        job = first.model_copy(update={"id": f"{time.time_ns()}-again", "attempts": 0})
        await self._update(reference, along=[self.conversation_store.put_job(conversation, job)])
        await self.conversations.tell(conversation, Command(kind="refresh", operator=SYSTEM))

    async def _recipient(self, outgoing: OutgoingMessage) -> Sender | None:
        if session := await self.sessions.get(outgoing.message.id.thread):
            return session.sender
        return outgoing.state.job.to if outgoing.state.job else None

    async def _update(
        self,
        reference: Reference,
        change: Callable[[OutgoingMessage], None] = lambda _: None,
        known: StoredOutgoing | None = None,
        along: Sequence[Operation] = (),
    ) -> OutgoingMessage | None:
        """The provider's answer races with its statuses, and those with each other."""
        outgoing = known or await self.outgoing_messages.get(reference.message)
        while outgoing and reference.part < len(outgoing.state.parts):
            change(outgoing)
            with suppress(ConditionFailed):
                await self.record(outgoing, along)
                return outgoing
            outgoing = await self.outgoing_messages.get(reference.message)
        return None
