"""Temporal designs that do no work, behind Prosa's own HTTP server and in one process, as Prosa is.

The reply goes from the last activity straight to the waiting request. Nothing is stored or encrypted.
"""

import asyncio
import itertools
import sys
from collections import deque
from datetime import timedelta

import uvicorn
import uvloop
from fastapi import FastAPI
from pydantic import BaseModel
from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import UnsandboxedWorkflowRunner, Worker
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions

from activities.search_attributes import STATE
from starters.worker import POLLERS

TIMEOUT = timedelta(seconds=30)
DAY = timedelta(days=1)
waiting = {}


@activity.defn
async def nothing(message_id: str) -> None:
    pass


@activity.defn
async def reply(message_id: str) -> None:
    if answered := waiting.get(message_id):
        answered.set()


class Loop:
    def __init__(self):
        self.queue = deque()

    @workflow.signal
    def inbound(self, message_id: str) -> None:
        self.queue.append(message_id)

    async def next(self):
        await workflow.wait_condition(lambda: bool(self.queue))
        return self.queue.popleft()


@workflow.defn
class Floor(Loop):
    @workflow.run
    async def run(self) -> None:
        while id := await self.next():
            await workflow.execute_local_activity(reply, id, start_to_close_timeout=TIMEOUT)


@workflow.defn
class Textbook(Loop):
    @workflow.run
    async def run(self) -> None:
        while id := await self.next():
            for step in (nothing, nothing, nothing, nothing, reply):
                await workflow.execute_activity(step, id, start_to_close_timeout=TIMEOUT)


@workflow.defn
class Skeleton(Loop):
    """The commands that Prosa gives Temporal over the intake, with nothing in them, run as Prosa's are."""

    @workflow.run
    async def run(self) -> None:
        await workflow.execute_local_activity(nothing, "", start_to_close_timeout=TIMEOUT)
        timer = asyncio.create_task(workflow.sleep(DAY))
        for turn in itertools.count(1):
            id = await self.next()
            for step in (nothing, reply):
                await workflow.execute_local_activity(step, id, start_to_close_timeout=TIMEOUT)
            if turn in (2, 4, 7, 8):
                workflow.upsert_search_attributes([STATE.value_set(str(turn))])
            if turn == 8:
                timer.cancel()
                timer = asyncio.create_task(workflow.sleep(DAY))
                await workflow.execute_activity(nothing, id, start_to_close_timeout=TIMEOUT)


class Talk(BaseModel):
    wpp_lid: str
    message: str
    message_id: str


async def main(design, address, port):
    client, app = await Client.connect(address), FastAPI()

    @app.post("/block_streaming")
    async def talk(talk: Talk) -> dict[str, str]:
        waiting[talk.message_id] = asyncio.Event()
        signal = {"start_signal": "inbound", "start_signal_args": [talk.message_id]}
        await client.start_workflow(design, id=f"{design}:{talk.wpp_lid}", task_queue=design, **signal)
        await waiting[talk.message_id].wait()
        del waiting[talk.message_id]
        return {"reply": talk.message}

    sandbox = SandboxedWorkflowRunner(SandboxRestrictions.default.with_passthrough_modules("benchmarks"))
    work = {
        "workflows": [Floor, Skeleton, Textbook],
        "activities": [nothing, reply],
        "workflow_runner": sandbox,
    }
    if design == "Skeleton":
        work |= {"workflow_runner": UnsandboxedWorkflowRunner(), "debug_mode": True}
    work |= {"workflow_task_poller_behavior": POLLERS, "activity_task_poller_behavior": POLLERS}
    async with Worker(client, task_queue=design, **work):
        config = uvicorn.Config(app, port=int(port), log_level="warning", timeout_keep_alive=75)
        await uvicorn.Server(config).serve()


if __name__ == "__main__":
    # The sandbox would import `__main__` anew for every workflow.
    from benchmarks.peers import temporal

    uvloop.run(temporal.main(*sys.argv[1:]))
