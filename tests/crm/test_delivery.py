import asyncio

import boto3
import pytest

from tests.crm.conftest import PLAYBOOKS
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.standins.crm import Crm

A_PERSON = "quero falar com um atendente"


async def listed(stack, session_id):
    page = (await stack.api.get("/api/admin/events")).raise_for_status().json()
    return [item for item in page["items"] if item["session_id"] == session_id]


async def none_listed(stack, session_id):
    return not await listed(stack, session_id)


async def has_listed(stack, session_id, count):
    return len(await listed(stack, session_id)) == count


def sequences(events):
    return [event["sequence"] for event in events]


async def test_events_wait_for_a_crm_that_is_down_and_outlive_a_crash(stack, crm):
    await crm.stop()
    try:
        id = (await stack.say("loja", A_PERSON, phone=new_phone()))["session_id"]
        (first,) = await eventually(lambda: listed(stack, id))
        assert (first["status"], first["error"]) == ("retrying", "The CRM could not be reached")
        await stack.restart(stack.server)
    finally:
        await crm.start()
    events = await crm.wait_for(id, "session.handoff")
    assert (events[0]["id"], sequences(events)) == (first["id"], [1, 2, 3])
    await eventually(lambda: none_listed(stack, id))


async def test_a_crm_that_hangs_holds_up_no_turn_and_leaves_no_trace_in_the_conversation(stack, crm):
    phone = new_phone()
    crm.manners[phone].until = answering = asyncio.Event()
    for text in ("oi", "o wifi vive caindo", "12", "Maria Souza", "sim"):
        id = (await stack.say("loja", text, phone=phone))["session_id"]
    conversation = stack.temporal.get_workflow_handle((await stack.session(id))["workflow_id"])

    async def has_nothing_pending():
        return (await conversation.query("state"))["pending_jobs"] == 0

    await eventually(has_nothing_pending)
    (first,) = await eventually(lambda: listed(stack, id))
    assert (first["error"], crm.of(id)) == ("The CRM did not answer within 2 s", [])
    answering.set()
    assert sorted(set(sequences(await crm.wait_for(id, "session.handoff")))) == list(range(1, 8))


async def test_an_event_whose_answer_is_lost_comes_again_with_the_same_id(stack, crm):
    phone = new_phone()
    crm.manners[phone].lost_answers = 1
    id = (await stack.say("loja", A_PERSON, phone=phone))["session_id"]
    events = await crm.wait_for(id, "session.handoff")
    assert (sequences(events), events[0]) == ([1, 1, 2, 3], events[1])


@pytest.mark.parametrize("status", [302, 401, 503])
async def test_an_error_is_retried_and_later_events_wait_behind_it(stack, crm, status):
    phone = new_phone()
    crm.manners[phone].status = status
    id = (await stack.say("loja", A_PERSON, phone=phone))["session_id"]
    (first,) = await eventually(lambda: listed(stack, id))
    assert (first["status"], first["error"]) == ("retrying", f"The CRM answered HTTP {status}")
    crm.manners[phone].status = 200
    assert sequences(await crm.wait_for(id, "session.handoff")) == [1, 2, 3]
    assert phone not in stack.logs


async def test_refused_events_are_set_aside_and_can_be_sent_again_or_given_up(stack, crm):
    phone = new_phone()
    crm.manners[phone].status, crm.manners[phone].only = 422, "session.state_changed"
    id = (await stack.say("loja", A_PERSON, phone=phone))["session_id"]
    await stack.ana.post(f"/api/sessions/{id}/takeover")
    assert sequences(await crm.wait_for(id, "session.takeover")) == [3, 5]
    fourth, second, first = await listed(stack, id)
    assert [(item["sequence"], item["status"]) for item in (first, fourth)] == [(1, "failed"), (4, "failed")]

    crm.manners[phone].status = 200
    assert (await stack.bruno.get("/api/admin/events")).status_code == 403
    assert (await stack.bruno.post(f"/api/admin/events/{first['id']}/resend")).status_code == 403
    assert (await stack.api.delete(f"/api/admin/events/{second['id']}")).status_code == 204
    assert (await stack.ana.post(f"/api/admin/events/{fourth['id']}/resend")).status_code == 202
    await eventually(lambda: none_listed(stack, id))
    assert sequences(crm.of(id)) == [3, 5, 1, 4]
    assert first["customer"] == phone
    gone = await stack.api.post(f"/api/admin/events/{first['id']}/resend")
    assert (gone.status_code, gone.json()["code"]) == (404, "unknown_event")


async def test_sending_all_again_puts_those_set_aside_before_those_that_wait(stack, crm):
    phone = new_phone()
    crm.manners[phone].status = 422
    id = (await stack.say("loja", A_PERSON, phone=phone))["session_id"]
    await stack.ana.post(f"/api/sessions/{id}/takeover")
    await eventually(lambda: has_listed(stack, id, 5))
    crm.manners[phone].status = 503
    await stack.ana.post(f"/api/sessions/{id}/close")
    await eventually(lambda: has_listed(stack, id, 6))
    assert (await stack.api.post("/api/admin/events/resend")).json()["count"] >= 6
    crm.manners[phone].status = 200
    assert sequences(await crm.wait_for(id, "session.closed")) == list(range(1, 8))


async def test_a_playbook_has_its_own_crm_and_events_that_outlasted_an_outage_go_first(start_stack):
    own = """{id: clinica, access: public, events: {url: "${CLINICA_URL}", secret: "${CLINICA_SECRET}"}}"""
    async with Crm() as crm:
        env = dict(zip(("CLINICA_URL", "CLINICA_SECRET"), crm.env.values(), strict=True))
        env |= {"PROSA_EVENTS_RETRY_SECONDS": 0.001}
        async with start_stack(playbooks=PLAYBOOKS | {"clinica.yaml": own}, env=env) as stack:
            await stack.say("loja", A_PERSON, phone=new_phone())
            crm.manners[phone := new_phone()].status = 503
            id = (await stack.say("clinica", A_PERSON, phone=phone))["session_id"]
            await eventually(lambda: has_listed(stack, id, 3))
            crm.manners[phone].status = 200
            await stack.ana.post(f"/api/sessions/{id}/takeover")
            assert sequences(await crm.wait_for(id, "session.takeover")) == [1, 2, 3, 4, 5]
    assert {event["id_context"] for event in crm.requests} == {"clinica"}
    assert crm.violations == []


async def test_a_long_outage_is_carried_from_one_short_run_to_the_next(stack, crm):
    phone = new_phone()
    crm.manners[phone].status = 503
    id = (await stack.say("loja", A_PERSON, phone=phone))["session_id"]
    await eventually(lambda: listed(stack, id))
    delivery = stack.temporal.get_workflow_handle(f"events:{(await stack.session(id))['workflow_id']}")
    first_run = (await delivery.describe()).run_id

    async def is_in_another_run():
        await asyncio.gather(*(delivery.signal("wake") for _ in range(20)))
        return (await delivery.describe()).run_id != first_run

    await eventually(is_in_another_run)
    crm.manners[phone].status = 200
    await delivery.signal("wake")
    assert sequences(await crm.wait_for(id, "session.handoff")) == [1, 2, 3]


async def test_erasure_takes_the_waiting_events_and_their_workflow(stack, crm, dynamodb_endpoint):
    phone = new_phone()
    crm.manners[phone].status = 503
    id = (await stack.say("loja", A_PERSON, phone=phone))["session_id"]
    await eventually(lambda: listed(stack, id))
    query = f"WorkflowId = 'events:{(await stack.session(id))['workflow_id']}'"

    async def runs():
        return [run async for run in stack.temporal.list_workflows(query)]

    async def all_is_gone():
        table = await asyncio.to_thread(store.scan, TableName=stack.task_queue)
        return phone not in str(table) and not await runs()

    store = boto3.client("dynamodb", endpoint_url=dynamodb_endpoint)
    await eventually(runs)
    (await stack.api.delete("/delete_contact", params={"phone": phone})).raise_for_status()
    await eventually(all_is_gone, every=0.3)
    assert await listed(stack, id) == []


async def test_with_no_events_url_a_turn_starts_no_job_and_no_workflow(demo):
    id = (await demo.say("vendas", "o wifi vive caindo", phone=new_phone()))["session_id"]
    workflow_id = (await demo.session(id))["workflow_id"]
    conversation = demo.temporal.get_workflow_handle(workflow_id)
    assert (await conversation.query("state"))["pending_jobs"] == 0
    history = await conversation.fetch_history()
    assert not any(event.HasField("activity_task_scheduled_event_attributes") for event in history.events)
    assert (await demo.temporal.count_workflows(f"WorkflowId = 'events:{workflow_id}'")).count == 0
