import base64

import pytest

from tests.chat.conftest import frames
from tests.harness.stack import new_phone

MEGABYTE = 1024 * 1024


def copies(stack):
    return set((stack.folder / "media").glob("*/*"))


def as_json(name, content):
    return {"name": name, "base64": base64.b64encode(content).decode()}


async def test_a_visitors_photo_answers_the_field_once_and_the_bots_file_follows(stack, visit):
    visitor, photo = await visit("clinica"), b"JPEG" * MEGABYTE
    await visitor.say("Exame")
    sent = [await visitor.attach("../pedido.JPG", photo, message_id="same") for _ in range(2)]
    answer = [frame async for frame in frames(sent[-1])][-1]
    assert answer["asking"] == "dia"
    view = await visitor.view()
    assert view["choices"] == ["Hoje", "Amanhã"]
    files = {it["file"]["name"]: it["id"] for it in view["lines"] if it["file"]}
    assert list(files) == ["pedido.JPG", "preparo.txt"]
    opened = await stack.ana.get(f"/api/sessions/{answer['session_id']}/messages/{files['pedido.JPG']}/file")
    assert (opened.content, opened.headers["Content-Type"]) == (photo, "image/jpeg")
    assert (
        await visitor.http.get(f"/chat/clinica/messages/{files['preparo.txt']}/file")
    ).text == "Jejum de 8 horas"


@pytest.mark.parametrize(
    ("context", "name", "size", "status", "code"),
    [
        ("clinica", "a.exe", 1, 422, "unsupported_file"),
        ("clinica", "pdf", 1, 422, "unsupported_file"),
        ("clinica", "a.pdf", 0, 422, "empty_file"),
        ("clinica", "a.pdf", 10 * MEGABYTE + 1, 413, "file_too_large"),
        ("interno", "a.pdf", 1, 403, "not_paired"),
    ],
)
async def test_a_file_that_cannot_be_taken_names_the_cause_and_is_not_kept(
    stack, visit, context, name, size, status, code
):
    before = copies(stack)
    refusal = await (await visit(context)).attach(name, b"x" * size)
    assert (refusal.status_code, refusal.json()["code"], copies(stack)) == (status, code, before)


async def test_only_a_visitor_attaches_and_only_a_file(stack, visit):
    assert (
        await stack.anonymous.post("/chat/clinica/files", files={"file": ("a.pdf", b"x")})
    ).status_code == 401
    refusal = await (await visit()).http.post("/chat/clinica/files", data={"message_id": "1"})
    assert (refusal.status_code, refusal.json()["detail"][:5]) == (422, "file:")


async def test_the_talking_api_takes_a_file_and_serves_the_bots(stack):
    gateway, talk = (
        stack.client(stack.env["PROSA_TALK_TOKEN"]),
        {"id_context": "clinica", "phone": new_phone()},
    )
    await gateway.post("/block_streaming", json=talk | {"message": "Exame", "file": ""})
    refusal = await gateway.post("/block_streaming", json=talk | {"file": {"name": "a.pdf", "base64": "%%"}})
    assert (refusal.status_code, refusal.json()["code"]) == (422, "invalid_file")

    file = as_json("pedido.pdf", b"%PDF" * MEGABYTE)
    answer = (await gateway.post("/block_streaming", json=talk | {"file": file})).raise_for_status().json()
    [preparation] = answer["files"]
    assert (await gateway.get(f"/talk_files/clinica/{preparation}")).text == "Jejum de 8 horas"
    customers = f"{answer['session_id']}.3"
    for path in (f"loja/{preparation}", f"clinica/{customers}"):
        assert (await gateway.get(f"/talk_files/{path}")).status_code == 404
    assert (await stack.anonymous.get(f"/talk_files/clinica/{preparation}")).status_code == 401
