"""One attempt at a step's call. Even a bug gives a result, so that the conversation never waits in vain."""

from dataclasses import dataclass

import structlog

from activities.adapters.store.conversation.state import ConversationStore
from activities.services.alerts import Alerts
from activities.services.steps.calls import Calls
from activities.services.whatsapp.sending import Sending
from domain.conversation.jobs import MakeCall
from domain.conversation.payloads import Attempt, CallProgress
from domain.errors import Unavailable
from domain.steps.calls import CallResult

log = structlog.get_logger()


@dataclass
class CallJobs:
    alerts: Alerts
    calls: Calls
    conversation_store: ConversationStore
    sending: Sending

    async def attempt(self, attempt: Attempt) -> CallProgress:
        conversation = attempt.conversation
        if not isinstance(job := await self.conversation_store.pending(conversation, attempt.job), MakeCall):
            return CallProgress()
        if job.cue:
            await self.sending.show_typing(job.cue)
        try:
            came = await self.calls.attempt(conversation, job)
        except Unavailable:
            raise
        except Exception:
            log.exception("bug", activity="call_system")
            await self.alerts.raise_alert("bug", "A step's call hit a bug. The log says where.")
            call = job.call.model_dump(include={"step", "number", "kind", "target"})
            failure = {"outcome": "failed", "cause": "Prosa hit a bug", "may_be_done": job.call.writes}
            came = CallResult.model_validate({"session_id": job.session_id, **call, **failure})
        return CallProgress(result=came) if isinstance(came, CallResult) else CallProgress(retry_in=came)
