import time

import pytest

from tests.standins.provider import Fault


async def test_staff_at_the_phone_silence_the_bot_until_an_operator_takes_over(shop, provider):
    marina = provider.customer()
    await marina.ask("oi", at=time.time() - 20)
    await provider.deliver(marina.from_staff("Aqui é o Caio"))
    session = await shop.session(marina)
    await shop.message(session, author="operator", operator="phone", text="Aqui é o Caio")
    await marina.say("o wifi vive caindo")
    await shop.message(session, text="o wifi vive caindo")

    session = await shop.session(marina)
    assert session["owner"] == "phone"
    assert [edge["to"] for edge in session["transitions"]][-2:] == ["HANDOFF_PENDING", "HUMAN"]
    assert len(await shop.texts(session, "bot")) == 1
    assert (await shop.act(session, "takeover")).json()["owner"] == "ana"


async def answered_from_the_phone(shop, provider, text, seconds_later):
    """Who owns a new customer's session once the business phone has written this."""
    marina, then = provider.customer(), time.time() - 100
    await marina.ask("oi", at=then)
    await provider.deliver(marina.from_staff(text, at=then + seconds_later))
    await shop.message(await shop.session(marina), operator="phone", text=text)
    return (await shop.session(marina))["owner"]


@pytest.mark.parametrize(
    "text", ["\u200eFechados", "Não estamos disponíveis no momento, responderemos em breve."]
)
async def test_the_phones_away_message_does_not(shop, provider, text):
    assert await answered_from_the_phone(shop, provider, text, 90) is None


async def test_a_quick_text_is_a_persons_until_it_has_gone_to_others(shop, provider):
    greeting = "Bem-vindo à Rede Forte, a sua loja!"
    owners = [await answered_from_the_phone(shop, provider, greeting, seconds) for seconds in (2, 2, 90)]
    assert owners == ["phone", None, "phone"]


async def test_a_few_words_that_staff_say_to_everybody_are_still_a_persons(shop):
    assert [await answered_from_the_phone(shop, shop.meta, "Bom dia!", 2) for _ in range(2)] == ["phone"] * 2


async def test_a_greeting_that_overtakes_the_message_it_answers_silences_nobody(shop):
    now, greeting = time.time(), "Rede Forte: redes, câmeras e alarmes"
    await shop.evolution.deliver(shop.evolution.customer("patient").from_staff(greeting))
    marina = shop.evolution.customer("patient")
    await shop.evolution.deliver(marina.from_staff(greeting, at=now))
    assert "Rede Forte" in (await marina.ask("oi", at=now - 1)).text


@pytest.mark.parametrize("fault", [Fault(), Fault(answer=False)])
async def test_nor_does_our_own_send_coming_back(shop, monkeypatch, fault):
    monkeypatch.setattr(shop.evolution, "reports", False)
    marina = shop.evolution.customer()
    marina.befall(fault)
    sent = await marina.ask("oi", at=time.time() - 20)
    await shop.evolution.deliver(shop.evolution.echo(sent, "messages.upsert"))
    assert "Quantos pontos" in (await marina.ask("o wifi vive caindo")).text
    assert await shop.texts(await shop.session(marina), "operator") == []
