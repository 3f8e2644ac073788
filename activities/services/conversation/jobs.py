"""One attempt at one job of the outbox."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from activities.adapters.store.conversation.state import ConversationStore
from activities.services.access.pairing_mail import PairingMailer
from activities.services.alerts import Alerts
from activities.services.conversation.amendments import Amendments
from activities.services.conversation.attachments import Attachments
from activities.services.conversation.commits import Commits
from activities.services.crm.events import CrmEvents
from activities.services.outreach.reminders import Reminders
from activities.services.team.notifications import Notifications
from activities.services.whatsapp.sending import Sending
from domain.conversation.jobs import Job
from domain.conversation.payloads import Attempt, Parked
from domain.errors import ProsaError, Unavailable
from domain.session import ConversationId

# With doubling waits, about half a minute.
MOST_BUGS = 6
MAIL_HELD = timedelta(hours=24)
# With the mail server's time-out, a try every minute.
LONGEST_MAIL_WAIT = 45


@dataclass
class Jobs:
    alerts: Alerts
    amendments: Amendments
    attachments: Attachments
    commits: Commits
    conversation_store: ConversationStore
    crm_events: CrmEvents
    notifications: Notifications
    pairing_mailer: PairingMailer
    reminders: Reminders
    sending: Sending

    async def attempt(self, attempt: Attempt) -> float | None:
        """Seconds until the next attempt, or None once the job is finished.

        `Unavailable` leaves the job for the workflow to back off and try again. Any other refusal is final.
        """
        conversation, store = attempt.conversation, self.conversation_store
        if not (job := await store.pending(conversation, attempt.job)):
            return None
        try:
            if (delay := await self._run(conversation, job, attempt.patience)) is not None:
                await store.count_attempt(conversation, job, bug=False)
                return delay
        except ProsaError as error:
            await self.alerts.raise_alert(job.kind, error.detail)
            is_mail = job.kind in ("notify", "pairing_mail")
            if isinstance(error, Unavailable) and not (is_mail and datetime.now(UTC) > job.at + MAIL_HELD):
                await store.count_attempt(conversation, job, bug=False)
                if is_mail:
                    return min(2.0 ** min(job.attempts, 10), LONGEST_MAIL_WAIT)
                raise
        except Exception:
            await self.alerts.raise_alert("bug", f"A job ({job.kind}) hit a bug. The log says where.")
            if job.bugs + 1 < MOST_BUGS:
                await store.count_attempt(conversation, job, bug=True)
                raise
            await self._set_aside(conversation, job)
        await store.finish(conversation, job)
        return None

    async def _set_aside(self, conversation: ConversationId, job: Job) -> None:
        """So that the jobs behind it go on."""
        cause = f"This job ({job.kind}) hit a bug {MOST_BUGS} times."
        parked = Parked(conversation=conversation, id=job.id, cause=cause, content=job.model_dump_json())
        await self.commits.park(parked)

    async def _run(self, conversation: ConversationId, job: Job, patience: float | None) -> float | None:
        match job.kind:
            case "send":
                return await self.sending.send(conversation, job, patience)
            case "copy_media":
                return await self.attachments.copy(conversation, job)
            case "amend":
                return await self.amendments.amend(conversation, job)
            case "notify":
                await self.notifications.notify(conversation, job)
            case "pairing_mail":
                await self.pairing_mailer.send(conversation, job)
            case "remind":
                await self.reminders.apply(conversation, job)
            case "publish":
                await self.crm_events.publish(conversation, job)
        return None
