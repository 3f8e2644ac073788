"""Carrying out a playbook's `remind` and `cancel_reminder` steps, from the outbox."""

from contextlib import suppress
from dataclasses import dataclass

from activities.adapters.keyring import Keyring
from activities.adapters.store.outreach.messages import OutreachStore
from activities.adapters.temporal.dispatchers import Dispatchers
from activities.services.outreach.recipients import Recipients, numbers_of
from activities.services.outreach.scheduling import Scheduler
from domain.conversation.jobs import Remind
from domain.errors import Conflict
from domain.outreach.message import Outreach, OutreachStatus
from domain.outreach.timing import after_quiet_hours, is_too_late_to_remind
from domain.outreach.wording import Recipient
from domain.playbook.hours import DAY
from domain.playbook.model import Playbook
from domain.session import ConversationId
from domain.steps.reminders import Reminder


@dataclass
class Reminders:
    dispatchers: Dispatchers
    keys: Keyring
    recipients: Recipients
    scheduler: Scheduler
    store: OutreachStore

    async def apply(self, conversation: ConversationId, job: Remind) -> None:
        """It may run again, and then schedules and cancels nothing more."""
        playbook = await self.recipients.playbook(conversation.context)
        to = await self._recipient(playbook, conversation, job)
        ids = [
            self.keys.digest("reminder", str(conversation), job.id, str(n)) for n in range(len(job.reminders))
        ]
        contact = to.contact
        for position, reminder in enumerate(job.reminders):
            if not reminder.cancel:
                outreach = _outreach(playbook, reminder, ids[position], to, job)
                with suppress(Conflict):
                    # Two steps may remind of one booking, a day before and an hour before.
                    await self.scheduler.add(outreach, spared=ids)
                    await self.dispatchers.wake(outreach.line, outreach.send_at)
                contact = outreach.contact
            elif contact:
                for former in await self.scheduler.scheduled(
                    playbook.id, contact, reminder.topic, reminder.key
                ):
                    if former.id not in ids[position:]:
                        await self.store.settle(former.reference, OutreachStatus.CANCELLED)

    async def _recipient(self, playbook: Playbook, conversation: ConversationId, job: Remind) -> Recipient:
        """By the channel that they wrote on, or by WhatsApp if a caller of the API gave their phone."""
        sender = job.sender
        if sender.phone and numbers_of(playbook) and not (sender.channel.is_provider or playbook.is_private):
            return await self.recipients.at(playbook, sender.phone)
        return Recipient(sender, conversation.contact, job.user)


def _outreach(playbook: Playbook, reminder: Reminder, id: str, to: Recipient, job: Remind) -> Outreach:
    asked_for = reminder.send_at or job.at
    send_at = after_quiet_hours(playbook, asked_for)
    expires_at = reminder.expires_at or send_at + DAY
    is_late = reminder.expires_at and is_too_late_to_remind(asked_for, reminder.expires_at, job.at)
    return Outreach(
        **reminder.model_dump(include={"topic", "key", "text", "template", "params", "carried"}),
        id=id,
        context=playbook.id,
        contact=to.contact or "",
        to=to.sender,
        user=to.user,
        source="reminder",
        created_at=job.at,
        send_at=send_at,
        expires_at=expires_at,
        status=OutreachStatus.EXPIRED if is_late or send_at >= expires_at else OutreachStatus.SCHEDULED,
    )
