"""Waiting on a model, for as long as its draft is still wanted."""

import asyncio
from contextlib import suppress
from datetime import timedelta

from temporalio import workflow
from temporalio.exceptions import ActivityError

from activities.conversation import ConversationActivities
from domain.conversation.payloads import Consultation, Turn, TurnPlan
from domain.whatsapp.business_phone import stepping_in
from workflows.conversation.mailbox import Mailbox
from workflows.running import ONCE

# After this many abandoned drafts the rules answer, so that someone who keeps typing is answered at all.
MOST_DRAFTS = 3
# How long a dead worker's draft is waited for. Each beat costs Temporal a write, and the first is due after
# a quarter of this, by when most calls are over.
HEARTBEAT = timedelta(seconds=10)


def needs_no_model(turn: Turn) -> bool:
    return bool(stepping_in(turn.batch, turn.session)) or any(
        each.drafts >= MOST_DRAFTS for each in turn.batch
    )


async def consult(mailbox: Mailbox, turn: Turn, plan: TurnPlan) -> TurnPlan | None:
    """The plan as a model improves it. None if it fails or is superseded, and the turn is then taken
    again."""
    draft = workflow.start_activity_method(
        ConversationActivities.consult_model,
        Consultation(turn=turn, reading=plan),
        schedule_to_close_timeout=timedelta(seconds=plan.consult),
        heartbeat_timeout=HEARTBEAT,
        retry_policy=ONCE,
        summary="Ask the model",
    )
    await workflow.wait_condition(lambda: draft.done() or mailbox.supersedes(turn.batch))
    superseded = mailbox.supersedes(turn.batch)
    draft.cancel()
    with suppress(ActivityError, asyncio.CancelledError):
        answer = await draft
        if not superseded:
            return answer
    for inbound in turn.batch:
        mailbox.amend(inbound.key, drafts=inbound.drafts + 1 if superseded else MOST_DRAFTS)
    return None
