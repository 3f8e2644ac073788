"""Who is at their desk, and how each team stands."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import BaseModel, Field

from activities.adapters.redis.live import RESYNC, SESSIONS, Live
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.team.accounts import AccountStore
from activities.adapters.store.team.workloads import Workloads
from activities.services.team.sessions import SessionReader
from domain.team.assignment import LEASE, MOST_CAPACITY, Availability
from domain.team.filters import facet
from domain.team.operators import Operator

MOST_COUNTED = 100


class AvailabilityChange(BaseModel):
    """What is left out stays as it is."""

    available: bool | None = None
    capacity: int | None = Field(default=None, ge=1, le=MOST_CAPACITY, strict=True)


class Presence(BaseModel):
    name: str
    available: bool
    capacity: int = Field(description="No session is assigned to an operator who owns this many")
    open: int


class TeamStatus(BaseModel):
    id_context: str
    id: str
    title: str
    assign: str
    waiting: int = Field(description=f"Counted up to {MOST_COUNTED}")
    members: list[Presence] = Field(description="Those who have an account that may answer the context")


@dataclass
class Availabilities:
    account_store: AccountStore
    live: Live
    reader: SessionReader
    sessions: Sessions
    workloads: Workloads

    async def of(self, operator: Operator) -> Presence:
        return await self._presence(await self.workloads.get(operator.name))

    async def everyone(self) -> dict[str, bool]:
        now = datetime.now(UTC)
        return {name: each.holds(now) for name, each in (await self.workloads.all()).items()}

    async def change(self, operator: Operator, wanted: AvailabilityChange, *, lapses: bool) -> Presence:
        until = datetime.now(UTC) + LEASE if lapses else None
        await self.workloads.change(operator.name, wanted.available, wanted.capacity, until)
        self.live.publish(SESSIONS, RESYNC)
        return await self.of(operator)

    async def keep(self, operator: Operator) -> None:
        """For an open console. A lapsed lease stays so: tomorrow's first tab must bring no customers."""
        availability, now = await self.workloads.get(operator.name), datetime.now(UTC)
        if availability.until and availability.holds(now):
            await self.workloads.extend(operator.name, availability.until, now + LEASE)

    async def teams(self, operator: Operator) -> list[TeamStatus]:
        playbooks, accounts, availabilities = await asyncio.gather(
            self.reader.playbooks(operator), self.account_store.all(), self.workloads.all()
        )
        teams = [
            (context, id, team) for context, each in playbooks.items() for id, team in each.teams.items()
        ]
        members = [each for each in accounts if any(each.name in team.members for *_, team in teams)]
        presences, queues = await asyncio.gather(
            asyncio.gather(
                *(self._presence(availabilities.get(each.name, Availability(each.name))) for each in members)
            ),
            asyncio.gather(
                *(
                    self.sessions.at_stage(context, "waiting", facet("team", id), limit=MOST_COUNTED)
                    for context, id, _ in teams
                )
            ),
        )
        return [
            TeamStatus(
                id_context=context,
                id=id,
                title=team.title,
                assign=team.assign,
                waiting=len(queue),
                members=[
                    presence
                    for account, presence in zip(members, presences, strict=True)
                    if account.name in team.members and account.can_answer(context)
                ],
            )
            for (context, id, team), (queue, _) in zip(teams, queues, strict=True)
        ]

    async def _presence(self, availability: Availability) -> Presence:
        owned = await self.sessions.owned_by(availability.name, MOST_CAPACITY)
        available = availability.holds(datetime.now(UTC))
        return Presence(
            name=availability.name, available=available, capacity=availability.capacity, open=len(owned)
        )
