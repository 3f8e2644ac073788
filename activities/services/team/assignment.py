"""Giving waiting customers to free members, and taking them from operators who have lost access.

Both are commands like an operator's, decided from what the store holds and refused if that has changed. So
any number of processes may do this at once, and one that dies leaves nothing half done.
"""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.team.accounts import AccountStore
from activities.adapters.store.team.workloads import Workloads
from activities.adapters.temporal.conversations import Conversations
from activities.services.team.sessions import SessionReader
from domain.conversation.commands import SYSTEM, Command, Outcome, Refusal
from domain.errors import Conflict, TimedOut
from domain.playbook.model import Playbook
from domain.session import Session
from domain.team.assignment import MOST_CAPACITY, Availability, Workload, member_for, waiting_since
from domain.team.filters import facet
from domain.team.operators import API, Account

# Of each queue. More than one, since a lagging index still lists those just served.
HEADS = 10
# Some of these have been passed over by everyone who is free, and must not hide the others.
TO_MOVE = 50
RETURNS_AT_ONCE = 20
ASK_SECONDS = 10


@dataclass
class AssignmentCheck:
    workloads: Workloads

    async def refusal(self, command: Command) -> Outcome | None:
        """The commit has the same condition. Asking first turns its conflict into an answer."""
        availability = await self.workloads.get(command.to or SYSTEM)
        if availability.version == command.workload_version and availability.holds(datetime.now(UTC)):
            return None
        return Outcome(
            refusal=Refusal.of(Conflict("workload_changed", f"{command.to} may no longer be free."))
        )


@dataclass
class Assigner:
    account_store: AccountStore
    conversations: Conversations
    reader: SessionReader
    sessions: Sessions
    workloads: Workloads

    async def assign_all(self) -> None:
        """One at a time, since each changes who is next. It ends when nobody who waits has anyone free."""
        passed: set[str] = set()
        has_timed_out = False
        while match := await self._next(passed):
            session, member = match
            if has_timed_out:
                # One stuck conversation must not hold up the queue, but in an outage nobody may jump it.
                await self._ask(session, kind="refresh")
            try:
                outcome = await self._ask(
                    session, kind="assign", to=member.name, team=session.team, workload_version=member.version
                )
            except TimedOut:
                outcome = None
            has_timed_out = outcome is None
            if outcome is None or (outcome.refusal and outcome.refusal.code != "workload_changed"):
                passed.add(session.id)

    async def return_stranded(self, account: Account) -> None:
        """Put the sessions that their owner may no longer answer back in their queues."""
        if account.sees_everything and not account.is_revoked:
            return
        owned = await self.sessions.owned_by(account.name, 2 * MOST_CAPACITY)
        stranded = sorted(
            (each for each in owned if not account.can_answer(each.conversation.context)), key=waiting_since
        )
        for start in range(0, len(stranded), RETURNS_AT_ONCE):
            await asyncio.gather(
                *(self._ask(each, kind="requeue") for each in stranded[start : start + RETURNS_AT_ONCE])
            )

    async def _next(self, passed: set[str]) -> tuple[Session, Availability] | None:
        now = datetime.now(UTC)
        # Read before their sessions are counted, so that one gained meanwhile shows as a changed version.
        available = [each for each in (await self.workloads.all()).values() if each.holds(now)]
        if not available:
            return None
        playbooks, accounts = await asyncio.gather(self.reader.playbooks(API), self.account_store.all())
        present = {each.name for each in available}
        rosters = {
            (playbook.id, id): roster
            for playbook in playbooks.values()
            for id in playbook.teams
            if (roster := _roster(playbook, id, accounts) & present)
        }
        queues = await asyncio.gather(*(self._waiting(*place) for place in rosters))
        waiting = [
            (session, roster)
            for queue, roster in zip(queues, rosters.values(), strict=True)
            for session in queue
            if session.id not in passed
        ]
        needed = {name for _, roster in waiting for name in roster}
        workloads = await asyncio.gather(*(self._workload(each) for each in available if each.name in needed))
        for session, roster in sorted(waiting, key=lambda each: waiting_since(each[0])):
            if member := member_for(session, roster, workloads):
                return session, member
        return None

    async def _waiting(self, context: str, team: str) -> list[Session]:
        cursor = None
        while True:
            queued, cursor = await self.sessions.at_stage(
                context, "waiting", facet("team", team), limit=HEADS, cursor=cursor
            )
            if queued or not cursor:
                break
        return (
            queued
            + (await self.sessions.at_stage(context, "human", facet("to_move", team), limit=TO_MOVE))[0]
        )

    async def _workload(self, availability: Availability) -> Workload:
        return Workload(availability, await self.sessions.owned_by(availability.name, 2 * MOST_CAPACITY))

    async def _ask(self, session: Session, **details: Any) -> Outcome:
        """It needs no id: once it has committed, the session's owner is no longer the expected one."""
        command = Command(operator=SYSTEM, session_id=session.id, expected_owner=session.owner, **details)
        return await self.conversations.ask(session.conversation, command, ASK_SECONDS)


def _roster(playbook: Playbook, team_id: str, accounts: list[Account]) -> set[str]:
    team = playbook.teams[team_id]
    members = team.members if team.assign == "auto" else ()
    return {each.name for each in accounts if each.name in members and each.can_answer(playbook.id)}
