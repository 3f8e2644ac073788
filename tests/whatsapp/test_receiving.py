import asyncio
import json
import time
from pathlib import Path

import pytest

from starters.dev import servers
from starters.dev.process import HOST, free_port
from tests.harness.waiting import eventually
from tests.standins.provider import Fault
from tests.whatsapp.shop import SALES, playbook, running_shop

SIGNATURE = "sha256=5a27bb40358ffcecde5fbde204ed64feff3df0295a52e5b008d04c1b76f6c72f"


async def test_the_handshake_needs_the_verify_token(shop):
    query = {"hub.mode": "subscribe", "hub.challenge": "1158201444"}
    right, wrong = [
        await shop.stack.anonymous.get("/webhooks/meta", params=query | {"hub.verify_token": token})
        for token in (shop.meta.verify_token, "é")
    ]
    assert (right.status_code, right.text, wrong.status_code) == (200, "1158201444", 403)


async def test_the_signature_covers_the_exact_bytes(shop):
    body = (Path(__file__).parent / "samples/meta/text_phone_and_bsuid.json").read_bytes()
    assert shop.meta.proof(body) == {"X-Hub-Signature-256": SIGNATURE}
    headers = shop.meta.proof(body)
    response = await shop.stack.anonymous.post("/webhooks/meta", content=body.rstrip(), headers=headers)
    assert (response.status_code, response.json()["code"]) == (401, "bad_signature")


async def test_a_webhook_without_its_proof_is_refused(shop, provider):
    payload = provider.customer().text("oi")
    for caller in (shop.stack.anonymous, shop.stack.api):
        assert (await caller.post(provider.webhook_path, json=payload)).status_code == 401


async def test_an_unconfigured_channel_refuses_even_an_empty_secret(demo, provider, monkeypatch):
    for secret in ("app_secret", "webhook_secret"):
        monkeypatch.setattr(provider, secret, "", raising=False)
    body = json.dumps(provider.customer().text("oi")).encode()
    headers = {name: value.strip() for name, value in provider.proof(body).items()}
    response = await demo.anonymous.post(provider.webhook_path, content=body, headers=headers)
    assert (response.status_code, response.json()["code"]) == (403, "channel_not_configured")
    assert (
        await demo.anonymous.get("/webhooks/meta?hub.mode=subscribe&hub.verify_token=")
    ).status_code == 403


async def test_evolution_may_post_to_a_path_for_each_event(shop):
    marina = shop.evolution.customer()
    assert (await shop.evolution.post(marina.text("oi"), "/messages-upsert")).status_code == 200
    assert "Rede Forte" in (await marina.hear()).text


async def test_messages_to_an_unlisted_number_are_answered_once_a_playbook_lists_it(start_stack):
    async with running_shop(start_stack) as shop:
        customers, erased = (
            [shop.meta.customer("4040"), shop.evolution.customer("4040")],
            shop.meta.customer("4040"),
        )
        for customer in (*customers, erased):
            await customer.say("o wifi vive caindo")
        assert "'4040'" in await shop.alerts()
        (await shop.stack.api.delete("/delete_contact", params={"phone": erased.phone})).raise_for_status()

        [(name, text)] = playbook("nova", SALES, meta="4040", evolution="'4040'").items()
        (shop.stack.folder / "playbooks" / name).write_text(text)
        await shop.stack.restart(shop.stack.server)
        for customer in customers:
            assert "Quantos pontos" in (await customer.hear()).text
            assert "Para quando" in (await customer.ask("12")).text
        assert erased.inbox == []


async def test_a_quote_names_the_message_that_it_answers(shop, provider):
    marina = provider.customer()
    session = await shop.taken_over(marina, id=marina.phone)
    offer = (await shop.act(session, "messages", json={"text": "Modelo A por 900"})).json()
    sent = await marina.hear()
    await shop.message(session, id=offer["id"], delivery="read")
    await marina.say("quero esse", quoting=sent.id)
    await marina.say("de novo", quoting=marina.phone)
    assert offer["id"] in str((await shop.message(session, text="quero esse"))["reply_to"])
    assert f"{session['id']}.1" in str((await shop.message(session, text="de novo"))["reply_to"])


async def test_a_call_and_another_systems_message_are_recorded_and_not_answered(shop):
    marina = shop.evolution.customer()
    await marina.ask("oi")
    await shop.evolution.deliver(marina.call())
    await shop.evolution.deliver(marina.from_another_system("Seu boleto vence amanhã"))
    session = await shop.session(marina)
    await shop.message(session, placeholder="call")
    await shop.message(session, operator="external")
    assert "Quantos pontos" in (await marina.ask("o wifi vive caindo")).text
    assert await shop.texts(session, "operator") == ["Seu boleto vence amanhã"]


async def test_fifty_redeliveries_at_once_make_one_reply(shop, provider):
    marina = provider.customer()
    payload = marina.text("oi")
    responses = await asyncio.gather(*(provider.post(payload) for _ in range(50)))
    assert {response.status_code for response in responses} == {200}
    await marina.hear()
    assert "Quantos pontos" in (await marina.ask("o wifi vive caindo")).text
    assert await shop.texts(await shop.session(marina), "customer") == ["oi", "o wifi vive caindo"]
    assert len(marina.inbox) == 2


async def test_an_album_at_once_makes_one_session_and_one_reply(shop, provider):
    marina, photos = provider.customer("patient"), [f"foto {n}".encode() for n in range(6)]
    await asyncio.gather(*(provider.deliver(marina.file(photo)) for photo in photos))
    await marina.hear()
    session = await shop.session(marina)
    messages = await shop.stack.messages(session["id"])
    assert [message["author"] for message in messages] == ["customer"] * 6 + ["bot"]

    async def copied():
        url = f"/api/sessions/{session['id']}/messages/{{id}}/file"
        return sorted([(await shop.stack.ana.get(url.format(**it))).content for it in messages[:6]]) == photos

    await eventually(copied)
    assert len(marina.inbox) == 1


async def test_a_burst_is_put_in_order_and_answered_once(shop):
    marina, now = shop.meta.customer("patient"), time.time()
    for text, at in (("o wifi vive caindo", now), ("oi", now - 2), ("bom dia", now - 1)):
        await marina.say(text, at=at)
    assert "Quantos pontos" in (await marina.hear()).text
    session = await shop.session(marina)
    assert await shop.texts(session, "customer") == ["oi", "bom dia", "o wifi vive caindo"]
    assert len(await shop.texts(session, "bot")) == 1


async def test_real_content_replaces_its_placeholder(shop, provider):
    marina = provider.customer()
    await provider.deliver(marina.unreadable(id=marina.phone))
    await marina.hear()
    session = await shop.session(marina)
    assert (await shop.message(session, 0))["placeholder"]
    assert "Quantos pontos" in (await marina.ask("o wifi vive caindo", id=marina.phone)).text
    await shop.message(session, 0, text="o wifi vive caindo", placeholder=None)
    assert await shop.texts(session, "customer") == ["o wifi vive caindo"]


async def test_an_edit_that_overtakes_its_original_still_amends_it(shop, provider):
    marina = provider.customer()
    assert (await provider.post(marina.edit(marina.phone, "boa tarde"))).status_code == 200
    await marina.ask("bom dia", id=marina.phone)
    assert (await shop.message(await shop.session(marina), 0, text="boa tarde"))["edited_at"]
    assert len(marina.inbox) == 1


async def test_an_older_edit_does_not_undo_a_newer_one(shop, provider):
    marina, now = provider.customer(), time.time()
    first, second = await marina.say("um"), await marina.say("dois")
    session = await shop.session(marina)
    await provider.deliver(marina.edit(first, "newer", at=now + 2))
    await shop.message(session, text="newer")
    await provider.deliver(marina.edit(first, "older", at=now + 1))
    await provider.deliver(marina.revoke(second))
    await shop.message(session, deleted=True)
    assert await shop.texts(session, "customer") == ["newer", ""]


@pytest.fixture
def own_temporal(tmp_path):
    port = free_port()
    with servers.temporal(tmp_path, port) as process:
        yield process, f"{HOST}:{port}"


async def test_temporal_down_gives_503_and_the_retry_is_handled_once(start_stack, own_temporal):
    temporal, address = own_temporal
    async with running_shop(start_stack, env={"TEMPORAL_ADDRESS": address}) as shop:
        customers = [shop.meta.customer(), shop.evolution.customer()]
        posts = [(customer.provider, customer.text("oi")) for customer in customers]
        # Paused, it may still take the signals when it wakes, which is the harder case.
        temporal.pause()
        try:
            refused = await asyncio.gather(*(provider.post(payload) for provider, payload in posts))
        finally:
            temporal.resume()
        assert [response.status_code for response in refused] == [503, 503]
        for customer, (provider, payload) in zip(customers, posts, strict=True):
            await provider.deliver(payload)
            await customer.hear()
            assert "Quantos pontos" in (await customer.ask("o wifi vive caindo")).text
            assert await shop.texts(await shop.session(customer), "customer") == ["oi", "o wifi vive caindo"]


async def test_metas_marketing_preferences_record_an_opt_out_and_lift_it(shop):
    marina, seen = shop.meta.customer(), []
    for value in ("stop", "resume"):
        await shop.meta.deliver(marina.prefers(value))
        seen.append((await shop.stack.api.get(f"/api/opt_outs/vendas/{marina.phone}")).status_code)
    marina.befall(Fault(error=131050))
    await marina.say("oi")

    async def opted_out():
        return (await shop.stack.api.get(f"/api/opt_outs/vendas/{marina.phone}")).is_success

    await eventually(opted_out)
    assert seen == [200, 404]
