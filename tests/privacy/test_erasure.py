"""Erasing a person: nothing of theirs is left, and nothing of anyone else's is taken."""

import asyncio

import pytest

from tests.harness import traces
from tests.harness.command import prosa
from tests.harness.pairing import Person, code_in, new_lid
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.privacy.search import found, gone, new_word


async def erase_contact(stack, **address):
    return (await stack.api.delete("/delete_contact", params=address)).status_code


async def erase_user(stack, person):
    return (await stack.api.delete(f"/delete_user/{person.email}")).status_code


async def undelivered(stack):
    return (await stack.api.get("/api/admin/events")).raise_for_status().json()["items"]


async def live_in_public(shop, customer):
    """Two sessions, with a model's draft, a voice note, a photo and an operator. Returns their marks."""
    stack, marks = shop.stack, [new_word() for _ in range(5)]
    vague, spoken, photo, reply, later = marks
    await customer.ask(f"aquilo {vague} continua esquisito")
    for file in (customer.file(spoken.encode(), "audio", "audio/ogg"), customer.file(photo.encode())):
        await customer.provider.deliver(file)
        await customer.hear()
    [session] = [each for each in await shop.sessions(customer.phone) if each["id_context"] == "vendas"]
    for action, body in (("takeover", None), ("messages", {"text": reply}), ("close", {"reason": reply})):
        (await shop.act(session, action, json=body)).raise_for_status()
    await customer.hear()
    await customer.ask(f"o wifi vive caindo {later}")
    await eventually(lambda: photo in traces.media_content(stack))
    return [*marks, customer.name, customer.phone[-8:], customer.channel_id]


async def live_as_user(shop, person):
    """Paired on WhatsApp, vouched for on the web, archived, and a customer too."""
    stack, marks = shop.stack, [new_word() for _ in range(4)]
    name, payload, question, on_web = marks
    await person.put(name=name, payload={"badge": payload})
    phone = shop.meta.customer("interno", phone=person.phone[1:], name=name)
    await phone.ask(f"Como peço férias {question}?")
    await phone.ask(code_in(await person.next_mail()))
    await stack.say("interno", f"bom dia {on_web}", email=person.email)
    documents = {"id_context": "interno", "documents": [{"title": "Novo", "text": new_word()}]}
    (await stack.api.post("/receive_documents_db", json=documents)).raise_for_status()
    # Enough turns for the workflow to continue as new.
    for _ in range(16):
        await stack.say("interno", "bom dia", email=person.email)
    await person.ask_for_code("interno", wpp_lid=(unpaired := new_lid()))
    customer = shop.meta.customer(phone=phone.phone, channel_id=phone.channel_id, name=name, read=phone.read)
    return [*marks, person.email, unpaired, *await live_in_public(shop, customer)]


async def live_as_visitor(stack):
    """Their id comes first."""
    token, word = (await stack.anonymous.post("/chat/vendas/visitors")).json()["token"], new_word()
    body = {"text": f"o wifi vive caindo {word}", "message_id": "1"}
    (await stack.client(token).post("/chat/vendas/messages", json=body)).raise_for_status()
    return [token.partition(".")[0], word]


async def erase_four(shop, crm):
    stack, joana, bystander = shop.stack, Person(shop.stack), shop.meta.customer(name=new_word())
    by_phone, by_id = shop.evolution.customer(name=new_word()), shop.meta.customer(name=new_word())
    # So that their events are still in the store, waiting to be retried.
    crm.manners[f"+{by_phone.phone}"].status = 503
    kept, *lives = await asyncio.gather(
        *(live_in_public(shop, customer) for customer in (bystander, by_phone, by_id)),
        live_as_user(shop, joana),
        live_as_visitor(stack),
    )
    marks = [mark for life in lives for mark in life]
    before, runs = await found(stack, marks), await traces.runs(stack)
    assert before.keys() >= {"store", "media", "temporal"}
    assert {mark for held in before.values() for mark in held} == set(marks)
    assert any(run.status.name == "CONTINUED_AS_NEW" for run in runs)
    await eventually(lambda: undelivered(stack))
    kept_before = await found(stack, kept)

    assert await erase_user(stack, joana) == 204
    assert await erase_contact(stack, phone=by_phone.phone) == 204
    assert await erase_contact(stack, wpp_lid=by_id.channel_id) == 204
    assert await erase_contact(stack, wpp_lid=lives[-1][0]) == 204
    await gone(stack, marks, runs)
    assert await undelivered(stack) == []
    assert await found(stack, kept) == kept_before
    assert await erase_user(stack, joana) == await erase_contact(stack, phone=by_phone.phone) == 404


async def test_nothing_is_left_of_a_user_or_a_contact_on_either_store(shops, crm):
    await asyncio.gather(*(erase_four(shop, crm) for shop in shops))


async def test_access_ends_with_the_answer_and_the_same_address_starts_afresh(shop):
    stack, joana, lid, asking = shop.stack, Person(shop.stack), new_lid(), new_lid()
    await joana.put()
    await joana.pair("interno", wpp_lid=lid)
    old = await stack.say("interno", "bom dia", wpp_lid=lid)
    code = await joana.ask_for_code("interno", wpp_lid=asking)
    assert await erase_user(stack, joana) == 204
    for text, sender in (
        ("oi", {"wpp_lid": lid}),
        (code, {"wpp_lid": asking}),
        ("oi", {"email": joana.email}),
    ):
        assert (await stack.say("interno", text, **sender))["session_id"] is None
    assert (await stack.api.get(f"/api/sessions/{old['session_id']}")).status_code == 404

    assert await joana.put() == "created"
    await joana.pair("interno", wpp_lid=lid)
    new = await stack.say("interno", "boa tarde", wpp_lid=lid)
    assert "bom dia" not in [message["text"] for message in await stack.messages(new["session_id"])]


async def test_a_handset_that_passed_to_a_colleague_keeps_only_what_is_theirs(shop):
    stack, lid, said = shop.stack, new_lid(), {}
    joana, heir = Person(stack), Person(stack)
    await asyncio.gather(joana.put(), heir.put())
    for person in (joana, heir):
        (await stack.api.post(f"/unpair_user/{joana.email}")).raise_for_status()
        await person.pair("interno", wpp_lid=lid)
        said[person.email] = new_word()
        answer = await stack.say("interno", f"bom dia {said[person.email]}", wpp_lid=lid)
    assert await erase_contact(stack, wpp_lid=lid) == 404
    assert await erase_user(stack, joana) == 204
    assert (await stack.say("interno", "oi", wpp_lid=lid))["session_id"] == answer["session_id"]
    await gone(stack, [said[joana.email], joana.email])
    assert "store" in await found(stack, [said[heir.email]])


async def test_contacts_that_were_merged_go_together_and_leave_the_queue(shop):
    stack, phone, lid, marks = shop.stack, new_phone(), new_lid(), [new_word(), new_word()]
    await stack.say("vendas", f"oi {marks[0]}", phone=phone)
    await stack.say("vendas", f"oi {marks[1]}", wpp_lid=lid)
    waiting = await stack.say("vendas", "quero falar com um atendente", phone=phone, wpp_lid=lid)
    assert waiting["state"] == "HANDOFF_PENDING"
    command = "history", "erase", "--channel-id", lid
    assert "--yes" in (await prosa(stack, *command)).stderr
    assert (await prosa(stack, *command, "--yes")).returncode == 0
    await gone(stack, [*marks, phone[-8:], lid])
    assert (await stack.api.get("/api/sessions", params={"state": "HANDOFF_PENDING"})).json()["items"] == []


@pytest.mark.parametrize("address", [{}, {"phone": "+5511955550101", "wpp_lid": "1@lid"}, {"lid": "1@lid"}])
async def test_an_erasure_names_exactly_one_address(shop, address):
    assert await erase_contact(shop.stack, **address) in (400, 422)
