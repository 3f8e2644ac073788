"""A month of a team's sessions, written as commits write them, and what each list then reads of the store."""

import asyncio
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

from redis.asyncio import Redis

from activities.adapters.keyring import Keyring
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.redis.live import Live
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.reports.counters import Counters
from activities.adapters.table.backends import open_table
from activities.adapters.table.port import Table
from activities.adapters.temporal.conversations import Conversations
from activities.config import Config
from activities.services.reports.overview import Overviews
from activities.services.reports.report import Reports
from activities.services.team.bookkeeping import Bookkeeping
from activities.services.team.inbox import Inboxes
from benchmarks.driver import new_id
from domain.conversation.change import Change
from domain.conversation.commands import Command
from domain.dialogue.progress import Progress
from domain.messages import Sender
from domain.reports.periods import Period, day_of
from domain.session import ConversationId
from domain.states import CloseReason, HandoffReason
from domain.states import SessionState as S
from domain.team.actions import apply_command
from domain.team.filters import SessionFilter
from domain.team.operators import API
from starters.wiring import Services
from tests.conversation.shop import FORM

PLAYBOOKS = {"vendas.yaml": f"id: vendas{FORM}teams: {{comercial: {{}}, suporte: {{}}}}"}
NAMES = ("Maria", "José", "Ana", "João", "Paula", "Pedro", "Lia")
SURNAMES = ("Silva", "Santos", "Oliveira")
# Of every 20 sessions: one with the bot, one waiting, one with an operator, three leads, 14 drop-outs.
FATES = ["bot", "waiting", "owned", *["lead"] * 3, *["dropped"] * 14]
OPERATORS = 13


def _services(stack, table):
    """The reads and writes here need nothing but the store."""
    unused = dict.fromkeys((Conversations, Keyring, Live, Redis))
    return Services(
        unused | {Table: table, Config: Config(), Playbooks: Playbooks(Path(stack.env["PROSA_PLAYBOOKS"]))}
    )


async def seed(stack, size, *, still_open):
    """Of `size` sessions over 30 days, the open ones or the closed ones."""
    services, now = _services(stack, open_table(stack.env["PROSA_STORE_URL"])), datetime.now(UTC)
    playbook = services[Playbooks].get("vendas")

    async def commit(change):
        await services[Sessions].transition_state(
            change.revisions, list(services[Bookkeeping].writes(playbook, change))
        )

    async def put(n, fate):
        at, name = now - timedelta(days=30) * (n + 1) / size, f"{NAMES[n % 7]} Cliente{n} {SURNAMES[n % 3]}"
        change = Change(conversation=ConversationId(context="vendas", contact=new_id()), at=at)
        session = change.open(
            None, str(uuid.uuid4()), Sender(phone=f"+5511{970_000_000 + n}", name=name), None
        )
        session.progress = Progress(topic="redes", fields={"pontos": 40, "prazo": "Urgente", "nome": name})
        for state in {"bot": [S.QUALIFYING], "dropped": [S.QUALIFYING, S.CLOSED]}.get(
            fate, [S.QUALIFYING, S.DATA_COLLECT, S.CONFIRM]
        ):
            session.transition_to(state, at=at)
        session.close_reason = None if session.is_open else CloseReason.IDLE
        await commit(change)
        if session.state is not S.CONFIRM:
            return
        session = (change := Change(conversation=change.conversation, at=at)).revise(session)
        session.transition_to(S.HANDOFF_PENDING, at=at)
        session.handoff_reason, session.team = HandoffReason.CONFIRMED, "comercial" if n % 3 else "suporte"
        session.labels = ["raro"] if n < 100 else []
        await commit(change)
        operator = "ana" if n < 100 else f"operator{n % OPERATORS}"
        for kind in {"owned": ["takeover"], "lead": ["takeover", "reply", "close"]}.get(fate, []):
            change = Change(conversation=change.conversation, at=change.at + timedelta(seconds=n % 700))
            apply_command(change, session, Command(kind=kind, operator=operator), new_id)
            await commit(change)
            session = change.revisions[0].session

    fates = [(n, fate) for n in range(size) if ((fate := FATES[n % 20]) in FATES[:3]) == still_open]
    for start in range(0, len(fates), 200):
        await asyncio.gather(*(put(*each) for each in fates[start : start + 200]))
    await services[Counters].settle("vendas", day_of(playbook, now))
    await services[Table].close()


class _Counting:
    """What a request reads is the same on both stores, and is what DynamoDB's time and bill follow."""

    def __init__(self, table):
        self.table, self.items = table, 0

    async def get(self, key):
        self.items += 1
        return await self.table.get(key)

    async def get_many(self, keys):
        self.items += len(keys)
        return await self.table.get_many(keys)

    async def query(self, partition, **options):
        page = await self.table.query(partition, **options)
        self.items += len(page.items)
        return page


async def items_read(stack):
    counting = _Counting(open_table(stack.env["PROSA_STORE_URL"]))
    services = _services(stack, counting)
    inbox, anything = await services[Inboxes].inbox_of(API), SessionFilter()
    playbooks, reads = list(inbox.playbooks.values()), {}
    for name, read in {
        "The queue": lambda: inbox.listing("waiting", anything, 40),
        "Closed, of a team": lambda: inbox.listing("closed", SessionFilter(team="suporte"), 40),
        "Closed, with a rare label": lambda: inbox.listing("closed", SessionFilter(label="raro"), 40),
        "Search: a phone": lambda: inbox.search("11970000001", anything, 40),
        "Search: a common surname": lambda: inbox.search("silva", anything, 40),
        "Search: two common names": lambda: inbox.search("maria santos", anything, 40),
        "Overview: 7 days": lambda: services[Overviews].overview_of(playbooks, 7),
        "Report: 30 days": lambda: services[Reports].report_of(playbooks, Period(days=30)),
    }.items():
        counting.items = 0
        await read()
        reads[name] = counting.items
    await counting.table.close()
    return reads
