"""One process takes the uploads, and another answers."""

import asyncio
import secrets
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.harness.stack import new_phone

SAMPLES = Path(__file__).parent / "samples"
SHOPS = [f"loja{n}" for n in range(6)]
PLAYBOOKS = {f"{id}.yaml": f"{{id: {id}, access: public, knowledge: [faq.md]}}" for id in SHOPS} | {
    "faq.md": "# Ajuda\n## Qual é o horário?\nAbrimos às 8h.\n"
}


@pytest.fixture(scope="module")
async def stack(start_stack):
    async with start_stack(playbooks=PLAYBOOKS, workers=1) as stack:
        yield stack


@pytest.fixture(scope="module")
def unused_shops():
    return iter(SHOPS)


@pytest.fixture
def shop(unused_shops):
    return next(unused_shops)


async def upload(client, shop, name, data=None, **form):
    files = {"file": (name, (SAMPLES / name).read_bytes() if data is None else data)}
    return await client.post(f"/api/knowledge/{shop}/documents", files=files, data=form)


async def ask(stack, shop, question, phone=None):
    return (await stack.say(shop, question, phone=phone or new_phone()))["reply"]


async def listed(stack, shop):
    documents = (await stack.api.get(f"/api/knowledge/{shop}")).raise_for_status().json()["documents"]
    return [(each["origin"], each["name"], each["title"]) for each in documents]


async def test_an_upload_answers_at_once_archives_nothing_and_can_be_removed(stack, shop):
    phone = new_phone()
    await ask(stack, shop, "qual o horário?", phone)
    added = (await upload(stack.ana, shop, "manual.pdf")).raise_for_status().json()
    assert (added["pages"], added["added_by"]) == (3, "ana")
    reply = await ask(stack, shop, "onde posso fumar?")
    assert "área sinalizada" in reply
    assert "Manual do Colaborador › Conduta, p. 3" in reply
    assert "manual.pdf" not in reply
    assert await listed(stack, shop) == [
        ("playbook", "faq.md", "Ajuda"),
        ("upload", "manual.pdf", added["title"]),
    ]

    address = f"/api/knowledge/{shop}/documents/{added['id']}"
    assert [(await stack.api.delete(address)).status_code for _ in range(2)] == [204, 404]
    assert "área sinalizada" not in await ask(stack, shop, "onde posso fumar?")
    assert (await stack.api.get(f"/user_history/{shop}", params={"phone": phone})).status_code == 200


async def test_a_refused_file_leaves_the_one_that_it_would_have_replaced(stack, shop):
    (
        await upload(stack.api, shop, "a.pdf", (SAMPLES / "manual.pdf").read_bytes(), title="Regras")
    ).raise_for_status()
    for data, status, code in (
        ((SAMPLES / "scanned.pdf").read_bytes(), 422, "scanned_file"),
        (bytes(31 << 20), 413, "file_too_large"),
    ):
        refusal = await upload(stack.api, shop, "a.pdf", data)
        assert (refusal.status_code, refusal.json()["code"], refusal.json()["name"]) == (
            status,
            code,
            "a.pdf",
        )
    tried = await stack.api.post(f"/api/knowledge/{shop}/search", json={"question": "onde posso fumar?"})
    assert tried.json()["passages"][0]["source"] == "Regras › Conduta, p. 3"


async def test_an_unanswered_question_becomes_an_entry(stack, shop):
    async def unanswered():
        overview = await stack.api.get("/api/overview", params={"id_context": shop})
        return [each["text"] for each in overview.raise_for_status().json()["unanswered"]]

    await ask(stack, shop, "tem bicicletario?")
    assert await unanswered() == ["tem bicicletario?"]
    for answer in ("Ainda não.", "Sim, no subsolo."):
        entry = {"question": "Tem bicicletário?", "answer": answer}
        assert (await stack.ana.post(f"/api/knowledge/{shop}/entries", json=entry)).status_code == 201
    assert "Sim, no subsolo." in await ask(stack, shop, "vcs têm bicicletário?")
    assert await unanswered() == []
    assert (await listed(stack, shop))[1:] == [("entry", "", "Tem bicicletário?")]


async def test_uploads_and_what_a_program_sends_never_undo_each_other(stack, shop):
    sent = {"id_context": shop, "documents": [{"title": "Medições", "text": "A medição fecha no dia 25."}]}
    done = await asyncio.gather(
        upload(stack.api, shop, "prices.xlsx"),
        stack.api.post("/receive_documents_db", json=sent),
        upload(stack.api, shop, "manual.docx"),
    )
    assert [response.status_code for response in done] == [201, 200, 201]
    for question, answer in (
        ("preço do armário?", "1.150,00"),
        ("quando fecha a medição?", "25"),
        ("fumar?", "área"),
    ):
        assert answer in await ask(stack, shop, question)


async def test_a_worker_loads_the_index_that_a_large_upload_built_and_none_of_it_outlives_the_upload(
    stack, shop
):
    def stored_index():
        with closing(sqlite3.connect(stack.folder / "prosa.db")) as db:
            query = "SELECT SK FROM items WHERE PK = ? AND SK LIKE 'INDEX#PART#%'"
            return {key for (key,) in db.execute(query, [f"KNOWLEDGE#{shop}"])}

    rows = "".join(f"Peça {secrets.token_hex(8)};{n}\n" for n in range(2000))
    added = await upload(stack.api, shop, "pecas.csv", f"Nome;Estoque\n{rows}Virabrequim;77\n".encode())
    built = stored_index()
    assert "Estoque: 77" in await ask(stack, shop, "qual o estoque de virabrequim?")
    assert built
    assert stored_index() == built
    (await stack.api.delete(f"/api/knowledge/{shop}/documents/{added.json()['id']}")).raise_for_status()
    assert not stored_index() & built


async def test_only_admins_may_and_only_in_a_context_that_exists(stack, shop):
    for method, path, body in (
        ("GET", "", None),
        ("POST", "/search", {"question": "horário"}),
        ("POST", "/entries", {"question": "a?", "answer": "b"}),
        ("POST", "/documents", None),
        ("DELETE", "/documents/x", None),
    ):
        callers = ((stack.anonymous, shop), (stack.bruno, shop), (stack.ana, "nowhere"))
        answers = [await who.request(method, f"/api/knowledge/{id}{path}", json=body) for who, id in callers]
        assert [answer.status_code for answer in answers] == [401, 403, 404]
