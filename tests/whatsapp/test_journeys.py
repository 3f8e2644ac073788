import asyncio
import re
import secrets
import time

import pytest

from tests.harness.waiting import eventually
from tests.standins.evolution import jid
from tests.standins.model import Model
from tests.whatsapp.shop import running_shop


async def walk(shop, provider):
    marina = provider.customer()
    topics = await marina.ask("oi")
    await provider.deliver(marina.tap(topics, 0))
    assert "Quantos pontos" in (await marina.hear()).text
    await provider.deliver(marina.tap(await marina.ask("12"), 1))
    assert "planta" in (await marina.hear()).text
    await provider.deliver(marina.file(b"%PDF planta", "document", "application/pdf", filename="planta.pdf"))
    assert "e-mail" in (await marina.hear()).text
    await provider.deliver(marina.tap(await marina.ask("marina@example.com"), 0))
    await marina.hear()

    session = await shop.session(marina)
    assert (session["state"], session["topic"]) == ("HANDOFF_PENDING", "redes")
    assert session["fields"].pop("planta")
    assert session["fields"] == {"pontos": 12, "prazo": "Este mês", "email": "marina@example.com"}
    await shop.act(session, "takeover")
    await shop.act(session, "messages", json={"text": "Aqui é a Ana"})
    assert (await marina.hear()).text == "Aqui é a Ana"
    await shop.message(session, author="operator", delivery="read")
    await shop.act(session, "close")
    await marina.ask("oi de novo")
    assert [it["state"] for it in await shop.sessions(marina.phone)] == ["CLOSED", "TRIAGE"]


async def test_from_hello_to_an_operator_and_back(shop, provider):
    await walk(shop, provider)


@pytest.fixture(scope="module")
async def production(start_stack):
    """With DynamoDB and a model."""
    async with Model() as model, running_shop(start_stack, store="dynamodb", env=model.env()) as shop:
        yield shop


async def test_the_same_on_dynamodb(production):
    await asyncio.gather(walk(production, production.meta), walk(production, production.evolution))


async def test_typing_shows_while_a_model_works(production):
    meta, evolution, unclear = production.meta, production.evolution, "aquilo de ontem continua esquisito"
    on_evolution = evolution.customer()
    message_id, _ = await asyncio.gather(meta.customer().say(unclear), on_evolution.say(unclear))
    await eventually(lambda: message_id in meta.typing and jid(on_evolution.phone) in evolution.typing)
    assert meta.violations == evolution.violations == []


async def pair(shop, customer):
    email = f"{secrets.token_hex(6)}@example.com"
    (
        await shop.stack.api.post("/add_user_getter", json={"email": email, "name": "Marina"})
    ).raise_for_status()
    assert "e-mail" in (await customer.ask("Como peço férias?")).text
    assert "spam" in (await customer.ask(f"Meu e-mail é {email}")).text
    [mail] = await shop.stack.mailbox.wait_for(email)
    code = re.search(r"\b\d{3} ?\d{3}\b", mail.text)[0]
    assert "acesso confirmado" in (await customer.ask(code)).text
    return email


async def test_pairing_answers_the_question_that_started_it(shop, provider):
    marina = provider.customer("interno")
    await pair(shop, marina)
    assert await shop.texts(await shop.session(marina), "customer") == ["Como peço férias?"]


async def test_a_new_number_must_pair_again(shop):
    old, new = shop.meta.customer("interno"), shop.meta.customer("interno")
    await pair(shop, old)
    await shop.meta.deliver(old.becomes(new))

    assert "e-mail" in (await new.ask("Sou eu")).text
    assert "e-mail" in (await old.ask("Ainda sou eu?")).text
    assert await shop.sessions(new.phone, new.channel_id) == []

    async def closed():
        return (await shop.session(old))["state"] == "CLOSED"

    await eventually(closed)


async def test_staff_step_into_a_private_conversation_only_once_it_is_paired(shop, provider):
    marina = provider.customer("interno")
    await provider.deliver(marina.from_staff("Antes"))
    await pair(shop, marina)
    await provider.deliver(marina.from_staff("Depois", at=time.time() + 20))
    session = await shop.session(marina)
    await shop.message(session, operator="phone")
    assert await shop.texts(session, "operator") == ["Depois"]
