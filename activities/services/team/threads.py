"""A session amid the contact's others, as one thread, with what is known of the person."""

import asyncio
from dataclasses import dataclass

from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.team.accounts import AccountStore
from activities.services.playbook.contexts import Contexts
from activities.services.team.sessions import SessionReader
from domain.conversation.commands import AuditEntry
from domain.messages import Message
from domain.playbook.sections import CannedReply
from domain.session import Session
from domain.team.customer import FilledField, answers_of, known_of, personalised
from domain.team.operators import Operator
from domain.team.rows import InboxRow

SESSIONS_AT_ONCE = 20


@dataclass(frozen=True)
class Chapter:
    """A session of a thread, with as many of its messages as are shown."""

    session: Session
    messages: list[Message]
    audit: list[AuditEntry]


@dataclass(frozen=True)
class SessionDetails(InboxRow):
    # Oldest first.
    thread: list[Chapter]
    has_older_messages: bool
    has_newer_messages: bool
    session_count: int
    known: list[tuple[str, str]]
    answers: list[FilledField]
    canned: list[CannedReply]
    # Those to whom it could be handed.
    colleagues: list[str]
    # Those lately used in its context.
    labels: list[str]

    @property
    def audit(self) -> list[AuditEntry]:
        return next(each.audit for each in self.thread if each.session.id == self.session.id)


@dataclass
class Threads:
    account_store: AccountStore
    contexts: Contexts
    reader: SessionReader
    sessions: Sessions

    async def details_of(self, operator: Operator, session: Session, messages: int) -> SessionDetails:
        """With so many `messages` back from the session's last, and as many of the sessions after it."""
        [session] = await self.reader.identified([session])
        own = min(messages, session.message_count)
        (before, has_older), (after, has_newer), (latest, _) = await asyncio.gather(
            self._beside(session, messages - own, later=False),
            self._beside(session, messages, later=True),
            self.sessions.of_conversation(session.conversation, limit=1, descending=True),
        )
        playbook, accounts, labels, thread = await asyncio.gather(
            self.contexts.playbook_of(session.conversation),
            self.account_store.all(),
            self.reader.labels(operator, session.conversation.context),
            asyncio.gather(
                *(
                    self._chapter(operator, each, each.message_count - n, n)
                    for each, n in [*reversed(before), (session, own)]
                ),
                *(self._chapter(operator, each, 0, n) for each, n in after),
            ),
        )
        newest = next((each for each in latest if each.user == session.user), session)
        return SessionDetails(
            session,
            playbook,
            thread=list(thread),
            has_older_messages=has_older or own < session.message_count,
            has_newer_messages=has_newer,
            session_count=newest.number,
            known=[(each.label, each.shown) for each in known_of(playbook, newest)],
            answers=answers_of(playbook, session),
            canned=[
                each.model_copy(update={"text": personalised(each.text, playbook, session, operator.name)})
                for each in playbook.canned
            ],
            colleagues=[
                each.name for each in accounts if each.can_answer(playbook.id) and each.name != session.owner
            ],
            labels=labels,
        )

    async def _beside(
        self, session: Session, room: int, *, later: bool
    ) -> tuple[list[tuple[Session, int]], bool]:
        """The nearest sessions, with how many messages of each fit, and whether any is left out."""
        shown: list[tuple[Session, int]] = []
        edge = session
        while neighbours := await self.sessions.beside(edge, later=later, limit=SESSIONS_AT_ONCE):
            edge = neighbours[-1]
            for each in (each for each in neighbours if each.user == session.user):
                if room <= 0:
                    return shown, True
                shown.append((each, min(room, each.message_count)))
                room -= max(1, each.message_count)
        return shown, room < 0

    async def _chapter(self, operator: Operator, session: Session, after: int, count: int) -> Chapter:
        messages: list[Message] = []
        cursor = None
        while len(messages) < count:
            limit = min(count - len(messages), 1000)
            page, cursor = await self.reader.messages(
                operator, session, after=after, limit=limit, cursor=cursor
            )
            messages += page
            if not cursor:
                break
        return Chapter(session, messages, await self.reader.audit_trail(session))
