"""The conversation's activities. Their names are in recorded histories, so they never change."""

from dataclasses import dataclass

from temporalio import activity

from activities.services.conversation.agents import Agents
from activities.services.conversation.calls import CallJobs
from activities.services.conversation.commits import Commits
from activities.services.conversation.jobs import Jobs
from activities.services.conversation.turns import Turns
from domain.conversation.change import Change
from domain.conversation.payloads import (
    Attempt,
    CallProgress,
    CommitResult,
    Consultation,
    Parked,
    Recall,
    Recalled,
    Turn,
    TurnPlan,
)


@dataclass
class ConversationActivities:
    agents: Agents
    calls: CallJobs
    commits: Commits
    jobs: Jobs
    turns: Turns

    @activity.defn(name="recall")
    async def recall(self, request: Recall) -> Recalled:
        return await self.commits.recall(request)

    @activity.defn(name="read_turn")
    async def read_turn(self, request: Turn) -> TurnPlan:
        return await self.turns.read_turn(request)

    @activity.defn(name="consult_model")
    async def consult_model(self, consultation: Consultation) -> TurnPlan:
        return await self.agents.with_models(consultation)

    @activity.defn(name="commit")
    async def commit(self, change: Change) -> CommitResult:
        return await self.commits.commit(change)

    @activity.defn(name="attempt_job")
    async def attempt_job(self, attempt: Attempt) -> float | None:
        return await self.jobs.attempt(attempt)

    @activity.defn(name="call_system")
    async def call_system(self, attempt: Attempt) -> CallProgress:
        return await self.calls.attempt(attempt)

    @activity.defn(name="park")
    async def park(self, parked: Parked) -> None:
        await self.commits.park(parked)
