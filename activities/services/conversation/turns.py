"""Planning a turn: the gate first, then the agent."""

from contextlib import suppress
from dataclasses import dataclass

from activities.adapters.store.conversation.seen import SeenStore
from activities.adapters.store.llm import Draft, Drafts
from activities.adapters.table.port import ConditionFailed, Table
from activities.config import Config
from activities.services.access.gate import Gatekeeper
from activities.services.alerts import Alerts
from activities.services.conversation.agents import Agents
from activities.services.conversation.commits import Commits
from activities.services.playbook.contexts import Contexts
from domain.access.loops import quiet_in_a_loop
from domain.conversation.payloads import Gate, Turn, TurnPlan, Verdict
from domain.conversation.turn import session_to_answer
from domain.llm.wording import carry_on
from domain.session import Session, Usage


@dataclass
class Turns:
    agents: Agents
    alerts: Alerts
    commits: Commits
    config: Config
    contexts: Contexts
    gatekeeper: Gatekeeper
    seen: SeenStore
    table: Table

    async def read_turn(self, turn: Turn) -> TurnPlan:
        """A turn that is taken again keeps what a model's earlier drafts spent, heard and already said."""
        drafts = await self._earlier_drafts(turn) if turn.said else {}
        if not drafts:
            return await self._plan(turn, {})
        if said := "".join(draft.said for draft in drafts.values()):
            turn = turn.model_copy(update={"rules_only": True})
        heard = {key: draft.transcription for key, draft in drafts.items() if draft.transcription}
        plan = await self._plan(turn, heard)
        plan.usage = Usage(calls=sum(draft.calls for draft in drafts.values()))
        if said:
            user = plan.verdict.user if plan.verdict else None
            carry_on(plan, said, session_to_answer(turn, user).progress)
        return plan

    async def _plan(self, turn: Turn, transcriptions: dict[str, str]) -> TurnPlan:
        playbook = await self.contexts.playbook_of(turn.conversation)
        verdict = None
        if not turn.said:
            # An edit or a call's result belongs to a session whose user was admitted.
            verdict = Verdict(user=turn.session.user) if turn.session and turn.session.user else None
        elif playbook.is_private and await self._is_orphaned(turn):
            turn = turn.model_copy(update={"failed": True})
        elif playbook.is_private:
            # A commit would catch a repeat too, but only after the gate had made a new code for it.
            if not turn.said[-1].user and (repeat := await self._repeat(turn)):
                return repeat
            verdict = await self.gatekeeper.check(playbook, turn.conversation, turn.said, turn.gate, turn.at)
            if not verdict.user:
                verdict = quiet_in_a_loop(verdict, turn)
                await self._alert_of_loop(turn, turn.gate, verdict.gate)
            if not (verdict.user and turn.to_answer(verdict)):
                return TurnPlan(verdict=verdict, loop=turn.session and turn.session.loop)
        plan = await self.agents.by_rules(playbook, turn, verdict, transcriptions)
        await self._alert_of_loop(turn, turn.session, plan)
        return (plan.consult and await self._repeat(turn)) or plan

    async def _alert_of_loop(
        self, turn: Turn, before: Gate | Session | None, after: Gate | TurnPlan | None
    ) -> None:
        was_quiet, is_quiet = (bool(each and each.loop and each.loop.is_quiet) for each in (before, after))
        if is_quiet and not was_quiet:
            detail = f"An auto-responder kept answering the bot in {turn.conversation}."
            await self.alerts.raise_alert("loop", f"{detail} The bot is quiet there until a person writes.")

    async def _is_orphaned(self, turn: Turn) -> bool:
        """A public session whose playbook was removed under a waiting message goes to a person."""
        session = turn.session
        if not (session and session.is_open and not session.user):
            return False
        return await self.contexts.playbook_for(turn.conversation.context) is None

    async def _repeat(self, turn: Turn) -> TurnPlan | None:
        if await self.seen.of_batch(turn.conversation, [i for i in turn.batch if not i.replaces]):
            return TurnPlan(repeat=await self.commits.conflict(turn.conversation, turn.batch))
        return None

    async def _earlier_drafts(self, turn: Turn) -> dict[str, Draft]:
        """Sentences may also have gone out before a commit that conflicted, unknown to the workflow."""
        last, abandoned = turn.said[-1], any(inbound.drafts for inbound in turn.said)
        if not (abandoned or (self.config.model and last.stream == "sentence")):
            return {}
        drafts = Drafts(self.table, turn.conversation, turn.at)
        if abandoned and last.stream == "sentence":
            with suppress(ConditionFailed):
                await drafts.seal(last.key)
        return await drafts.of([inbound.key for inbound in turn.said])
