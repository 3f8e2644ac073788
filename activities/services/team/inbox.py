"""What an operator reads: the lists of sessions, and one session with all that surrounds it."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from activities.adapters.store.conversation.sessions import Sessions, Stage
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.store.reports.counters import Counters
from activities.services.playbook.contexts import Contexts
from activities.services.team.accounts import Accounts
from activities.services.team.sessions import EARLIER_SESSIONS, SessionReader
from domain.conversation.commands import AuditEntry
from domain.messages import Message
from domain.playbook.model import Playbook
from domain.session import Session
from domain.states import AGENTS, HandoffReason, SessionState
from domain.team.notifications import labelled_fields
from domain.team.operators import Operator

Tab = Literal["waiting", "mine", "others", "bot", "closed"]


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

    reader: SessionReader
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
        sessions = await self.reader.search(self.operator, query, self._contexts(context))
        return self._rows(sessions[:limit]), len(sessions) > limit

    async def newest_handoffs(self) -> list[InboxRow]:
        return await self._at_stage("waiting", None, 3, descending=True)

    def _contexts(self, context: str | None) -> list[str]:
        return [id for id in self.playbooks if context in (None, id)]

    def _mine(self, context: str | None) -> list[InboxRow]:
        return [entry for entry in self.owned if context in (None, entry.playbook.id)]

    async def _at_stage(
        self, stage: Stage, context: str | None, limit: int, descending: bool
    ) -> list[InboxRow]:
        contexts = [id for id in self._contexts(context) if stage == "closed" or self.live[id].total()]
        return self._rows(await self.reader.at_stage(self.operator, contexts, stage, limit, descending))

    def _rows(self, sessions: list[Session]) -> list[InboxRow]:
        return [InboxRow(each, self.playbooks[each.conversation.context]) for each in sessions]


@dataclass
class Inboxes:
    accounts: Accounts
    contexts: Contexts
    counters: Counters
    reader: SessionReader
    sessions: Sessions
    transcripts: Transcripts

    async def inbox_of(self, operator: Operator) -> Inbox:
        playbooks, owned = await asyncio.gather(self.reader.playbooks(operator), self.reader.owned(operator))
        live = await asyncio.gather(*map(self.counters.live, playbooks))
        owned.sort(key=_urgency)
        rows = [
            InboxRow(each, playbooks[id]) for each in owned if (id := each.conversation.context) in playbooks
        ]
        return Inbox(self.reader, operator, playbooks, dict(zip(playbooks, live, strict=True)), rows)

    async def details_of(self, session: Session, messages: int) -> SessionDetails:
        """With the latest `messages` of its transcript."""
        [session] = await self.reader.identified([session])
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


def _urgency(session: Session) -> tuple[int, float]:
    if session.unanswered_since:
        return 0, session.unanswered_since.timestamp()
    return 1, -session.updated_at.timestamp()
