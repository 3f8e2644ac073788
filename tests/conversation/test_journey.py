import asyncio
import uuid

from tests.conversation.shop import Customer
from tests.conversation.states.edges import EDGES
from tests.harness.waiting import eventually


async def test_from_a_greeting_to_an_operator_and_back_to_the_bot(any_shop):
    ana = Customer(any_shop, "insistente", wpp_lid=uuid.uuid4().hex, name="Aninha")
    for message, state, asking in [
        ("Oi", "TRIAGE", None),
        ("o wifi vive caindo", "QUALIFYING", "pontos"),
        ("40", "QUALIFYING", "prazo"),
        ("Urgente", "DATA_COLLECT", "nome"),
        ("Ana Lima", "DATA_COLLECT", "email"),
        ("ana arroba", "DATA_COLLECT", "email"),
        ("ana@acme.com", "CONFIRM", None),
        ("o e-mail está errado", "DATA_COLLECT", "email"),
        ("ANA@acme.com.br", "CONFIRM", None),
        ("sim", "HANDOFF_PENDING", None),
    ]:
        answer = await ana.say(message)
        assert (answer["state"], answer["asking"]) == (state, asking), message
        assert answer["reply"]
    first = await ana.session()
    assert first["fields"] == {
        "pontos": 40,
        "prazo": "Urgente",
        "nome": "Ana Lima",
        "email": "ana@acme.com.br",
    }
    assert (first["topic"], first["handoff_reason"]) == ("redes", "confirmed")

    async def mails(to):
        return [mail for mail in await any_shop.mailbox.mails_to(to) if first["id"] in mail.text]

    async def renotified_twice():
        return (found := await mails("equipe@insistente.example"))[2:] and found

    notice, reminder, *_ = await eventually(renotified_twice)
    assert "Pontos de rede: 40" in notice.text
    assert "Ana Lima" in notice.subject
    assert "Lembrete" in reminder.subject
    assert "Lembrete" in (await eventually(lambda: mails("chefe@insistente.example")))[0].subject
    assert (await ana.say("ainda aí?"))["reply"] == (await ana.say("alô"))["reply"]

    taken = (await any_shop.bruno.post(f"{ana.url}/takeover")).json()
    assert (taken["state"], taken["owner"]) == ("HUMAN", "bruno")
    assert taken["notifications"] >= 3
    assert (await ana.say("que bom"))["reply"] is None
    assert (await any_shop.bruno.post(f"{ana.url}/messages", json={"text": "Olá, Ana!"})).status_code == 201
    closed = (await any_shop.bruno.post(f"{ana.url}/close", json={"reason": "proposta enviada"})).json()
    assert (closed["state"], closed["close_reason"]) == ("CLOSED", "proposta enviada")
    assert closed["notifications"] == taken["notifications"]
    assert (await ana.transcript())[-2:] == [("customer", "que bom"), ("operator", "Olá, Ana!")]

    again = await ana.say("Oi")
    assert again["state"] == "TRIAGE"
    assert uuid.UUID(again["session_id"]) != uuid.UUID(first["id"])


async def test_each_of_the_nineteen_edges_is_walked(any_shop):
    async def walk(state, *messages):
        customer = await Customer.at(state, any_shop)
        await customer.say(*messages)
        if messages == ("tchau",) and customer.answer["state"] != "CLOSED":
            await customer.say("tchau")
        if customer.answer["state"] == "HANDOFF_PENDING":
            await any_shop.ana.post(f"{customer.url}/takeover")
            await any_shop.ana.post(f"{customer.url}/close")
        return {(edge["from"], edge["to"]) for edge in (await customer.session())["transitions"]}

    agent_states = ("TRIAGE", "QUALIFYING", "DATA_COLLECT", "CONFIRM")
    walked = await asyncio.gather(
        *(walk(state, exit) for state in agent_states for exit in ("tchau", "quero falar com um atendente")),
        walk("TRIAGE", "conserto de celular"),
        walk("CONFIRM", "o e-mail está errado"),
    )
    assert set().union(*walked) == EDGES


async def test_a_confirmed_new_subject_opens_a_linked_session(any_shop):
    customer = await Customer.at("CONFIRM", any_shop)
    first = customer.answer["session_id"]
    assert (await customer.say("na verdade quero instalar câmeras na loja"))["session_id"] == first
    await customer.say("sim")
    second = await customer.session()
    assert (second["previous_session_id"], second["topic"], second["state"]) == (
        first,
        "cameras",
        "QUALIFYING",
    )
    assert (await any_shop.session(first))["close_reason"] == "new_subject"
    assert "ana@acme.com.br" in (await customer.say("8"))["reply"]


async def test_thanks_just_after_the_close_opens_nothing(shop):
    customer = await Customer.at("TRIAGE", shop)
    closed = await customer.say("tchau")
    assert await customer.say("obrigado!") == closed | {"reply": None}
    assert (await customer.transcript())[-1] == ("customer", "obrigado!")


async def test_silence_closes_a_session_with_the_bot_and_says_so(any_shop):
    customer = Customer(any_shop, "impaciente")
    await customer.say("o wifi vive caindo")
    await customer.until(state="CLOSED", close_reason="idle")
    assert "encerrar" in (await customer.transcript())[-1][1]
    await (await customer.workflow()).result()


async def test_silence_closes_an_owned_session_only_after_the_owners_last_word(shop):
    customer = await Customer.at("HANDOFF_PENDING", shop, "impaciente")
    await shop.ana.post(f"{customer.url}/takeover")
    assert (await (await customer.workflow()).query("state"))["deadline"]["kind"] == "unanswered"
    await shop.ana.post(f"{customer.url}/messages", json={"text": "Olá?"})
    await customer.until(state="CLOSED", close_reason="idle")


async def test_an_owner_is_reminded_to_answer_and_hears_first_when_the_customer_returns(shop):
    address = f"{uuid.uuid4().hex}@insistente.example"
    carla = await shop.add_operator("carla", email=address)
    customer = await Customer.at("HANDOFF_PENDING", shop, "insistente")
    await carla.post(f"{customer.url}/takeover")
    assert "sem resposta" in (await shop.mailbox.wait_for(address))[0].subject
    await carla.post(f"{customer.url}/close")
    await customer.say("quero falar com um atendente")

    async def first_notices(to):
        mails = await shop.mailbox.mails_to(to)
        return [m for m in mails if customer.answer["session_id"] in m.text and "Lembrete" not in m.subject]

    await eventually(lambda: first_notices(address))
    assert not await first_notices("equipe@insistente.example")
    await carla.post(f"{customer.url}/takeover")
    await carla.post(f"{customer.url}/close")
