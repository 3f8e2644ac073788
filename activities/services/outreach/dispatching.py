"""Sending what has fallen due. The conversation's own commit marks a message as sent."""

import asyncio
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import structlog

from activities.adapters.store.outreach.messages import OutreachStore
from activities.adapters.store.outreach.opt_outs import OptOutStore
from activities.adapters.store.outreach.queues import OutreachQueues, QueueEntry
from activities.adapters.temporal.conversations import Conversations
from activities.config import Config
from activities.services.alerts import Alerts
from activities.services.outreach.recipients import Recipients
from domain.conversation.commands import SYSTEM, Command
from domain.errors import ProsaError, TimedOut, Unavailable
from domain.messages import Channel
from domain.outreach.message import Dispatched, Outreach, OutreachStatus
from domain.outreach.openings import is_busy
from domain.outreach.timing import after_quiet_hours, next_look
from domain.outreach.wording import opening_for
from domain.session import ConversationId

# How long one activity goes on, which a worker that is shutting down has to wait out.
SPELL = timedelta(seconds=5)
# A timer of Temporal's takes about this many seconds at the least, so shorter pauses are made here.
SHORTEST_TIMER = 1
# After this long a conversation that does not answer stops holding up its line.
COMMAND_SECONDS = 15
# The refusals that only say to look again: the next look finds out what changed.
OVERTAKEN = ("busy", "expired", "opted_out", "not_scheduled")

log = structlog.get_logger()


@dataclass
class Dispatching:
    alerts: Alerts
    config: Config
    conversations: Conversations
    opt_outs: OptOutStore
    queues: OutreachQueues
    recipients: Recipients
    store: OutreachStore

    async def send_due(self, line: str) -> Dispatched:
        """Send what is due, one at a time, until there is something to wait for."""
        until = datetime.now(UTC) + SPELL
        while (now := datetime.now(UTC)) < until:
            entry = await self.queues.first(line, now)
            if entry is None or entry.at > now:
                return Dispatched(next_at=entry and entry.at)
            outreach = await self.store.get(entry.id)
            if outreach is None or outreach.status is not OutreachStatus.SCHEDULED:
                await self.queues.remove(entry)
            elif await self._try(entry, outreach, now):
                pause = self._pause(outreach.to.channel, took=(datetime.now(UTC) - now).total_seconds())
                if pause >= SHORTEST_TIMER:
                    return Dispatched(pause=pause, next_at=now)
                await asyncio.sleep(pause)
        return Dispatched(next_at=now)

    async def _try(self, entry: QueueEntry, outreach: Outreach, now: datetime) -> bool:
        """Whether it may have gone. One that cannot go must not block those behind it."""
        try:
            return await self._send(entry, outreach, now)
        except Unavailable:
            raise
        except TimedOut:
            await self.queues.put_off(entry, next_look(outreach.send_at, datetime.now(UTC)))
            return True
        except ProsaError as error:
            await self._fail(outreach, error.code, error.detail)
        except Exception as error:
            log.error("bug", error=type(error).__name__, outreach=outreach.id)
            await self._fail(outreach, "bug", "Prosa hit a bug.")
        return False

    async def _send(self, entry: QueueEntry, outreach: Outreach, now: datetime) -> bool:
        if now >= outreach.expires_at:
            await self.store.settle(outreach.reference, OutreachStatus.EXPIRED)
            return False
        playbook = await self.recipients.playbook(outreach.context)
        to = await self.recipients.find(playbook, outreach.to, contact=outreach.contact, user=outreach.user)
        if any([await self.opt_outs.get(playbook.id, sender) for sender in {outreach.to, to.sender}]):
            await self.store.settle(outreach.reference, OutreachStatus.OPTED_OUT)
            return False
        later = after_quiet_hours(playbook, now) if outreach.keeps_quiet_hours else now
        if is_busy(to.last, now):
            later = max(later, next_look(outreach.send_at, now))
        if later > now:
            await self.queues.put_off(entry, min(later, outreach.expires_at))
            return False
        opening = opening_for(playbook, outreach, to, now).model_copy(update={"outreach": outreach.reference})
        conversation = ConversationId(context=playbook.id, contact=to.contact or outreach.contact)
        command = Command(kind="open", operator=SYSTEM, id=outreach.id, opening=opening)
        refusal = (await self.conversations.ask(conversation, command, COMMAND_SECONDS)).refusal
        if refusal is None:
            await self.queues.remove(entry)
        elif refusal.code in OVERTAKEN:
            await self.queues.put_off(entry, next_look(outreach.send_at, now))
        else:
            await self._fail(outreach, refusal.code, refusal.detail)
        return refusal is None

    async def _fail(self, outreach: Outreach, code: str, detail: str) -> None:
        await self.store.settle(outreach.reference, OutreachStatus.FAILED, detail)
        await self.alerts.raise_alert(
            "outreach", f"A scheduled message failed ({code}). See /api/outreach?status=failed."
        )

    def _pause(self, channel: Channel, took: float) -> float:
        """It grows with the time that the send took, so a busy worker slows the line and not live turns."""
        pace = 60 / self.config.outreach_per_minute
        if channel is Channel.EVOLUTION:
            # An even beat is one of the signs by which WhatsApp tells a machine.
            pace = 60 / self.config.evolution_outreach_per_minute * random.uniform(0.8, 1.2)
        return max(pace, min(2 * took, SHORTEST_TIMER))
