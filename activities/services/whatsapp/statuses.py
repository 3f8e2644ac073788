"""What a provider says of our sends, in its answers and in its webhooks."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from activities.adapters.keyring import Keyring
from activities.adapters.redis.live import Live
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.store.whatsapp.outgoing import OutgoingMessages
from activities.adapters.table.port import ConditionFailed, Operation
from activities.adapters.temporal.conversations import Conversations
from activities.config import Config
from activities.services.alerts import Alerts
from domain.conversation.commands import SYSTEM, Command
from domain.messages import Delivery, Sender
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.outgoing import OutgoingMessage, Reference
from domain.whatsapp.updates import StatusUpdate

# With doubling waits, about half a minute of failing.
ALERT_AT_ATTEMPT = 6


@dataclass
class Statuses:
    alerts: Alerts
    config: Config
    conversation_store: ConversationStore
    conversations: Conversations
    keys: Keyring
    live: Live
    outgoing_messages: OutgoingMessages
    transcripts: Transcripts

    async def take(self, status_update: StatusUpdate) -> None:
        """A status of a message that another program sent leads nowhere, and is dropped."""
        reference = Reference.parse(status_update.reference or "") or await self.outgoing_messages.follow(
            status_update.key
        )
        if reference is None:
            return
        if status_update.failure is None:
            await self.advanced(reference, status_update.delivery)
        elif (
            outgoing := await self.failed(reference, status_update.failure)
        ) and outgoing.next_part is not None:
            # The job ended when the provider accepted the message, so sending it again takes another.
            job = outgoing.job.model_copy(update={"id": f"{time.time_ns()}-again", "attempts": 0})
            await self._update(reference, along=[self.conversation_store.put_job(outgoing.conversation, job)])
            await self.conversations.tell(outgoing.conversation, Command(kind="refresh", operator=SYSTEM))

    def echo_names(self, to: Sender, text: str) -> list[str]:
        """Where no reference comes back, a send that has no id yet is known by recipient and text."""
        aliases = filter(None, (to.phone, to.channel_id))
        return [self.keys.digest("echo", to.account or "", alias, text) for alias in aliases]

    async def take_echo(self, key: str, to: Sender, text: str) -> bool:
        """Whether this message from the business number is one of our sends. If so, it settles that send."""
        outgoing_messages, awaited = self.outgoing_messages, None
        for name in self.echo_names(to, text):
            if (reference := await outgoing_messages.follow(name)) and (
                outgoing := await outgoing_messages.get(reference.message)
            ):
                awaited = reference if outgoing.awaits(reference) else awaited
        # Read second: a send stops being awaited in the transaction that stores its id.
        if await outgoing_messages.follow(key):
            return True
        if awaited:
            await self.advanced(awaited, Delivery.ACCEPTED, key)
        return awaited is not None

    async def advanced(
        self, reference: Reference, delivery: Delivery, key: str | None = None
    ) -> OutgoingMessage | None:
        """`key` stands for the provider's id, by which later word may name this send."""
        along = [self.outgoing_messages.point(key, reference, datetime.now(UTC))] if key else []
        return await self._update(reference, lambda outgoing: outgoing.advance(reference, delivery), along)

    async def failed(self, reference: Reference, failure: Failure) -> OutgoingMessage | None:
        now, settle = datetime.now(UTC), timedelta(seconds=self.config.settle_seconds)
        outgoing = await self._update(
            reference, lambda outgoing: outgoing.fail(reference, failure, now, settle)
        )
        if outgoing and (failure.remedy is Remedy.ALERT or reference.attempt >= ALERT_AT_ATTEMPT):
            await self.alerts.raise_alert(
                outgoing.job.to.channel, f"Messages are not going out. {failure.reason}."
            )
        return outgoing

    async def record(self, outgoing: OutgoingMessage, along: Sequence[Operation] = ()) -> None:
        """Store the send, and its outcome on the message. Raises `ConditionFailed` if it is stale."""
        message = outgoing.job.message
        await self.transcripts.revise(
            message, outgoing.report_on, [self.outgoing_messages.put(outgoing), *along]
        )
        self.live.announce(outgoing.conversation, message.thread)

    async def _update(
        self,
        reference: Reference,
        change: Callable[[OutgoingMessage], None] = lambda _: None,
        along: Sequence[Operation] = (),
    ) -> OutgoingMessage | None:
        """The provider's answer races with its statuses, and those with each other."""
        while (stored := await self.outgoing_messages.get(reference.message)) and reference.part < len(
            stored.parts
        ):
            change(outgoing := stored.model_copy(deep=True))
            with suppress(ConditionFailed):
                if outgoing != stored or along:
                    await self.record(outgoing, along)
                return outgoing
        return None
