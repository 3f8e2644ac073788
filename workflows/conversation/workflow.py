"""The conversation of one contact in one context. Handlers enqueue; one loop acts; the store arbitrates."""

import json
import uuid
from contextlib import suppress

from temporalio import workflow
from temporalio.common import RawValue

from activities.conversation import ConversationActivities as Activities
from domain.conversation.change import Change
from domain.conversation.commands import Command, Outcome, Refusal
from domain.conversation.deadlines import meet_deadline
from domain.conversation.opening import speak_first
from domain.conversation.payloads import (
    CommitResult,
    ConversationStatus,
    FinishedCall,
    Parked,
    Recall,
    Recalled,
    Start,
    Stored,
    Turn,
    TurnPlan,
)
from domain.conversation.turn import take_turn
from domain.errors import NotFound, ProsaError, Unavailable
from domain.messages import Inbound
from domain.states import SessionState
from domain.team.actions import apply_command
from workflows.conversation.alarm import Alarm
from workflows.conversation.drafting import consult, needs_no_model
from workflows.conversation.lifespan import Lifespan
from workflows.conversation.mailbox import CORRECTIONS, NO_INPUT, Mailbox
from workflows.conversation.outbox import Outbox
from workflows.conversation.visibility import show
from workflows.running import ActivityBug, run_briefly

MOST_CONFLICTS = 10


@workflow.defn(name="Conversation")
class Conversation:
    @workflow.init
    def __init__(self, start: Start) -> None:
        self._id = start.conversation
        self._mailbox = Mailbox(start.waiting)
        self._outbox = Outbox(start.conversation, self._mailbox)
        self._alarm = Alarm()
        self._stored = Stored()
        self._lifespan = Lifespan(self._mailbox, self._outbox, self._alarm)
        self._conflicts = 0

    @workflow.run
    async def run(self, start: Start) -> None:
        mailbox, lifespan = self._mailbox, self._lifespan
        await self._recall()
        while await self._goes_on():
            if mailbox.orders:
                await self._obey_next_order()
            elif mailbox.unreadable:
                await self._park("This signal is not valid.", mailbox.unreadable.popleft())
            elif mailbox.messages:
                await self._take_next_turn()
            elif mailbox.results:
                await self._take_next_result()
            elif self._alarm.is_due:
                await self._meet_deadline()
            else:
                await lifespan.wait()
        if not lifespan.is_finished:
            workflow.continue_as_new(Start(conversation=self._id, waiting=mailbox.messages))

    @workflow.signal
    def inbound(self, message: RawValue = NO_INPUT) -> None:
        self._mailbox.receive_message(message)

    @workflow.signal
    def takeover(self, request: RawValue = NO_INPUT) -> None:
        """Takes `{"operator": "ana"}`."""
        self._mailbox.receive_command(request, kind="takeover")

    @workflow.signal
    def command(self, command: RawValue = NO_INPUT) -> None:
        self._mailbox.receive_command(command)

    @workflow.update
    async def operate(self, command: Command) -> Outcome | None:
        """A command whose giver waits for the outcome, such as who won a takeover."""
        order = self._mailbox.order(command)
        await workflow.wait_condition(lambda: order.outcome is not None)
        return order.outcome

    @workflow.query
    def state(self) -> ConversationStatus:
        return ConversationStatus.of(self._stored, len(self._mailbox.messages), len(self._outbox))

    # A turn

    async def _take_next_turn(self) -> None:
        session = self._stored.session
        if not (session and session.state is SessionState.HUMAN):
            await self._mailbox.gather_burst()
            if self._mailbox.orders:
                return
        batch = self._mailbox.next_batch()
        if result := await self._take_turn(batch=batch):
            is_settled = not result.conflict or self._stored.erased
            self._mailbox.drop([inbound for inbound in batch if is_settled or inbound.key in result.seen])
            for key, placeholder in result.replaces.items():
                self._mailbox.amend(key, replaces=placeholder)

    async def _take_next_result(self) -> None:
        id, call = next(iter(self._mailbox.results.items()))
        result = await self._take_turn(batch=[], call=call)
        if result and all(job.id != id for job in result.pending):
            del self._mailbox.results[id]

    async def _take_turn(self, batch: list[Inbound], call: FinishedCall | None = None) -> CommitResult | None:
        """Its input leaves the mailbox only once the store has it; until then the loop decides again."""
        # A bug costs this turn, never the conversation: the second try only apologises and hands off.
        for failed in (False, True):
            session, gate = self._stored.session, self._stored.gate
            turn = Turn(
                conversation=self._id, batch=batch, call=call, at=workflow.now(), session=session, gate=gate
            )
            turn.failed, turn.rules_only = failed, needs_no_model(turn)
            with suppress(ActivityBug):
                return await self._answer(turn)
        await self._park(
            "This turn could not be stored.", turn.model_dump(mode="json")["call" if call else "batch"]
        )
        return CommitResult()

    async def _answer(self, turn: Turn) -> CommitResult | None:
        """None if a model's draft was abandoned."""
        plan: TurnPlan | None = TurnPlan()
        if turn.said or turn.call or (turn.amendments and workflow.patched(CORRECTIONS)):
            plan = await run_briefly(Activities.read_turn, turn, "Check the gate and ask the agent")
        if plan and plan.consult:
            plan = await consult(self._mailbox, turn, plan)
        if plan is None:
            return None
        if plan.repeat:
            self._adopt(plan.repeat)
            return plan.repeat
        with (change := self._new_change()).catching_bugs():
            change = take_turn(turn, plan, _new_id)
        return await self._commit(change, "the turn")

    # Operators and deadlines

    async def _obey_next_order(self) -> None:
        order = self._mailbox.orders[0]
        try:
            order.outcome = await self._obey(order.command)
        except ProsaError as refusal:
            order.outcome = Outcome(refusal=Refusal.of(refusal))
        except ActivityBug:
            await self._park("This command could not be stored.", order.command.model_dump(mode="json"))
            order.outcome = Outcome(
                refusal=Refusal.of(Unavailable("command_failed", "The command hit a bug."))
            )
        if order.outcome:
            self._mailbox.orders.popleft()

    async def _obey(self, command: Command) -> Outcome | None:
        """None after a conflict, for the loop to try again."""
        if command.kind == "renew":
            # It ends this run, so that an erasure can delete its history.
            self._lifespan.end_soon()
            return Outcome()
        stored = await self._recall(command)
        if stored.outcome or command.kind == "refresh":
            return stored.outcome or Outcome()
        named = stored.named
        if self._stored.erased or (named is None and command.kind != "open"):
            raise NotFound("unknown_session", "This conversation has no such session.")
        with (change := self._new_change()).catching_bugs():
            if named is None or command.kind == "open":
                speak_first(change, named, command, _new_id)
            else:
                apply_command(change, named, command, _new_id)
        result = await self._commit(change, f"the {command.kind}")
        return None if result.conflict else change.outcome

    async def _meet_deadline(self) -> None:
        with (change := self._new_change()).catching_bugs():
            meet_deadline(change, self._stored, _new_id)
        try:
            await self._commit(change, "the deadline")
        except ActivityBug:
            self._alarm.snooze()

    async def _park(self, cause: str, content: object) -> None:
        parked = Parked(
            conversation=self._id, id=_new_id(), cause=cause, content=json.dumps(content, default=repr)
        )
        with suppress(ActivityBug):
            await run_briefly(Activities.park, parked, "Park what cannot be handled")

    # The store

    def _new_change(self) -> Change:
        return Change(conversation=self._id, at=workflow.now())

    async def _recall(self, command: Command | None = None) -> Recalled:
        request = Recall(conversation=self._id, command=command)
        self._adopt(stored := await run_briefly(Activities.recall, request, "Read the conversation"))
        return stored

    async def _commit(self, change: Change, what: str) -> CommitResult:
        """After a conflict nothing is written, and the loop decides again from what the store holds."""
        self._adopt(stored := await run_briefly(Activities.commit, change, f"Commit {what}"))
        self._conflicts = self._conflicts + 1 if stored.conflict and not stored.seen else 0
        if self._conflicts >= MOST_CONFLICTS:
            self._conflicts = 0
            raise ActivityBug("The store keeps refusing the commit")
        return stored

    def _adopt(self, stored: Stored) -> None:
        """Take the store's word. Timers and side work derive from it."""
        if stored.erased or self._stored.erased:
            stored = Stored(erased=True)
        before, self._stored = self._stored.session, stored
        self._lifespan.count_step()
        self._alarm.set(stored.deadline)
        self._outbox.add(stored.pending)
        if before and stored.session and before.owner != stored.session.owner:
            self._outbox.hurry_sends()

    async def _goes_on(self) -> bool:
        if not self._lifespan.has_work:
            show(self.state())
        return await self._lifespan.goes_on()


def _new_id() -> str:
    """A task that was lost may have stored an id, which the random sequence alone would give out again."""
    return str(uuid.uuid5(workflow.uuid4(), workflow.now().isoformat()))
