"""One attempt at one job of the outbox."""

from dataclasses import dataclass

from activities.adapters.store.conversation.state import ConversationStore
from activities.services.access.pairing_mail import PairingMailer
from activities.services.alerts import Alerts
from activities.services.conversation.amendments import Amendments
from activities.services.conversation.attachments import Attachments
from activities.services.crm.events import CrmEvents
from activities.services.team.notifications import Notifications
from activities.services.whatsapp.sending import Sending
from domain.conversation.payloads import Attempt
from domain.errors import ProsaError, Unavailable


@dataclass
class Jobs:
    alerts: Alerts
    amendments: Amendments
    attachments: Attachments
    conversation_store: ConversationStore
    crm_events: CrmEvents
    notifications: Notifications
    pairing_mailer: PairingMailer
    sending: Sending

    async def attempt(self, attempt: Attempt) -> float | None:
        """Seconds until the next attempt, or None once the job is finished.

        `Unavailable` leaves the job for the workflow to back off and try again. Any other refusal is final.
        """
        conversation, job, store = attempt.conversation, attempt.job, self.conversation_store
        if not await store.is_pending(conversation, job):
            return None
        try:
            if (delay := await self._run(attempt)) is not None:
                return delay
        except ProsaError as error:
            await self.alerts.raise_alert(job.kind, error.detail)
            if isinstance(error, Unavailable):
                raise
        await store.finish(conversation, job)
        return None

    async def _run(self, attempt: Attempt) -> float | None:
        conversation, job = attempt.conversation, attempt.job
        match job.kind:
            case "send":
                return await self.sending.send(conversation, job)
            case "copy_media":
                return await self.attachments.copy(conversation, job)
            case "amend":
                return await self.amendments.amend(conversation, job)
            case "notify":
                await self.notifications.notify(conversation, job)
            case "pairing_mail":
                await self.pairing_mailer.send(conversation, job)
            case "publish":
                await self.crm_events.publish(conversation, job)
        return None
