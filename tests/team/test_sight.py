"""What an operator, or a gateway, of one context may reach of another."""

import base64

from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.table.backends import open_table
from domain.messages import MessageId
from tests.console.office import Visitor
from tests.conversation.shop import Customer
from tests.harness.pairing import Person
from tests.team.desk import hire, refusal


async def test_a_passage_from_another_context_is_withheld_and_so_is_one_of_unknown_source(desk):
    person = Person(desk)
    await person.put(contexts=["rh"])
    staff = Customer(desk, "ti", email=person.email)
    await staff.say("oi")
    assert "777 mil" in (await staff.say("Qual é o bônus da diretoria?"))["reply"]
    support, both = (
        await desk.add_operator("suporte", contexts=["ti"]),
        await hire(desk, "dupla", contexts=["ti", "rh"]),
    )

    async def withheld(client):
        messages = (await client.get(f"{staff.url}/messages")).json()["items"]
        return [(each["placeholder"] == "withheld", bool(each["text"])) for each in messages[1::2]]

    assert await withheld(support) == [(False, True), (True, False)]
    console = await Visitor.signed_in(desk, "suporte")
    for page in (await console.page(staff.url.removeprefix("/api")), await console.page(view="bot")):
        assert "777 mil" not in page

    table = open_table(desk.env["PROSA_STORE_URL"])
    greeting = MessageId(thread=staff.answer["session_id"], position=2)
    await Transcripts(table).revise(greeting, lambda message: setattr(message, "drawn_from", None))
    await table.close()
    assert await withheld(support) == [(True, False)] * 2
    assert await withheld(both) == [(False, True)] * 2


async def test_a_user_who_has_lost_the_context_is_sent_no_reply(desk):
    person = Person(desk)
    await person.put(contexts=["rh"])
    staff = await Customer.at("HANDOFF_PENDING", desk, "rh", email=person.email)
    await desk.bruno.post(f"{staff.url}/takeover")
    await person.put(contexts=[])
    assert (await desk.bruno.post(f"{staff.url}/messages", json={"text": "Olá"})).status_code == 409


async def test_a_cursor_names_nothing_and_pages_are_filled_past_other_contexts(desk):
    contexts = ("contas", "loja", "loja", "contas")
    ids = [(await Customer.at("TRIAGE", desk, each)).answer["session_id"] for each in contexts]
    found, query = [], {"state": "TRIAGE", "limit": 1}
    while True:
        page = (await desk.carla.get("/api/sessions", params=query)).json()
        found += [session["id"] for session in page["items"]]
        if not page["next"]:
            break
        assert (len(page["items"]), b"SESSION" in base64.urlsafe_b64decode(page["next"] + "==")) == (1, False)
        query["cursor"] = page["next"]
    assert [id for id in found if id in ids] == [ids[0], ids[3]]
    for cursor in ("nada", "é", "A" * 200):
        assert refusal(await desk.carla.get("/api/sessions", params={"cursor": cursor})) == (
            422,
            "bad_cursor",
        )
    assert (await desk.carla.get("/api/sessions", params={"id_context": "loja"})).json()["items"] == []


async def test_a_talk_token_talks_only_in_its_contexts_until_it_is_removed(desk):
    url, form = "/api/admin/talk_tokens", {"name": "n8n", "contexts": ["loja"]}
    assert refusal(await desk.api.post(url, json=form | {"contexts": ["lojas"]})) == (422, "unknown_context")
    gateway = desk.client((await desk.api.post(url, json=form)).json()["token"])
    assert refusal(await desk.api.post(url, json=form)) == (409, "name_taken")
    talk = {"id_context": "loja", "message": "oi", "wpp_lid": "1@lid"}
    assert (await gateway.post("/block_streaming", json=talk)).status_code == 200
    large = {"file": {"name": "a.pdf", "base64": base64.b64encode(b"%PDF-" + bytes(1_100_000)).decode()}}
    assert (await gateway.post("/block_streaming", json=talk | large)).status_code == 200
    for route in ("/block_streaming", "/sentence_streaming", "/token_streaming"):
        assert refusal(await gateway.post(route, json=talk | {"id_context": "contas"})) == (
            403,
            "wrong_context",
        )
    assert refusal(await gateway.get("/api/sessions")) == (403, "wrong_token")
    assert [each["contexts"] for each in (await desk.api.get(url)).json()["items"]] == [["loja"]]
    await desk.api.delete(f"{url}/n8n")
    assert (await gateway.post("/block_streaming", json=talk)).status_code == 401


async def test_an_edit_from_a_stale_form_is_refused(desk):
    await hire(desk, "editada", contexts=["loja", "ti"])
    url, was = "/api/admin/operators/editada", {"contexts": ["ti", "loja"]}
    assert (await desk.api.patch(url, json={"contexts": ["loja"], "was": was})).status_code == 200
    assert refusal(await desk.api.patch(url, json={"contexts": ["ti"], "was": was})) == (
        409,
        "operator_changed",
    )
