"""Sending a committed message to WhatsApp: claim one part, send it, record what came of it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from activities.adapters.media import MediaStore
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.store.whatsapp.outgoing import OutgoingMessages
from activities.adapters.table.port import ConditionFailed
from activities.adapters.whatsapp.client import ProviderFailed, WhatsApp
from activities.config import Config
from activities.services.alerts import Alerts
from activities.services.conversation.intake import provider_key
from activities.services.playbook.contexts import Contexts
from activities.services.whatsapp.statuses import Statuses
from domain.conversation.jobs import Send
from domain.errors import NotFound
from domain.messages import Author, Delivery, Inbound
from domain.session import ConversationId
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.outgoing import MOST_UNSETTLED, OutgoingMessage, PartState, Reference
from domain.whatsapp.parts import Part, parts_of


@dataclass
class Sending:
    alerts: Alerts
    contexts: Contexts
    config: Config
    conversation_store: ConversationStore
    media: MediaStore
    outgoing_messages: OutgoingMessages
    sessions: Sessions
    statuses: Statuses
    transcripts: Transcripts
    whatsapp: WhatsApp

    async def send(self, conversation: ConversationId, job: Send) -> float | None:
        """Seconds until the next attempt, or None when there is nothing more to send."""
        message, outgoing, session = await asyncio.gather(
            self.transcripts.get(job.message),
            self.outgoing_messages.get(job.message),
            self.sessions.get(job.message.thread),
        )
        provider = self.whatsapp.providers[job.to.channel]
        if message is None or not (parts := parts_of(message, provider.capabilities)):
            return None
        outgoing = outgoing or OutgoingMessage(
            conversation=conversation, job=job, parts=[PartState() for _ in parts]
        )
        if (position := outgoing.next_part) is None:
            return None
        from_bot, part_state = message.author is Author.BOT, outgoing.parts[position]
        with suppress(ConditionFailed):
            if from_bot and session and session.owner:
                outgoing.cancel()
                await self.statuses.record(outgoing)
                return None
            if wait := _wait(outgoing, job):
                return wait
            if part_state.delivery is Delivery.UNKNOWN and part_state.unsettled + 1 >= MOST_UNSETTLED:
                await self.alerts.raise_alert(job.to.channel, "The provider keeps leaving sends unanswered.")
                await self.statuses.record(outgoing)
                return None
            # The customer may have changed numbers since the commit.
            outgoing.job = job.model_copy(update={"to": session.sender}) if session else job
            after = await self._send_part(outgoing, position, parts[position], from_bot=from_bot)
            return _wait(after, job) if after and after.next_part is not None else None
        # A takeover, a status or an erasure came first.
        return None if await self.conversation_store.is_erased(conversation.contact) else 0

    async def show_typing(self, inbound: Inbound) -> None:
        """It returns at once, and never fails."""
        if inbound.sender.channel.is_provider and inbound.provider_id:
            self.whatsapp.show_typing(inbound.sender, inbound.provider_id)

    async def _send_part(
        self, outgoing: OutgoingMessage, position: int, part: Part, *, from_bot: bool
    ) -> OutgoingMessage | None:
        to, file = outgoing.job.to, None
        # Whatever can fail on our side comes before the claim, so that it leaves nothing to settle.
        with suppress(NotFound):
            file = await self.media.get(part.media.path) if part.media and part.media.path else b""
        if part.rows:
            part = replace(
                part, menu=(await self.contexts.playbook_of(outgoing.conversation)).say("list_button")
            )
        reference = await self._claim(outgoing, position, part, from_bot=from_bot)
        try:
            if file is None:
                raise ProviderFailed(Failure(Remedy.GIVE_UP, "The file is no longer in the media store"))
            provider_id = await self.whatsapp.providers[to.channel].send(to, part, str(reference), file)
        except ProviderFailed as error:
            return await self.statuses.failed(reference, error.failure)
        key = provider_key(to.channel, to.account or "", provider_id)
        return await self.statuses.advanced(reference, Delivery.ACCEPTED, key)

    async def _claim(
        self, outgoing: OutgoingMessage, position: int, part: Part, *, from_bot: bool
    ) -> Reference:
        """Raises `ConditionFailed` if the send moved on, the contact was erased or a person stepped in."""
        config, outgoing_messages, now = self.config, self.outgoing_messages, datetime.now(UTC)
        reference = outgoing.claim(
            position, now + timedelta(seconds=config.send_timeout_seconds + config.settle_seconds)
        )
        along = [self.conversation_store.not_erased(outgoing.conversation.contact)]
        if from_bot:
            along.append(outgoing_messages.has_no_owner(reference.message))
        if not self.whatsapp.providers[outgoing.job.to.channel].capabilities.references:
            names = self.statuses.echo_names(outgoing.job.to, part.text)
            along += [outgoing_messages.point(name, reference, now) for name in names]
        await outgoing_messages.claim(outgoing, along)
        return reference


def _wait(outgoing: OutgoingMessage, job: Send) -> float:
    left = max((outgoing.not_before - datetime.now(UTC)).total_seconds(), 0) if outgoing.not_before else 0
    # A status may settle an unknown send at any moment, and later messages are waiting behind it.
    is_unsettled = any(part_state.delivery is Delivery.UNKNOWN for part_state in outgoing.parts)
    return min(left, 0.5 + job.attempts) if is_unsettled else left
