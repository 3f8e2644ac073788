"""A step's call: a few tries, and never a second write unless it is known to be harmless."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from activities.adapters.keyring import Keyring
from activities.adapters.steps.outcomes import Answered, CallFailed
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.steps import CallLog, CallLogs
from activities.adapters.table.port import ConditionFailed
from activities.services.alerts import Alerts
from activities.services.playbook.contexts import Contexts
from activities.services.steps.targets import Targets
from domain.conversation.jobs import MakeCall
from domain.errors import Unavailable
from domain.playbook.model import Playbook
from domain.session import ConversationId
from domain.steps.calls import Call, CallResult

# Seconds before the second try and the third, which is the last.
PAUSES = (0.5, 1.5)
MOMENT = 1.0


@dataclass
class Calls:
    alerts: Alerts
    contexts: Contexts
    keyring: Keyring
    logs: CallLogs
    sessions: Sessions
    targets: Targets

    async def attempt(self, conversation: ConversationId, job: MakeCall) -> CallResult | float:
        """The result, or the seconds until the next try. Once there is a result, every attempt returns it."""
        log = await self.logs.get(conversation, job.key)
        log = log or CallLog(key=job.key, session_id=job.session_id, started_at=datetime.now(UTC))
        if log.result:
            return log.result
        playbook = await self.contexts.playbook_of(conversation)
        try:
            obstacle = await self._obstacle(conversation, playbook, job.call, log)
            if not obstacle and self.targets.is_busy(job.call):
                return MOMENT
            ending = obstacle or await self._try(conversation, playbook, job.call, log)
            if (
                isinstance(ending, CallFailed)
                and _may_repeat(playbook, job.call, log)
                and not ending.is_final
            ):
                await self.logs.save(conversation, log)
                return PAUSES[log.tries - 1]
            return await self._finish(conversation, job.call, log, ending)
        except ConditionFailed:
            # Another attempt got there first, or the contact was erased and the job with it.
            return MOMENT

    async def _obstacle(
        self, conversation: ConversationId, playbook: Playbook, call: Call, log: CallLog
    ) -> CallFailed | None:
        """Why this try must not be made."""
        log.may_be_done |= log.is_out
        if log.tries and not _may_repeat(playbook, call, log):
            return CallFailed("the worker stopped before the answer came", is_final=True)
        if log.tries:
            # By now an operator may be doing the same thing by hand.
            session = await self.sessions.get(log.session_id)
            calling = session and session.is_with_bot and session.progress.calling
            if not calling or calling.number != call.number:
                return CallFailed("it failed, and the bot had moved on before the next try", is_final=True)
        elif call.kind in ("http", "python", "query"):
            digest = self.keyring.digest("call", call.model_dump_json(include={"text", "headers", "data"}))
            limit = playbook.calls_per_hour
            if not await self.logs.admit(conversation, call.step, digest, limit, datetime.now(UTC)):
                cause = f"it was not made: this contact has had {limit} different ones in an hour"
                return CallFailed(f"{cause} (calls_per_hour)", is_final=True)
        return None

    async def _try(
        self, conversation: ConversationId, playbook: Playbook, call: Call, log: CallLog
    ) -> Answered | CallFailed:
        log.tries += 1
        if call.writes:
            log.is_out = True
            await self.logs.save(conversation, log)
        try:
            ending: Answered | CallFailed = await self.targets.reach(
                playbook, conversation.contact, call, log.key
            )
        except CallFailed as failure:
            ending = failure
            log.may_be_done |= call.writes and failure.may_be_done
        log.is_out = False
        if isinstance(ending, Answered) and ending.is_refusal and log.may_be_done:
            # What stands in its way may be the earlier try, done or still under way.
            return CallFailed(
                f"a try went unanswered, and the next got HTTP {ending.status}", status=ending.status
            )
        return ending

    async def _finish(
        self, conversation: ConversationId, call: Call, log: CallLog, ending: Answered | CallFailed
    ) -> CallResult:
        result = log.result = call.result(
            log.session_id, "failed" if isinstance(ending, CallFailed) else "ok"
        )
        result.status, result.tries = ending.status, log.tries
        result.seconds = round((datetime.now(UTC) - log.started_at).total_seconds(), 3)
        if isinstance(ending, CallFailed):
            result.cause, result.may_be_done = ending.cause, log.may_be_done
            await self._alert(conversation, call, result)
        elif ending.is_refusal:
            result.outcome = "refused"
        else:
            result.value, result.file = ending.value, ending.file
        # If the store is away, the workflow's history is the one place left for a result that is in hand.
        with suppress(Unavailable):
            await self.logs.save(conversation, log)
        return result

    async def _alert(self, conversation: ConversationId, call: Call, result: CallResult) -> None:
        detail = f"In {conversation.context}, the step {call.summary} failed: {result.cause}."
        if result.may_be_done:
            detail += f" It may have been done: check before repeating it (session {result.session_id})."
        await self.alerts.raise_alert(f"call_failed:{conversation.context}:{call.step}", detail)


def _may_repeat(playbook: Playbook, call: Call, log: CallLog) -> bool:
    system = playbook.systems.get(call.target)
    is_idempotent = system.idempotent if system else call.idempotent
    return log.tries <= len(PAUSES) and (is_idempotent or not log.may_be_done)
