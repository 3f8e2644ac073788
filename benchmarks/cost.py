"""The bill for each turn of the intake: history events, billable actions and DynamoDB request units."""

import os

from temporalio.api.enums.v1 import EventType

from benchmarks.driver import INTAKE, new_id
from benchmarks.meter import metering
from benchmarks.report import table
from benchmarks.servers import running_servers
from tests.harness.waiting import eventually
from tests.standins.meta import Meta

# By Temporal Cloud's rules, under which a signal-with-start is one action whether or not it starts a run.
BILLED = {
    EventType.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED,
    EventType.EVENT_TYPE_TIMER_STARTED,
    EventType.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED,
    EventType.EVENT_TYPE_UPSERT_WORKFLOW_SEARCH_ATTRIBUTES,
    EventType.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW,
}


async def cost():
    """Count what each turn costs on Temporal Cloud and DynamoDB, through the API and through Meta."""
    async with (
        running_servers() as servers,
        metering(os.environ["AWS_ENDPOINT_URL"]) as meter,
        Meta() as meta,
        servers.stack(store="dynamodb", env={"AWS_ENDPOINT_URL": meter.url, **meta.env}) as stack,
    ):
        meta.targets, sender = [stack.url], new_id()
        customer = meta.customer()

        async def through_meta(text):
            await customer.ask(text)
            await meta.reported()

        ways = {"API": lambda text: stack.say("vendas", text, wpp_lid=sender), "Meta": through_meta}
        for name, say in ways.items():
            rows = await _bill(stack, meter, say)
            totals = [sum(column) for column in list(zip(*rows, strict=True))[1:]]
            header = [name, "Events", "Actions", "History KB", "Read units", "Write units"]
            table(header, [[row[0], *(f"{n:.4g}" for n in row[1:])] for row in [*rows, ["In all", *totals]]])


async def _bill(stack, meter, say):
    rows, known, state = [], 0, "NEW"
    for message, _ in INTAKE:
        before = meter.units.copy()
        await say(message)
        session = await _newest_session(stack, meter)
        events = await _settled(stack.temporal.get_workflow_handle(session["workflow_id"]))
        added, known, units = events[known:], len(events), meter.units - before
        move = f"stays in {state}" if session["state"] == state else f"to {session['state']}"
        kilobytes = round(sum(event.ByteSize() for event in added) / 1024, 1)
        rows.append([move, len(added), _actions(added), kilobytes, units["read"], units["write"]])
        state = session["state"]
    return rows


async def _newest_session(stack, meter):
    reads = meter.units["read"]
    sessions = (await stack.api.get("/api/sessions")).json()["items"]
    meter.units["read"] = reads
    return sessions[-1]


async def _settled(workflow):
    async def is_idle():
        return not (await workflow.query("state"))["pending_jobs"]

    await eventually(is_idle)
    return (await workflow.fetch_history()).events


def _actions(events):
    """The local activities of one workflow task are one action together."""
    markers = (event.marker_recorded_event_attributes for event in events)
    tasks = {marker.workflow_task_completed_event_id for marker in markers if marker.marker_name}
    return len(tasks) + sum(event.event_type in BILLED for event in events)
