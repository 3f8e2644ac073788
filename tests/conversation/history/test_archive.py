"""Replacing a context's knowledge, and the archive that this makes."""

import asyncio
import secrets
import sqlite3
from contextlib import closing

import pytest

from tests.conversation.history.reading import WIFI, entries, history, refusal, said, upload
from tests.harness.pairing import Person
from tests.harness.stack import new_phone

QUESTION = "Qual é a garantia?"
OLD, NEW = {QUESTION: "A garantia é de doze meses."}, {QUESTION: "A garantia é de cinco anos."}


async def test_only_a_real_change_archives_and_only_its_own_context(stack, shop):
    phone, hours = new_phone(), {"Horário": "Abrimos às 8h."}
    assert not await upload(stack, shop)
    assert await upload(stack, shop, OLD | hours)
    first = await stack.say(shop, QUESTION, phone=phone)
    await stack.say("manual", "oi", phone=phone)
    assert not await upload(stack, shop, hours | OLD)
    assert said(await history(stack, shop)) == [QUESTION]

    assert await upload(stack, shop, NEW)
    for whose in ({}, {"phone": phone}):
        assert await refusal(stack, shop, **whose) == (404, "history_archived")
    assert await refusal(stack, shop, phone=new_phone()) == (404, "no_history")
    assert said(await history(stack, "manual", phone=phone)) == ["oi"]
    assert [it["text"] for it in await stack.messages(first["session_id"])] == [QUESTION, first["reply"]]


async def test_an_open_session_keeps_its_state_its_fields_and_its_place_in_the_queue(stack, shop):
    phone = new_phone()
    await stack.say(shop, WIFI, phone=phone)
    asking = await stack.say(shop, "40", phone=phone)
    waiting = [await stack.say(shop, "quero falar com um atendente", phone=new_phone()) for _ in range(2)]
    ids = [answer["session_id"] for answer in (asking, *waiting)]
    before = [await stack.session(id) for id in ids]
    await upload(stack, shop, NEW)
    assert [await stack.session(id) for id in ids] == before
    queue = (await stack.api.get("/api/sessions", params={"state": "HANDOFF_PENDING"})).json()["items"]
    assert [session["id"] for session in queue if session["id"] in ids] == ids[1:]

    await stack.say(shop, "3", phone=phone)
    assert (await stack.session(ids[0]))["fields"] == {"pontos": 40, "andares": 3}
    for whose in ({}, {"phone": phone}):
        page = await history(stack, shop, **whose)
        assert ([entry["session_id"] for entry in entries(page)], said(page)) == (ids[:1], ["3"])


async def test_agents_forget_the_archive_and_answer_from_the_new_knowledge(stack, shop, model):
    phone = new_phone()
    await upload(stack, shop, OLD)
    assert "doze meses" in (await stack.say(shop, f"Aqui é da padaria. {QUESTION}", phone=phone))["reply"]
    await stack.say(shop, QUESTION, phone=phone)
    assert "padaria" in model.calls[-1].text

    await upload(stack, shop, NEW)
    model.calls.clear()
    replies = [(await stack.say(shop, text, phone=phone))["reply"] for text in ("pode repetir?", QUESTION)]
    assert "cinco anos" in replies[-1]
    assert model.calls
    for text in (*replies, *(call.text for call in model.calls)):
        assert "doze meses" not in text
        assert "padaria" not in text


@pytest.mark.parametrize("how", ["replaced", "withdrawn"])
async def test_an_answer_from_another_context_is_forgotten_with_it(stack, base, model, how):
    joana, other, hours = Person(stack), f"{base}-other", "Qual é o horário?"
    await joana.put(payload={"contexts": [{"id": base}, {"id": other, "name": "Contratos"}]})
    await upload(stack, base, {hours: "Abrimos às 8h."})
    await upload(stack, other, OLD)
    reply = (await stack.say(base, QUESTION, email=joana.email))["reply"]
    assert ("doze meses" in reply, "Contratos" in reply) == (True, True)

    await (upload(stack, other, NEW) if how == "replaced" else joana.put(contexts=[base]))
    model.calls.clear()
    assert "8h" in (await stack.say(base, hours, email=joana.email))["reply"]
    assert model.calls
    assert not any("doze meses" in call.text for call in model.calls)
    assert said(await history(stack, base)) == [QUESTION, hours]


async def test_a_table_is_described_and_an_unknown_context_starts_closed(stack, base):
    columns = [{"name": "vencimento", "type": "date", "description": "Último dia para pagar a fatura"}]
    columns.append({"name": "id", "type": None, "description": None})
    assert await upload(stack, base, tables=[{"name": "faturas", "description": None, "columns": columns}])
    joana, question = Person(stack), "O que é o vencimento das faturas?"
    await joana.put()
    assert (await stack.say(base, question, email=joana.email))["session_id"] is None
    await joana.put(contexts=[base])
    assert "Último dia para pagar" in (await stack.say(base, question, email=joana.email))["reply"]


async def test_of_large_uploads_that_race_one_stands_whole_and_the_others_leave_nothing(stack, shop):
    # Random text does not compress, so that each needs more than one item.
    editions = [
        {QUESTION: f"A garantia é de {n} anos.", "Anexo": secrets.token_hex(300_000)} for n in range(3)
    ]
    assert all(await asyncio.gather(*(upload(stack, shop, edition) for edition in editions)))
    reply = (await stack.say(shop, QUESTION, phone=new_phone()))["reply"]
    [standing] = [edition for edition in editions if edition[QUESTION] in reply]
    assert not await upload(stack, shop, standing)
    with closing(sqlite3.connect(stack.folder / "prosa.db")) as db:
        keys = db.execute("SELECT SK FROM items WHERE PK = ?", [f"KNOWLEDGE#{shop}"]).fetchall()
    indexes = [key for (key,) in keys if key.startswith("INDEX#UPLOAD")]
    keys = [(key,) for (key,) in keys if not key.startswith("INDEX#")]
    assert len(indexes) == 1
    assert sorted(key.partition("#")[0] for (key,) in keys) == ["CURRENT", "PART", "PART", "UPLOAD"]


@pytest.mark.parametrize(
    "body", [{}, {"document": []}, {"documents": [{"title": "Sem texto"}]}, {"documents": None}]
)
async def test_a_malformed_upload_is_refused_rather_than_read_as_no_knowledge(stack, body):
    response = await stack.api.post("/receive_documents_db", json={"id_context": "manual", **body})
    assert response.status_code in (400, 422)
    assert "document" in response.text


async def test_editing_a_playbooks_own_files_archives_nothing(stack):
    phone, question = new_phone(), "Qual é o horário?"
    assert "8h" in (await stack.say("manual", question, phone=phone))["reply"]
    (stack.folder / "playbooks" / "manual.md").write_text(f"## {question}\n\nAbrimos às 9h.\n")
    await stack.restart(stack.server)
    assert "9h" in (await stack.say("manual", question, phone=new_phone()))["reply"]
    assert said(await history(stack, "manual", phone=phone)) == [question]
