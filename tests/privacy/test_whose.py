"""Whose conversations an address leads to, and what a session remembers of deleted ones."""

from datetime import UTC, datetime

from domain.messages import Sender
from domain.privacy.retention import forget_deleted
from domain.session import ConversationId, Session
from tests.harness.pairing import Person, new_lid
from tests.harness.stack import new_phone
from tests.privacy.search import new_word


async def is_stored(stack, answer):
    return (await stack.api.get(f"/api/sessions/{answer['session_id']}")).is_success


async def test_a_user_goes_with_what_they_said_under_an_ended_pairing_and_from_former_phones(shop):
    stack, joana, lid, recycled = shop.stack, Person(shop.stack), new_lid(), new_phone()
    await joana.put(phone=recycled)
    await joana.put()
    stranger = await stack.say("vendas", "oi", phone=recycled)
    await joana.pair("interno", wpp_lid=lid)
    hers = [
        await stack.say("vendas", "oi", **sender) for sender in ({"wpp_lid": lid}, {"phone": joana.phone})
    ]
    await joana.put(phone=new_phone())
    (await stack.api.delete(f"/delete_user/{joana.email}")).raise_for_status()
    assert [await is_stored(stack, each) for each in (*hers, stranger)] == [False, False, True]


async def test_a_colleague_who_had_the_handset_next_keeps_what_they_said_in_public(shop):
    stack, lid, joana, heir = shop.stack, new_lid(), Person(shop.stack), Person(shop.stack)
    said = []
    for person in (joana, heir):
        await person.put()
        await person.pair("interno", wpp_lid=lid)
        await stack.say("interno", "bom dia", wpp_lid=lid)
        said.append(await stack.say("vendas", "oi", wpp_lid=lid))
        if person is joana:
            await stack.say("vendas", "tchau", wpp_lid=lid)
        (await stack.api.post(f"/unpair_user/{joana.email}")).raise_for_status()
    (await stack.api.delete(f"/delete_user/{joana.email}")).raise_for_status()
    assert [await is_stored(stack, each) for each in said] == [False, True]


async def test_a_lead_is_found_by_the_whole_address_that_they_typed(shop):
    stack, email, leads = shop.stack, f"{new_word()}@example.com", []
    for typed in (email.upper(), f"{email}.br"):
        phone = new_phone()
        await stack.say("vendas", "instalar câmeras", phone=phone)
        leads.append(await stack.say("vendas", typed, phone=phone))
    assert (await stack.api.delete("/delete_contact", params={"email": email})).status_code == 204
    assert [await is_stored(stack, each) for each in leads] == [False, True]


def test_a_session_forgets_the_answers_that_no_remaining_session_gave():
    def session(**progress):
        now, conversation = datetime(2027, 1, 4, tzinfo=UTC), ConversationId(context="loja", contact="c")
        times = {"created_at": now, "updated_at": now}
        return Session(id="s", conversation=conversation, sender=Sender(), progress=progress, **times)

    second = session(known={"nome": "Ana"}, fields={"email": "ana@example.com"})
    third = session(known={"nome": "Ana", "email": "ana@example.com"})
    assert forget_deleted([second, third]) == [second, third]
    assert (second.progress.known, third.progress.known) == ({}, {"email": "ana@example.com"})
    assert forget_deleted([second, third]) == []
