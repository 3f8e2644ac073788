"""The team's standing chores. Each starts from what the store holds, so a restart only begins them again."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import structlog

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.redis.live import RESYNC, SESSIONS, Event, Live
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.reports.counters import Counters
from activities.adapters.store.team.accounts import AccountStore
from activities.adapters.store.team.backfill import BackfillMark
from activities.adapters.store.team.outlines import Outlines
from activities.adapters.table.port import ConditionFailed, Table
from activities.services.playbook.contexts import Contexts
from activities.services.team.assignment import Assigner
from domain.errors import ProsaError, TooLarge
from domain.playbook.model import Playbook
from domain.reports.periods import day_of
from domain.session import Session
from domain.states import AGENTS
from domain.team.search import new_terms

log = structlog.get_logger()

# Events say when to look. This is for one that Redis lost, or that came before a lagging index had caught up.
LOOK_SECONDS = 3
SWEEP_SECONDS = 15
SETTLE_SECONDS = 900
# A takeover that was on its way when its operator lost access commits within this time.
IN_FLIGHT = timedelta(minutes=2)
BACKFILL_PAGE = 50


@dataclass
class Supervisor:
    account_store: AccountStore
    assigner: Assigner
    backfill_mark: BackfillMark
    contexts: Contexts
    counters: Counters
    live: Live
    outlines: Outlines
    playbooks: Playbooks
    sessions: Sessions
    table: Table

    def __post_init__(self) -> None:
        self._outlined: set[Playbook] = set()
        self._swept_at: datetime | None = None

    async def run(self) -> None:
        """Until cancelled."""
        await asyncio.gather(
            self._on_changes(self._outline),
            self._on_changes(self._assign),
            _every(SWEEP_SECONDS, self._return_stranded),
            _every(SETTLE_SECONDS, self._settle_counters),
            self._backfill(),
        )

    async def _on_changes(self, chore: Callable[[], Awaitable[None]]) -> None:
        with self.live.listen(SESSIONS) as events:
            while True:
                await _surviving(chore)
                with suppress(TimeoutError):
                    async with asyncio.timeout(LOOK_SECONDS):
                        while not _concerns_people(await events.get()):
                            pass
                while not events.empty():
                    events.get_nowait()

    async def _outline(self) -> None:
        served = self.playbooks.all()
        for playbook in set(served) - self._outlined:
            with suppress(TooLarge):
                await self.outlines.put(playbook)
        self._outlined = set(served)

    async def _assign(self) -> None:
        if any(team.assign == "auto" for each in self.playbooks.all() for team in each.teams.values()):
            await self.assigner.assign_all()

    async def _return_stranded(self) -> None:
        """Whoever takes access away does this at once, but may die first."""
        began, since = datetime.now(UTC), self._swept_at
        for account in await self.account_store.all():
            if since is None or (account.changed_at and account.changed_at > since - IN_FLIGHT):
                await self.assigner.return_stranded(account)
        self._swept_at = began

    async def _settle_counters(self) -> None:
        for playbook in await self.contexts.all_playbooks():
            await self.counters.settle(playbook.id, day_of(playbook, datetime.now(UTC)))

    async def _backfill(self) -> None:
        while not await _surviving(self._index_earlier_sessions):
            await asyncio.sleep(SWEEP_SECONDS)

    async def _index_earlier_sessions(self) -> None:
        """Once for a store: format 1 has no facets, no outlines, and no index of names' words."""
        is_done, cursor = await self.backfill_mark.get()
        contexts: set[str] = set()
        while not is_done:
            sessions, cursor = await self.sessions.in_state(None, limit=BACKFILL_PAGE, cursor=cursor)
            for context in {each.conversation.context for each in sessions} - contexts:
                await self.outlines.add_id(context)
                contexts.add(context)
            await asyncio.gather(*map(self._index, sessions))
            await self.backfill_mark.put(cursor)
            is_done = cursor is None

    async def _index(self, session: Session) -> None:
        playbook, indexed = await self.contexts.playbook_of(session.conversation), len(session.terms)
        while terms := new_terms(playbook, session):
            session.terms += terms
        # A commit that came first has indexed it, and an erasure has left nothing to index.
        with suppress(ConditionFailed):
            await self.table.transact(self.sessions.index_anew(session, session.terms[indexed:]))


def _concerns_people(event: Event) -> bool:
    """Not a receipt, or a turn that leaves a session with the bot."""
    return event == RESYNC or ("state" in event and event["state"] not in AGENTS)


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await _surviving(chore)
        await asyncio.sleep(seconds)


async def _surviving(chore: Callable[[], Awaitable[None]]) -> bool:
    """Whether it finished. An outage or a bug must not end the chores for good."""
    try:
        await chore()
    except ProsaError as error:
        log.warning("chore_put_off", chore=chore.__name__, code=error.code)
    except Exception:
        log.exception("bug", chore=chore.__name__)
    else:
        return True
    return False
