import asyncio
import time

import pytest

from tests.harness.waiting import eventually
from tests.standins.evolution import DISCONNECTED, THROTTLED, UNAUTHORISED
from tests.standins.provider import Fault
from tests.team.desk import hire, mail_about
from tests.whatsapp.shop import SEND_TIMEOUT, SETTLE

DAY = 24 * 3600


@pytest.fixture
def quiet(shop, monkeypatch):
    """The providers report nothing unless the test does it for them."""
    for provider in (shop.meta, shop.evolution):
        monkeypatch.setattr(provider, "reports", False)


async def test_throttled_messages_go_out_later_and_in_order(shop, provider):
    marina = provider.customer()
    marina.befall(Fault(error=130429 if provider is shop.meta else THROTTLED))
    await marina.say("oi")
    session = await shop.session(marina)
    await marina.say("o wifi vive caindo")
    assert ["Quantos pontos" in (await marina.hear()).text for _ in range(2)] == [False, True]
    await shop.message(session, 1, delivery="read", error=None)
    assert provider.attempts[marina.phone] == 3


async def test_a_refusal_is_shown_and_not_retried(shop):
    marina = shop.meta.customer()
    marina.befall(Fault(error=131026))
    await marina.say("oi")
    assert "131026" in (await shop.message(await shop.session(marina), 1, delivery="failed"))["error"]
    assert "Quantos pontos" in (await marina.ask("o wifi vive caindo")).text
    assert shop.meta.attempts[marina.phone] == 2


async def test_replies_are_held_in_order_until_the_account_is_mended(shop, provider):
    marina, is_meta = provider.customer(), provider is shop.meta
    marina.befall(*[Fault(error=190 if is_meta else UNAUTHORISED)] * 2)
    await marina.say("oi")
    session = await shop.session(marina)
    await marina.say("o wifi vive caindo")
    assert ["Quantos pontos" in (await marina.hear()).text for _ in range(2)] == [False, True]
    await shop.message(session, 1, delivery="read", error=None)
    assert ("(190)" if is_meta else "HTTP 401") in await shop.alerts()


async def test_a_provider_that_is_only_slow_sends_the_reply_once(shop, provider, quiet):
    marina = provider.customer()
    # Past the time-out and the settling together, with no webhook to tell that it went.
    marina.befall(Fault(delay=SEND_TIMEOUT + SETTLE + 0.7))
    await marina.say("oi")
    session = await shop.session(marina)
    await shop.message(session, 1, delivery="unknown")
    await shop.message(session, 1, delivery="accepted", error=None)
    assert provider.attempts[marina.phone] == 1


async def test_an_operators_reply_that_fails_can_be_sent_again(shop):
    marina = shop.meta.customer()
    session = await shop.taken_over(marina)
    marina.befall(Fault(error=131026))
    reply = (await shop.act(session, "messages", json={"text": "**Olá**"})).json()
    await shop.message(session, id=reply["id"], delivery="failed")
    (await shop.act(session, f"messages/{reply['id']}/retry")).raise_for_status()
    assert (await marina.hear()).text == "*Olá*"
    await shop.message(session, id=reply["id"], delivery="read", error=None)


async def test_the_operator_whose_reply_fails_is_mailed(shop):
    marina, rui = shop.meta.customer(), await hire(shop.stack, "rui")
    await marina.ask("oi")
    id = (await shop.session(marina))["id"]
    (await rui.post(f"/api/sessions/{id}/takeover")).raise_for_status()
    marina.befall(Fault(error=131026))
    (await rui.post(f"/api/sessions/{id}/messages", json={"text": "Olá"})).raise_for_status()
    await mail_about(shop.stack, "rui@desk.example", id, "não foi entregue")


async def test_a_lost_answer_is_settled_by_the_providers_word_and_not_sent_again(shop, provider):
    marina = provider.customer()
    marina.befall(Fault(answer=False))
    await marina.ask("oi")
    assert "Quantos pontos" in (await marina.ask("o wifi vive caindo")).text
    await shop.message(await shop.session(marina), 1, delivery="read")
    assert [sent.answer_lost for sent in marina.inbox] == [True, False]


async def test_an_unknown_send_that_no_status_settles_goes_again(shop):
    marina = shop.meta.customer()
    marina.befall(Fault(accept=False))
    await marina.say("oi")
    session = await shop.session(marina)
    await shop.message(session, 1, delivery="unknown")
    await shop.message(session, 1, delivery="read", error=None)
    assert (len(marina.inbox), shop.meta.attempts[marina.phone]) == (1, 2)


async def test_delivery_never_moves_backwards(shop, provider, quiet):
    marina = provider.customer()
    sent, session = await marina.ask("oi"), await shop.session(marina)
    await shop.message(session, 1, delivery="accepted")
    seen = []
    for status in ("sent", "read", "delivered", "failed", "sent"):
        await provider.deliver(provider.status(sent, status))
        seen.append((await shop.message(session, 1))["delivery"])
    assert seen == ["sent", "read", "read", "read", "read"]


async def test_a_closed_window_told_by_a_status_fails_the_message(shop, quiet):
    marina = shop.meta.customer()
    await shop.meta.deliver(shop.meta.status(await marina.ask("oi"), "failed", 131047))
    assert "24-hour" in (await shop.message(await shop.session(marina), 1, delivery="failed"))["error"]
    assert "Quantos pontos" in (await marina.ask("o wifi vive caindo")).text


async def test_throttling_told_by_a_status_sends_again_once(shop, quiet):
    marina = shop.meta.customer()
    first = await marina.ask("oi")
    await shop.message(await shop.session(marina), 1, delivery="accepted")
    failure = shop.meta.status(first, "failed", 130429)
    await asyncio.gather(shop.meta.deliver(failure), shop.meta.deliver(failure))
    assert (await marina.hear()).text == first.text
    await shop.meta.deliver(failure)
    assert "Quantos pontos" in (await marina.ask("o wifi vive caindo")).text


async def test_a_long_message_resumes_at_the_part_that_failed(shop):
    marina = shop.meta.customer()
    session = await shop.taken_over(marina)
    marina.befall(Fault(), Fault(error=131000))
    text = "🙂" * 1500 + "\n\n" + "😀" * 1500
    assert (await shop.act(session, "messages", json={"text": text})).status_code == 201
    await shop.message(session, author="operator", delivery="read")
    assert [sent.text for sent in marina.inbox[1:]] == text.split()


async def test_a_failing_send_holds_up_no_takeover_and_is_cancelled(shop, provider):
    marina, released = provider.customer(), asyncio.Event()
    marina.befall(Fault(until=released, error=131056 if provider is shop.meta else DISCONNECTED))
    await marina.say("oi")
    await eventually(lambda: provider.attempts[marina.phone])
    session = await shop.session(marina)
    assert (await shop.act(session, "takeover")).json()["owner"] == "ana"
    await shop.act(session, "messages", json={"text": "Aqui é a Ana"})
    released.set()
    assert (await marina.hear()).text == "Aqui é a Ana"
    await shop.message(session, 1, author="bot", delivery="cancelled")


async def test_a_closed_window_refuses_free_text_and_offers_templates(shop):
    marina = shop.meta.customer()
    session = await shop.taken_over(marina, at=time.time() - DAY - 60)
    shop.meta.spoke_at[marina.phone] -= DAY + 60

    refusal = await shop.act(session, "messages", json={"text": "Ainda quer?"})
    assert (refusal.status_code, refusal.json()["code"]) == (409, "window_closed")
    assert refusal.json()["templates"] == [{"name": "retomar_contato", "params": ["nome"]}]
    await shop.act(session, "messages", json={"template": "retomar_contato", "params": {"nome": "Marina"}})
    assert (await marina.hear()).body["template"]["name"] == "retomar_contato"

    await marina.say("Quero sim")
    await shop.message(session, text="Quero sim")
    await shop.act(session, "messages", json={"text": "Ótimo"})
    assert (await marina.hear()).text == "Ótimo"


async def test_evolution_has_no_window(shop):
    marina = shop.evolution.customer()
    session = await shop.taken_over(marina, at=time.time() - 2 * DAY)
    await shop.act(session, "messages", json={"text": "Ainda quer?"})
    assert (await marina.hear()).text == "Ainda quer?"
