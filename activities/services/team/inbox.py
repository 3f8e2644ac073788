"""An operator's lists of sessions."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from activities.adapters.store.conversation.session_items import Stage
from activities.adapters.store.reports.counters import Counters
from activities.services.team.search import Search
from activities.services.team.sessions import SessionReader
from domain.playbook.model import Playbook
from domain.session import Session
from domain.states import AGENTS, SessionState
from domain.team.filters import SessionFilter
from domain.team.operators import Operator
from domain.team.rows import InboxRow

Tab = Literal["waiting", "mine", "others", "bot", "closed"]


@dataclass(frozen=True)
class Inbox:
    """One operator's, as of one request."""

    reader: SessionReader
    finder: Search
    operator: Operator
    playbooks: dict[str, Playbook]
    # The ids of those that were renamed or removed.
    former: set[str]
    live: dict[str, Counter[str]]
    own_sessions: list[Session]

    @property
    def owned(self) -> list[InboxRow]:
        return self._rows(self.own_sessions)

    def counts(self, context: str | None = None) -> dict[Tab, int]:
        wanted = SessionFilter(context)
        live = sum((self.live[id] for id in self._contexts(wanted)), Counter[str]())
        mine = sum(map(wanted.admits, self.own_sessions))
        return {
            "waiting": live[SessionState.HANDOFF_PENDING],
            "mine": mine,
            "others": max(0, live[SessionState.HUMAN] - mine),
            "bot": sum(live[state] for state in AGENTS),
        }

    async def listing(self, view: Tab, wanted: SessionFilter, limit: int) -> tuple[list[InboxRow], bool]:
        """The first `limit`, and whether there are more. Whoever has waited longest comes first."""
        if view == "mine":
            sessions = list(filter(wanted.admits, self.own_sessions))
        else:
            stage: Stage = "human" if view == "others" else view
            sessions = await self._at_stage(stage, wanted, limit + 1, descending=view != "waiting")
        return self._rows(sessions[:limit]), len(sessions) > limit

    async def search(self, query: str, wanted: SessionFilter, limit: int) -> tuple[list[InboxRow], bool]:
        sessions = await self.finder.find(self.operator, self._contexts(wanted), query, wanted, limit + 1)
        return self._rows(sessions[:limit]), len(sessions) > limit

    async def newest_handoffs(self) -> list[InboxRow]:
        return self._rows(await self._at_stage("waiting", SessionFilter(), 3, descending=True))

    def _contexts(self, wanted: SessionFilter) -> dict[str, Playbook]:
        return {
            id: playbook
            for id, playbook in self.playbooks.items()
            if not wanted.context or id == wanted.context
        }

    async def _at_stage(
        self, stage: Stage, wanted: SessionFilter, limit: int, descending: bool
    ) -> list[Session]:
        contexts = [id for id in self._contexts(wanted) if stage == "closed" or self.live[id].total()]
        return await self.reader.at_stage(
            self.operator, contexts, stage, wanted, limit=limit, descending=descending
        )

    def _rows(self, sessions: list[Session]) -> list[InboxRow]:
        return [InboxRow(each, self.playbooks[each.conversation.context]) for each in sessions]


@dataclass
class Inboxes:
    counters: Counters
    reader: SessionReader
    search: Search

    async def inbox_of(self, operator: Operator) -> Inbox:
        playbooks, owned = await asyncio.gather(self.reader.playbooks(operator), self.reader.owned(operator))
        live = dict(zip(playbooks, await asyncio.gather(*map(self.counters.live, playbooks)), strict=True))
        owned = sorted((each for each in owned if each.conversation.context in playbooks), key=_urgency)
        return Inbox(
            self.reader, self.search, operator, playbooks, await self.reader.former(playbooks), live, owned
        )


def _urgency(session: Session) -> tuple[int, float]:
    if session.unanswered_since:
        return 0, session.unanswered_since.timestamp()
    return 1, -session.updated_at.timestamp()
