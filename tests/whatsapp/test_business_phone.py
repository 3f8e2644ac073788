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


@pytest.mark.parametrize(
    ("greeting", "seconds_later"), [("Agradecemos seu contato", 2), ("\u200eFechados", 40)]
)
async def test_the_phones_automatic_greeting_does_not(shop, provider, greeting, seconds_later):
    marina, then = provider.customer(), time.time() - 45
    await marina.ask("oi", at=then)
    await provider.deliver(marina.from_staff(greeting, at=then + seconds_later))
    assert "Quantos pontos" in (await marina.ask("o wifi vive caindo")).text
    session = await shop.session(marina)
    assert (session["owner"], await shop.texts(session, "operator")) == (None, [greeting])


async def test_nor_does_one_that_overtakes_the_message_it_answers(shop):
    marina, now = shop.evolution.customer("patient"), time.time()
    await shop.evolution.deliver(marina.from_staff("Agradecemos seu contato", at=now))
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
