import re

import pytest

from tests.console.office import Visitor
from tests.conversation.shop import Customer
from tests.harness.pairing import Person


@pytest.fixture(scope="module")
async def console(desk):
    return await Visitor.signed_in(desk, "ana")


async def test_a_person_is_found_by_any_words_of_their_name_and_nobody_else_is(desk, console):
    people = {
        "Marta da Silveira Pontes": "+5511987650002",
        "Marta Pontesa": "+5521987650002",
        "Bento Silveiras": "+5531987650003",
    }
    her, longer, him = [
        (await Customer.at("TRIAGE", desk, name=name, phone=phone)).answer["session_id"]
        for name, phone in people.items()
    ]
    for query in (
        "Marta Pontes",
        "silveira",
        "PONTES, marta",
        "marta de silveira",
        "(11) 98765-0002",
        "551187650002",
    ):
        assert await console.rows(q=query) == [her], query
    assert set(await console.rows(q="98765-0002")) == set(await console.rows(q="mart pont")) == {her, longer}
    assert set(await console.rows(q="silvei")) == {her, him}
    assert await console.rows(q="marta silveiras") == await console.rows(q="(31) 98765-0002") == []


async def test_a_returning_customers_sessions_are_all_found_and_read_as_one_thread(desk, console):
    customer = await Customer.at("DATA_COLLECT", desk)
    ids = [(await customer.say("Otávio Quintela", "otavio@quintela.example", "sim"))["session_id"]]
    for n in range(3):
        await desk.api.post(f"/api/admin/sessions/{ids[-1]}/force_close")
        ids.append((await customer.say(f"oi de novo {n}"))["session_id"])
    await desk.ana.post(f"/api/sessions/{ids[0]}/notes", json={"text": "A late note does not put it first"})
    for query in ("quintela", "otavio@quintela.example"):
        found = await console.rows(q=query)
        assert (found[0], sorted(found)) == (ids[-1], sorted(ids))

    async def said(id, **query):
        page = await console.page(f"/sessions/{id}", **query)
        return re.findall(r"oi de novo (\d)", page[page.index('id="transcript"') :])

    assert await said(ids[-1]) == await said(ids[1]) == ["0", "1", "2"]
    assert await said(ids[-1], messages=4) == ["1", "2"]
    assert "<dt>E-mail</dt><dd>otavio" in await console.page(f"/sessions/{ids[-1]}", messages=1)


async def test_a_directory_user_is_found_by_their_present_name(desk, console):
    person = Person(desk)
    await person.put(name="Zuleica Antunes")
    id = (await Customer.at("TRIAGE", desk, "ti", email=person.email)).answer["session_id"]
    await person.put(name="Zuleica Antunes Barroso")
    for query in ("zuleica barroso", person.phone, person.email):
        assert await console.rows(q=query) == [id], query
