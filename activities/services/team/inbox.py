"""What an operator reads: the lists of sessions, and one session with all that surrounds it."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from activities.adapters.store.access.users import Users
from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.sessions import Listing, Sessions, Stage, stage_of
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.store.reports.counters import Counters
from activities.services.access.directory import Directory
from activities.services.playbook.contexts import Contexts
from activities.services.team.accounts import Accounts
from activities.services.team.sessions import SessionReader
from domain.conversation.commands import AuditEntry
from domain.messages import Message
from domain.playbook.model import Playbook
from domain.session import ConversationId, Session
from domain.states import AGENTS, HandoffReason, SessionState
from domain.team.notifications import labelled_fields
from domain.team.operators import Operator
from domain.team.search import term_for

Tab = Literal["waiting", "mine", "others", "bot", "closed"]

MOST_OWNED = 500
MOST_MATCHES = 200
EARLIER_SESSIONS = 10


@dataclass(frozen=True)
class InboxRow:
    session: Session
    playbook: Playbook

    @property
    def name(self) -> str | None:
        """The name that the customer gave, or else their profile's."""
        fields = self.session.progress.known | self.session.progress.fields
        given = (fields.get(field.id) for field in self.playbook.collect if field.type == "name")
        return next((str(name) for name in given if name), self.session.sender.name)

    @property
    def gist(self) -> str:
        """The last message, unless it is the mere yes to a summary: then what the summary said."""
        session = self.session
        spoke_at, handoff_at = session.customer_spoke_at, session.handoff_at
        is_new_lead = session.handoff_reason is HandoffReason.CONFIRMED and not session.owner
        if is_new_lead and spoke_at and handoff_at and spoke_at <= handoff_at:
            return " · ".join(value for _, value in labelled_fields(self.playbook, session)[:3])
        return session.preview

    @property
    def waiting_since(self) -> datetime | None:
        if self.session.state is SessionState.HANDOFF_PENDING:
            return self.session.handoff_at
        return self.session.unanswered_since if self.session.is_open else None

    @property
    def due_at(self) -> datetime | None:
        """When the wait passes its target. One that began out of hours counts from the opening."""
        if not self.waiting_since:
            return None
        handoff = None if self.session.owner else self.playbook.handoff
        seconds = handoff.target if handoff else self.playbook.timers.unanswered
        return self.playbook.next_opening(self.waiting_since) + timedelta(seconds=seconds)


@dataclass(frozen=True)
class SessionDetails(InboxRow):
    messages: list[Message]
    has_older_messages: bool
    audit: list[AuditEntry]
    earlier: list[Session]
    # Those to whom it could be handed.
    colleagues: list[str]


@dataclass(frozen=True)
class Inbox:
    """One operator's, as of one request."""

    source: "Inboxes"
    operator: Operator
    playbooks: dict[str, Playbook]
    live: dict[str, Counter[str]]
    owned: list[InboxRow]

    def counts(self, context: str | None = None) -> dict[Tab, int]:
        live = sum((self.live[id] for id in self._contexts(context)), Counter[str]())
        mine = len(self._mine(context))
        return {
            "waiting": live[SessionState.HANDOFF_PENDING],
            "mine": mine,
            "others": max(0, live[SessionState.HUMAN] - mine),
            "bot": sum(live[state] for state in AGENTS),
        }

    async def listing(self, view: Tab, context: str | None, limit: int) -> tuple[list[InboxRow], bool]:
        """The first `limit`, and whether there are more. Whoever has waited longest comes first."""
        if view == "mine":
            entries = self._mine(context)
        elif view == "others":
            entries = await self._at_stage("human", context, limit + 1 + len(self.owned), descending=True)
            entries = [entry for entry in entries if entry.session.owner != self.operator.name]
        else:
            entries = await self._at_stage(view, context, limit + 1, descending=view != "waiting")
        return entries[:limit], len(entries) > limit

    async def search(self, query: str, context: str | None, limit: int) -> tuple[list[InboxRow], bool]:
        """By the start of a name, surname or address, or by a phone. Open sessions come first."""
        term = term_for(query.strip())
        sessions = (await self.source.sessions.matching(term, limit=MOST_MATCHES))[0] if term[1:] else []
        sessions += await self._of_user(query)
        contexts = self._contexts(context)
        found = {each.id: each for each in sessions if each.conversation.context in contexts}
        sessions = sorted(found.values(), key=lambda each: (each.is_open, each.updated_at), reverse=True)
        return await self.source.rows(self.playbooks, sessions[:limit]), len(sessions) > limit

    async def newest_handoffs(self) -> list[InboxRow]:
        return await self._at_stage("waiting", None, 3, descending=True)

    async def _of_user(self, email: str) -> list[Session]:
        """A paired sender's messages need not carry the address that the directory knows them by."""
        user = await self.source.directory.find_user(email)
        if not user:
            return []
        listings: list[Listing] = [
            await self.source.sessions.of_conversation(
                ConversationId(context=playbook.id, contact=contact), limit=EARLIER_SESSIONS, descending=True
            )
            for contact in await self.source.contacts.of_user(user.id)
            for playbook in self.playbooks.values()
            if playbook.is_private
        ]
        return [session for listing, _ in listings for session in listing if session.user == user.id]

    def _contexts(self, context: str | None) -> list[str]:
        return [id for id in self.playbooks if context in (None, id)]

    def _mine(self, context: str | None) -> list[InboxRow]:
        return [entry for entry in self.owned if context in (None, entry.playbook.id)]

    async def _at_stage(
        self, stage: Stage, context: str | None, limit: int, descending: bool
    ) -> list[InboxRow]:
        listings: list[Listing] = await asyncio.gather(
            *(
                self.source.sessions.at_stage(id, stage, limit=min(limit, 1000), descending=descending)
                for id in self._contexts(context)
                if stage == "closed" or self.live[id].total()
            )
        )
        sessions = [session for listing, _ in listings for session in listing]
        sessions.sort(key=lambda session: stage_of(session)[1], reverse=descending)
        return await self.source.rows(self.playbooks, sessions[:limit])


@dataclass
class Inboxes:
    accounts: Accounts
    contexts: Contexts
    contacts: Contacts
    counters: Counters
    directory: Directory
    reader: SessionReader
    sessions: Sessions
    transcripts: Transcripts
    users: Users

    async def inbox_of(self, operator: Operator) -> Inbox:
        playbooks, (owned, _) = await asyncio.gather(
            self.reader.playbooks(operator), self.sessions.owned_by(operator.name, limit=MOST_OWNED)
        )
        live = await asyncio.gather(*map(self.counters.live, playbooks))
        owned.sort(key=_urgency)
        entries = await self.rows(playbooks, owned)
        return Inbox(self, operator, playbooks, dict(zip(playbooks, live, strict=True)), entries)

    async def identified(self, sessions: list[Session]) -> list[Session]:
        """Copies to show the team, in which a directory user goes by their name and address there."""
        users = await asyncio.gather(*map(self.users.get, {each.user for each in sessions if each.user}))
        profiles = {user.id: user.profile for user in users if user}

        def shown(session: Session) -> Session:
            if not (profile := profiles.get(session.user or "")):
                return session
            facts = {"name": profile.name or session.sender.name, "email": profile.email}
            return session.model_copy(update={"sender": session.sender.model_copy(update=facts)})

        return list(map(shown, sessions))

    async def details_of(self, session: Session, messages: int) -> SessionDetails:
        """With the latest `messages` of its transcript."""
        [session] = await self.identified([session])
        playbook, transcript, audit, (sessions, _), accounts = await asyncio.gather(
            self.contexts.playbook_of(session.conversation),
            self._latest(session, messages),
            self.sessions.audit_trail(session.id),
            self.sessions.of_conversation(session.conversation, limit=EARLIER_SESSIONS + 1, descending=True),
            self.accounts.all_operators(),
        )
        return SessionDetails(
            session,
            playbook,
            messages=transcript,
            has_older_messages=session.message_count > messages,
            audit=audit,
            earlier=[each for each in sessions if each.id != session.id and each.user == session.user],
            colleagues=[
                each.name for each in accounts if each.can_answer(playbook.id) and each.name != session.owner
            ],
        )

    async def _latest(self, session: Session, count: int) -> list[Message]:
        after = max(0, session.message_count - count)
        messages, cursor = await self.transcripts.of(session.id, after=after, limit=1000)
        while cursor:
            more, cursor = await self.transcripts.of(session.id, after=after, limit=1000, cursor=cursor)
            messages += more
        return messages

    async def rows(self, playbooks: dict[str, Playbook], sessions: list[Session]) -> list[InboxRow]:
        """Only those in the given contexts."""
        visible = [session for session in sessions if session.conversation.context in playbooks]
        return [
            InboxRow(each, playbooks[each.conversation.context]) for each in await self.identified(visible)
        ]


def _urgency(session: Session) -> tuple[int, float]:
    if session.unanswered_since:
        return 0, session.unanswered_since.timestamp()
    return 1, -session.updated_at.timestamp()
