"""Sending a committed message to WhatsApp: claim one part, send it, record what came of it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from activities.adapters.media import MediaStore
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.whatsapp.outgoing import OutgoingMessages, StoredOutgoing
from activities.adapters.table.port import ConditionFailed
from activities.adapters.whatsapp.client import WhatsApp
from activities.adapters.whatsapp.http import NO_ANSWER, ProviderFailed, listening_seconds
from activities.config import Config
from activities.services.alerts import Alerts
from activities.services.conversation.intake import provider_key
from activities.services.playbook.contexts import Contexts
from activities.services.whatsapp.echoes import Echoes
from activities.services.whatsapp.statuses import Statuses
from domain.conversation.jobs import Send
from domain.errors import NotFound, Unavailable
from domain.messages import Author, Inbound, Message, Sender
from domain.session import ConversationId, Session
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.outgoing import OutgoingMessage, Reference
from domain.whatsapp.parts import Part, parts_of

_SLOW = Failure(Remedy.SETTLE, "The provider has not answered yet")
_POLL_SECONDS = 0.5
_NO_FILE = Failure(Remedy.GIVE_UP, "The file is no longer in the media store")


@dataclass
class Sending:
    alerts: Alerts
    contexts: Contexts
    config: Config
    echoes: Echoes
    media: MediaStore
    outgoing_messages: OutgoingMessages
    sessions: Sessions
    statuses: Statuses
    whatsapp: WhatsApp

    async def send(
        self, conversation: ConversationId, job: Send, patience: float | None = None
    ) -> float | None:
        """Seconds until the next attempt, or None when there is nothing more to send.

        It waits `patience` seconds for the provider. The exchange then goes on without it, as it does if
        this is cancelled, so that a slow answer is still heard and the message is not sent twice.
        """
        outgoing = await self.outgoing_messages.get(job.message, conversation)
        capabilities = self.whatsapp.providers[job.to.channel].capabilities
        if outgoing is None or not (parts := parts_of(outgoing.message, capabilities)):
            return None
        session = await self.sessions.get(job.message.thread)
        outgoing.prepare(job, len(parts))
        outgoing.state.job = job if job.outreach or not session else None
        if (position := outgoing.next_part) is None:
            await self.statuses.conclude(outgoing)
            return None
        with suppress(ConditionFailed):
            if session and _is_silenced(outgoing.message, session):
                outgoing.cancel()
                await self.statuses.record(outgoing)
                # The operator's first words must not overtake a send that is about to be answered.
                return _POLL_SECONDS if self._is_in_flight(outgoing) else None
            if job.outreach and job.outreach.expires_at < datetime.now(UTC) and not outgoing.may_have_begun:
                await self.statuses.expire(outgoing, job.outreach)
                return None
            if wait := _wait(outgoing, job):
                return wait
            if outgoing.is_unanswered_too_often:
                await self._give_up(outgoing, job)
                return None
            # The customer may have changed numbers since the commit.
            to = session.sender if session else job.to
            sending = self.whatsapp.start(self._send_part(outgoing, to, position, parts[position]))
            await asyncio.wait([sending], timeout=patience or self.config.send_timeout_seconds)
            if not sending.done():
                return _poll(job)
            after = sending.result()
            return _wait(after, job) if after and after.next_part is not None else None
        # A status, another attempt or an erasure came first.
        return 0

    async def show_typing(self, inbound: Inbound) -> None:
        """It returns at once, and never fails."""
        if inbound.sender.channel.is_provider and inbound.provider_id:
            self.whatsapp.show_typing(inbound.sender, inbound.provider_id)

    def _is_in_flight(self, outgoing: OutgoingMessage) -> bool:
        """Whether it was claimed less than the time-out ago, and nothing has been heard since."""
        state, settle = outgoing.state, timedelta(seconds=self.config.settle_seconds)
        is_fresh = state.not_before and datetime.now(UTC) < state.not_before - settle
        return bool(outgoing.is_unsettled and is_fresh and state.error != _SLOW.reason)

    async def _give_up(self, outgoing: StoredOutgoing, job: Send) -> None:
        await self.alerts.raise_alert(job.to.channel, "The provider keeps leaving sends unanswered.")
        outgoing.show_progress()
        await self.statuses.record(outgoing)
        await self.statuses.report_undelivered(outgoing)

    async def _send_part(
        self, outgoing: StoredOutgoing, to: Sender, position: int, part: Part
    ) -> OutgoingMessage | None:
        """Raises `ConditionFailed` if the message has changed since it was read."""
        # Whatever can fail on our side comes before the claim, so that it leaves nothing to settle.
        file = None
        with suppress(NotFound):
            file = await self.media.get(part.media.path) if part.media and part.media.path else b""
        if part.rows:
            playbook = await self.contexts.playbook_of(outgoing.state.conversation)
            part = replace(part, menu=playbook.say("list_button"))
        config, now = self.config, datetime.now(UTC)
        # Should this process die, the next attempt waits that long for a webhook about the send.
        until = now + timedelta(seconds=config.send_timeout_seconds + config.settle_seconds)
        reference = outgoing.claim(position, until)
        await self.outgoing_messages.save(outgoing, self.echoes.expect(to, part.text, reference, now))
        try:
            if file is None:
                raise ProviderFailed(_NO_FILE)
            provider_id = await self._exchange(to, part, reference, file)
        except ProviderFailed as error:
            return await self.statuses.failed(reference, error.failure)
        key = provider_key(to.channel, to.account or "", provider_id)
        known: StoredOutgoing | None = outgoing
        # Only this process knows that it went, so it outwaits a stumble of the store.
        while True:
            try:
                return await self.statuses.accepted(reference, key, known)
            except Unavailable:
                if datetime.now(UTC) > until:
                    raise
                known = None
                await asyncio.sleep(0.5)

    async def _exchange(self, to: Sender, part: Part, reference: Reference, file: bytes) -> str:
        config = self.config
        answer = self.whatsapp.start(self.whatsapp.providers[to.channel].send(to, part, reference, file))
        await asyncio.wait([answer], timeout=config.send_timeout_seconds)
        if answer.done():
            return answer.result()
        left = listening_seconds(config) - config.send_timeout_seconds
        with suppress(Unavailable):
            await self.statuses.failed(reference, _SLOW, settle=left + 1)
        try:
            return await asyncio.wait_for(answer, left)
        except TimeoutError:
            raise ProviderFailed(NO_ANSWER) from None


def _is_silenced(message: Message, session: Session) -> bool:
    """A takeover cancels what the bot has not sent, but not the survey that follows the owner's close."""
    follows_the_close = session.closed_at and message.at >= session.closed_at
    return message.author is Author.BOT and bool(session.owner) and not follows_the_close


def _wait(outgoing: OutgoingMessage, job: Send) -> float:
    not_before = outgoing.state.not_before
    left = max((not_before - datetime.now(UTC)).total_seconds(), 0) if not_before else 0
    return min(left, _poll(job)) if outgoing.is_unsettled else left


def _poll(job: Send) -> float:
    """Word of an unsettled send may come at any moment, and later messages are waiting behind it."""
    return min(_POLL_SECONDS + job.attempts, 15)
