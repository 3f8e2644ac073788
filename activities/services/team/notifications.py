"""Mail that tells the team of a customer who is waiting, or who has changed hands."""

from dataclasses import dataclass
from datetime import UTC, datetime

from activities.adapters.mail import Mail, Mailer
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.team.accounts import AccountStore
from activities.config import Config
from activities.services.playbook.contexts import Contexts
from activities.services.team.sessions import SessionReader
from domain.conversation.jobs import Notify
from domain.session import ConversationId
from domain.team.notifications import audience, is_current, notification_mail


@dataclass
class Notifications:
    account_store: AccountStore
    contexts: Contexts
    config: Config
    mailer: Mailer
    reader: SessionReader
    sessions: Sessions

    async def notify(self, conversation: ConversationId, job: Notify) -> None:
        session = await self.sessions.get(job.session_id)
        if session is None or not is_current(session, job):
            return
        playbook = await self.contexts.playbook_of(conversation)
        if to := audience(playbook, session, job, await self.account_store.all()):
            [session] = await self.reader.identified([session])
            link = f"{self.config.public_url.rstrip('/')}/console/sessions/{session.id}"
            await self.mailer.send(
                Mail(to, *notification_mail(playbook, session, job, link, datetime.now(UTC)))
            )
