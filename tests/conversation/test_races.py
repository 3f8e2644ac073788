import asyncio
from collections import Counter

from tests.conversation.shop import Customer
from tests.harness.stack import new_phone


async def test_twenty_first_messages_at_once_make_one_session_and_none_is_lost(any_shop):
    phone, texts = new_phone(), [f"oi{'!' * n}" for n in range(20)]
    answers = await asyncio.gather(*(any_shop.say("loja", text, phone=phone) for text in texts))
    [session_id] = {answer["session_id"] for answer in answers}
    messages = await any_shop.messages(session_id)
    assert sorted(m["text"] for m in messages if m["author"] == "customer") == texts
    assert [m["author"] for m in messages] == ["customer", "bot"] * 20


async def test_a_repeated_message_id_changes_nothing_even_after_the_close(any_shop):
    customer = await Customer.at("QUALIFYING", any_shop)
    first, *repeats = await asyncio.gather(*(customer.say("40", message_id="m") for _ in range(5)))
    assert repeats == [first] * 4
    await customer.say("tchau", "tchau")
    session, transcript = await customer.session(), await customer.transcript()
    await (await customer.workflow()).result()

    assert await customer.say("something else", message_id="m") == first
    assert (await customer.session(), await customer.transcript()) == (session, transcript)
    assert transcript.count(("customer", "40")) == 1


async def test_one_message_id_from_two_senders_is_two_messages(shop):
    answers = [await Customer(shop).say("oi", message_id="1") for _ in range(2)]
    assert answers[0]["session_id"] != answers[1]["session_id"]


async def test_of_racing_takeovers_one_wins_and_the_rest_learn_who(any_shop):
    # More than the ten updates that Temporal lets one workflow have in flight.
    operators = [await any_shop.add_operator(f"racer{n}", password=None) for n in range(14)]
    customer = await Customer.at("HANDOFF_PENDING", any_shop)
    responses = await asyncio.gather(*(operator.post(f"{customer.url}/takeover") for operator in operators))
    assert Counter(response.status_code for response in responses) == {200: 1, 409: 13}
    session = await customer.session()
    assert {response.json()["owner"] for response in responses} == {session["owner"]}
    assert [edge["to"] for edge in session["transitions"]].count("HUMAN") == 1


async def test_a_double_click_sends_once_and_a_late_repeat_gets_the_first_result(any_shop):
    customer = await Customer.at("HANDOFF_PENDING", any_shop)
    await any_shop.ana.post(f"{customer.url}/takeover")

    def click():
        return any_shop.ana.post(f"{customer.url}/messages", json={"text": "Olá", "message_id": "click"})

    responses = await asyncio.gather(click(), click())
    await any_shop.ana.post(f"{customer.url}/close")
    responses.append(await click())
    assert len({(response.status_code, response.json()["id"]) for response in responses}) == 1
    assert (await customer.transcript()).count(("operator", "Olá")) == 1
