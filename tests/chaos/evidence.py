"""All that the checker may know, as plain data: read through the public API, Temporal and the stand-ins."""

import asyncio
import re
import time
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime, timedelta

from temporalio.client import WorkflowQueryFailedError
from temporalio.service import RPCError

from tests.chaos.world import MEMBERS, SECRET, SETTLE, TEAM

_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|\+00:00)")
AT_ONCE = 8


async def gather_evidence(world, crowd, faults):
    """Workflows first and the stand-ins last, so that whatever is found committed has had time to go out."""
    stack = world.stack
    slots = asyncio.Semaphore(AT_ONCE)

    async def each(read, subjects):
        async def one(subject):
            async with slots:
                return await read(stack, subject)

        return await asyncio.gather(*map(one, subjects))

    runs = [run async for run in stack.temporal.list_workflows("ExecutionStatus != 'ContinuedAsNew'")]
    workflows = await each(_workflow, {(run.id, run.workflow_type) for run in runs})
    outreach = await _items(stack, "/api/outreach")
    sessions = await each(_session, await _items(stack, "/api/sessions"))
    await crowd.finish_errands()
    standins = (*world.providers.values(), world.model, world.crm)
    return _with_epochs(
        {
            "settings": {"settle": SETTLE, "secret": SECRET, "members": MEMBERS},
            "faults": [asdict(fault) for fault in faults],
            "people": [asdict(record) for record in crowd.people],
            "workflows": workflows,
            "failed_runs": [run.id for run in runs if run.status.name not in ("RUNNING", "COMPLETED")],
            "sessions": sessions,
            "outreach": outreach,
            "bookings": world.agenda.bookings,
            "parked": await _items(stack, "/api/admin/parked"),
            "alerts": await _items(stack, "/api/admin/alerts"),
            "team_mails": [asdict(mail) for mail in await stack.mailbox.mails_to(TEAM)],
            "sends": crowd.sends,
            "events": world.crm.taken,
            "model_calls": [call.text for call in world.model.calls],
            "bad_requests": [violation for standin in standins for violation in standin.violations],
            "bugs": [
                line
                for line in stack.logs.splitlines()
                if re.search(r'"event": "(bug|webhook_failed)"', line)
            ],
        }
    )


async def _items(stack, path):
    items, params = [], {}
    while True:
        page = (await stack.api.get(path, params=params)).raise_for_status().json()
        items += page["items"]
        if not page["next"]:
            return items
        params = {"cursor": page["next"]}


async def _session(stack, session):
    path = f"/api/sessions/{session['id']}"
    audit = await _items(stack, f"{path}/audit") if session["owner"] else []
    messages = await _items(stack, f"{path}/messages")
    for message in (message for message in messages if message["media"]):
        message["file"] = (await stack.api.get(f"{path}/messages/{message['id']}/file")).text
    return session | {"messages": messages, "audit": audit}


async def _workflow(stack, named):
    """Reminders keep firing, so one that is caught at work is asked again."""
    id, kind = named
    handle = stack.temporal.get_workflow_handle(id)
    for _ in range(5):
        workflow = {
            "id": id,
            "kind": kind,
            "status": (await handle.describe()).status.name,
            "at": time.time(),
        }
        if workflow["status"] != "RUNNING" or kind != "Conversation":
            break
        with suppress(RPCError, WorkflowQueryFailedError):
            standing = workflow["standing"] = await handle.query("state", rpc_timeout=timedelta(seconds=10))
            if not (standing["pending_jobs"] or standing["waiting_messages"]):
                break
        await asyncio.sleep(0.3)
    return workflow


def _with_epochs(value):
    if isinstance(value, dict):
        return {key: _with_epochs(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_epochs(item) for item in value]
    is_time = isinstance(value, str) and _ISO_TIME.fullmatch(value)
    return datetime.fromisoformat(value).timestamp() if is_time else value
