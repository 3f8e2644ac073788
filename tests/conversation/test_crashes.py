import asyncio
import sqlite3
from contextlib import closing

from temporalio.api.enums.v1 import PendingWorkflowTaskState

from tests.conversation.shop import FORM, PLAYBOOKS, Customer
from tests.harness.proxy import relay_to
from tests.harness.waiting import eventually
from tests.standins.meta import ACCOUNT, Meta
from tests.standins.provider import Fault


async def test_a_worker_killed_between_commit_and_send_loses_and_repeats_nothing(start_stack):
    playbooks = {"loja.yaml": f"id: loja\nchannels: {{meta: ['{ACCOUNT}']}}\ntimers: {{burst: 0}}{FORM}"}
    brief = {"PROSA_SEND_TIMEOUT_SECONDS": 3, "PROSA_SETTLE_SECONDS": 2}
    async with (
        Meta() as meta,
        start_stack(playbooks=playbooks, env=meta.env | brief, workers=1) as stack,
        relay_to(stack.env["TEMPORAL_ADDRESS"]) as relay,
    ):
        meta.targets, [worker], marina = [stack.url], stack.workers, meta.customer()
        worker.env = stack.env | {"TEMPORAL_ADDRESS": relay.address}
        await stack.restart(worker)
        await marina.ask("o wifi vive caindo")
        [session] = (await stack.api.get("/api/sessions")).json()["items"]
        workflow = stack.temporal.get_workflow_handle(session["workflow_id"])

        async def stored():
            return [(message["author"], message["text"]) for message in await stack.messages(session["id"])]

        async def is_quiet():
            return (await workflow.query("state"))["pending_jobs"] == 0

        async def has_the_task():
            task = (await workflow.describe()).raw_description.pending_workflow_task
            return task.state == PendingWorkflowTaskState.PENDING_WORKFLOW_TASK_STATE_STARTED

        async def has_committed():
            return ("customer", "40") in await stored()

        # The store is held until the worker can no longer reach Temporal, so it commits and cannot say so.
        await eventually(is_quiet)
        # A first send needs no Temporal, so Meta refuses this worker's.
        meta.chaos = lambda sent: Fault(error=130429)
        with closing(sqlite3.connect(stack.folder / "prosa.db", timeout=30)) as store:
            store.execute("BEGIN IMMEDIATE")
            await marina.say("40")
            await eventually(has_the_task, every=0.01)
            relay.swallowing = True
        await eventually(has_committed)
        worker.kill()
        assert len(marina.inbox) == 1

        await marina.say("Urgente")
        relay.swallowing, meta.chaos = False, None
        await stack.restart(worker)
        await eventually(lambda: len(marina.inbox) == 3, timeout=60)
        await eventually(is_quiet)
        transcript = await stored()
        assert [text for author, text in transcript if author == "customer"][1:] == ["40", "Urgente"]
        assert [text for author, text in transcript if author == "bot"] == [
            sent.text for sent in marina.inbox
        ]


async def test_a_message_sent_while_no_worker_runs_is_answered_later_under_its_id(start_stack):
    async with start_stack(playbooks=PLAYBOOKS, env={"PROSA_ANSWER_TIMEOUT_SECONDS": 1}, workers=1) as stack:
        stack.workers[0].kill()
        talk = {"id_context": "loja", "message": "o wifi vive caindo", **Customer(stack).sender}
        late = await stack.api.post("/block_streaming", json=talk)
        assert (late.status_code, late.json()["code"]) == (504, "answer_timeout")
        await stack.restart(stack.workers[0])

        async def fetched():
            again = await stack.api.post(
                "/block_streaming", json=talk | {"message_id": late.json()["message_id"]}
            )
            return again.is_success and again.json()

        answer, _ = await asyncio.gather(eventually(fetched), eventually(fetched))
        assert answer["asking"] == "pontos"
        assert len(await stack.messages(answer["session_id"])) == 2
