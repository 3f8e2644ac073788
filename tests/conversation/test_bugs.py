"""A bug costs one turn, command or job, and never the conversation."""

from datetime import UTC, datetime

import pytest
from pydantic_core import from_json, to_json

from activities.adapters.store.conversation.session_items import session_key
from activities.adapters.store.conversation.state import ConversationStore, job_key
from activities.adapters.table.backends import open_table
from activities.adapters.table.port import Put, Update
from domain.conversation.jobs import Notify
from domain.session import ConversationId
from tests.conversation.shop import Customer
from tests.harness.waiting import eventually


@pytest.fixture
async def table(shop):
    yield (opened := open_table(shop.env["PROSA_STORE_URL"]))
    await opened.close()


async def alter(table, customer, edit):
    """Change the stored session, and have the workflow read it."""
    key = session_key(customer.answer["session_id"])
    edit(session := from_json((await table.get(key))["data"]))
    await table.transact([Update(key, {"data": to_json(session).decode()})])
    await (await customer.workflow()).terminate()
    return key


async def test_a_command_that_hits_a_bug_is_refused_and_the_next_is_obeyed(shop):
    customer = await Customer.at("HANDOFF_PENDING", shop)
    workflow = await customer.workflow()
    # A hand-back whose codes no state allows.
    opening = {"sender": {}, "decision": {"actions": [3], "progress": {}}}
    outcome = await workflow.execute_update("operate", {"kind": "takeover", "operator": "ana"})
    assert not outcome["refusal"]
    outcome = await workflow.execute_update(
        "operate", {"kind": "close", "operator": "ana", "opening": opening}
    )
    assert outcome["refusal"]["code"] == "command_failed"
    assert (await shop.ana.post(f"{customer.url}/messages", json={"text": "Olá"})).status_code == 201
    assert "bug" in [alert["kind"] for alert in (await shop.api.get("/api/admin/alerts")).json()["items"]]
    assert "RefusedActionError" in shop.logs


async def test_a_job_that_keeps_hitting_a_bug_is_parked_across_runs(shop, table):
    customer = await Customer.at("QUALIFYING", shop)
    context, contact = (await customer.session())["workflow_id"].split(":")
    conversation = ConversationId(context=context, contact=contact)
    job = Notify(id="1-00", at=datetime.now(UTC), session_id="unreadable", about="handoff")
    await table.transact(
        [
            Put(session_key("unreadable"), {"data": "{}"}),
            Put(job_key(conversation, job), {"data": job.model_dump_json(), "bugs": 4}),
        ]
    )
    await (await customer.workflow()).terminate()
    assert (await customer.say("40"))["asking"] == "prazo"

    async def is_parked():
        items = (await shop.api.get("/api/admin/parked")).json()["items"]
        return any("(notify) hit a bug" in item["cause"] for item in items)

    await eventually(is_parked)

    async def is_finished():
        return not await ConversationStore(table).pending(conversation, job)

    await eventually(is_finished)


async def test_a_worker_keeps_the_fields_that_a_newer_one_stored(shop, table):
    customer = await Customer.at("QUALIFYING", shop)

    def add_fields(session):
        session["mood"], session["progress"]["steps_left"], session["sender"]["locale"] = "calm", 3, "pt"

    key = await alter(table, customer, add_fields)
    await customer.say("40")
    stored = from_json((await table.get(key))["data"])
    assert stored["progress"]["fields"] == {"pontos": 40}
    assert (stored["mood"], stored["progress"]["steps_left"], stored["sender"]["locale"]) == ("calm", 3, "pt")
