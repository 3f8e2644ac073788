"""What a load balancer, Prometheus and an admin see."""

import asyncio
import base64
import json
import re
import resource

import httpx
from google.protobuf import json_format
from prometheus_client.parser import text_string_to_metric_families

from starters.codec_url import codec_url
from starters.dev.process import HOST, Process, free_port
from tests.harness.proxy import relay_to
from tests.harness.stack import PROSA, new_phone
from tests.harness.waiting import eventually


def samples(text):
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def total(found, name, **labels):
    return sum(it.value for it in found if it.name == name and labels.items() <= it.labels.items())


async def test_metrics_count_turns_and_the_queue_and_hold_nothing_personal(site):
    stack, phone = site.stack, new_phone()
    await stack.say("vendas", "quero falar com um atendente", phone=phone)
    await stack.api.delete("/delete_user/joana@example.com")
    await stack.api.get("/joana@example.com")

    text = (await stack.client(stack.env["PROSA_METRICS_TOKEN"]).get("/metrics")).raise_for_status().text
    found = samples(text)
    assert total(found, "prosa_http_response_seconds_count", route="/block_streaming", status="200") >= 1
    assert total(found, "prosa_http_response_seconds_count", route="/delete_user/{email}", status="404") == 1
    assert total(found, "prosa_http_problems_total", code="not_found") >= 1
    assert (
        total(found, "temporal_local_activity_execution_latency_seconds_count", activity_type="commit") >= 1
    )
    assert total(found, "prosa_handoffs_waiting") >= 1
    assert total(found, "prosa_handoff_longest_wait_seconds") > 0
    for personal in ("joana", phone[3:]):
        assert personal not in text + stack.logs
    assert all("event" in json.loads(line) for line in stack.logs.splitlines())


async def test_the_metrics_token_opens_only_metrics_and_no_lesser_token_does(site):
    stack = site.stack
    for client in (stack.anonymous, stack.bruno, stack.client(stack.env["PROSA_TALK_TOKEN"])):
        assert (await client.get("/metrics")).status_code == 401
    assert (await stack.client(stack.env["PROSA_METRICS_TOKEN"]).get("/api/sessions")).status_code == 401


async def test_a_worker_is_ready_without_redis_and_not_without_temporal(site, tmp_path):
    port, env = free_port(), site.stack.env | {"PROSA_REDIS_URL": f"redis://{HOST}:{free_port()}"}
    async with (
        relay_to(env["TEMPORAL_ADDRESS"]) as relay,
        httpx.AsyncClient(verify=False, timeout=60) as http,
    ):
        env |= {"TEMPORAL_ADDRESS": relay.address, "PROSA_TASK_QUEUE": tmp_path.name}
        worker = Process("worker", [*PROSA, "worker", "--port", str(port)], tmp_path, [port], env=env)
        await asyncio.to_thread(worker.start)
        try:
            http.base_url = f"http://{HOST}:{port}"
            ready = (await http.get("/readyz")).json()
            assert ready == {"status": "ok", "temporal": "ok", "store": "ok", "redis": "down"}
            token = {"Authorization": f"Bearer {env['PROSA_METRICS_TOKEN']}"}
            assert "temporal_worker_task_slots_available" in (await http.get("/metrics", headers=token)).text
            assert (await http.post("/block_streaming")).status_code == 404

            relay.swallowing = True
            response = await http.get("/readyz")
            assert (response.status_code, response.json()["temporal"]) == (503, "down")
            assert (await http.get("/healthz")).is_success
        finally:
            worker.kill()


async def test_a_store_that_cannot_grow_is_not_ready(start_stack):
    async with start_stack() as stack:

        async def answers(status):
            return (await stack.anonymous.get("/readyz")).status_code == status

        # To the process, a limit on the size of its files is a full disk.
        limits = resource.prlimit(stack.server.pid, resource.RLIMIT_FSIZE)
        size = (stack.folder / "prosa.db-wal").stat().st_size
        resource.prlimit(stack.server.pid, resource.RLIMIT_FSIZE, (size, limits[1]))
        await eventually(lambda: answers(503))
        resource.prlimit(stack.server.pid, resource.RLIMIT_FSIZE, limits)
        await eventually(lambda: answers(200))


async def test_the_api_reference_loads_nothing_from_elsewhere(site):
    page = (await site.stack.anonymous.get("/docs")).text
    assert not re.search(r"https?://", page)
    for path in re.findall(r'(?:src|href)="([^"]+)"', page):
        assert (await site.stack.anonymous.get(path)).is_success


async def test_temporals_history_is_readable_only_through_the_secret_address(site):
    stack = site.stack
    await stack.say("vendas", "o wifi do porão vive caindo", phone=new_phone())
    run = await anext(stack.temporal.list_workflows(f"TaskQueue = '{stack.task_queue}'"))
    history = await stack.temporal.get_workflow_handle(run.id).fetch_history()
    body = json_format.MessageToDict(history.events[0].workflow_execution_started_event_attributes.input)

    address = codec_url(stack.url, stack.keyring)
    response = await stack.anonymous.post(
        f"{address}/decode", json=body, headers={"Origin": "https://ui.example"}
    )
    assert b"conversation" in base64.b64decode(response.json()["payloads"][0]["data"])
    assert b"conversation" not in base64.b64decode(body["payloads"][0]["data"])
    assert response.headers["Access-Control-Allow-Origin"] == "https://ui.example"

    stranger = await stack.anonymous.options(f"{address}/decode", headers={"Origin": "https://ui.exam"})
    assert "Access-Control-Allow-Origin" not in stranger.headers
    assert (await stack.api.post(f"/codec/{'0' * 32}/decode", json=body)).status_code == 401
