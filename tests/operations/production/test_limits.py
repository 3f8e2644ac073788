import asyncio
import json
import secrets

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from activities.adapters.sender_rate import SenderRate
from domain.errors import TooMany
from starters.http.conversation.talking import MAX_MESSAGE
from starters.http.limits import BODY_BYTES, MOST_DEPTH, is_too_deep
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually

JSON = {"Content-Type": "application/json"}


def talk(message="oi", **more):
    return {"id_context": "vendas", "message": message, "phone": new_phone(), **more}


def nested(depth, core=1):
    for level in range(depth):
        core = [[], core] if level % 2 else {'"}]\\': core}
    return core


async def test_a_body_that_is_declared_too_large_is_refused_before_it_is_sent(site):
    reader, writer = await asyncio.open_connection("127.0.0.1", site.stack.server.ports[0])
    writer.write(b"POST /block_streaming HTTP/1.1\r\nHost: x\r\nContent-Length: 9000000000\r\n\r\n")
    assert b" 413 " in await reader.readline()
    writer.close()


async def test_a_body_of_no_declared_length_is_counted(site):
    async def chunks():
        yield b" " * BODY_BYTES
        yield b"{}"

    response = await site.stack.api.post("/block_streaming", content=chunks(), headers=JSON)
    assert (response.status_code, response.json()["code"]) == (413, "body_too_large")


async def test_a_large_body_is_read_only_from_a_known_caller(site):
    large = b" " * BODY_BYTES + b"not JSON"
    for client, status in ((site.stack.anonymous, 401), (site.stack.api, 422)):
        assert (await client.post("/receive_documents_db", content=large, headers=JSON)).status_code == status
    upload = {"file": ("planta.pdf", large)}
    assert (await site.stack.anonymous.post("/api/sessions/any/files", files=upload)).status_code == 401
    assert (await site.stack.ana.post("/api/sessions/any/files", files=upload)).status_code == 404


async def test_nesting_is_taken_up_to_the_limit(site):
    post = site.stack.api.post
    assert (await post("/block_streaming", json=talk(extra=nested(MOST_DEPTH - 1)))).status_code == 200
    for body in (json.dumps(talk(extra=nested(MOST_DEPTH))), "[" * 500_000):
        response = await post("/block_streaming", content=body, headers=JSON)
        assert (response.status_code, response.json()["code"]) == (422, "too_deep")


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(MOST_DEPTH - 2, MOST_DEPTH + 2), st.text('[]{}"\\a'))
def test_brackets_and_quotes_in_text_are_not_nesting(depth, text):
    assert is_too_deep(json.dumps(nested(depth, text)).encode()) == (depth > MOST_DEPTH)


async def test_a_message_is_taken_up_to_the_limit(site):
    post = site.stack.api.post
    assert (await post("/block_streaming", json=talk("😀" * MAX_MESSAGE))).status_code == 200
    response = await post("/block_streaming", json=talk("a" * (MAX_MESSAGE + 1)))
    assert response.status_code == 422
    assert str(MAX_MESSAGE) in response.json()["detail"]


def test_long_messages_count_as_several_and_the_count_ends_with_the_minute(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 615)
    rate = SenderRate(10)
    rate.count("flooder", 9_000)
    with pytest.raises(TooMany) as refused:
        rate.count("flooder")
    assert refused.value.extra == {"retry_after": 45}
    rate.count("neighbour")
    monkeypatch.setattr("time.time", lambda: 660)
    rate.count("flooder")


async def test_a_flood_harms_neither_a_neighbour_nor_its_own_conversation(site):
    flooder, neighbour = site.evolution.customer(), site.evolution.customer()
    lines, slots = [f"linha {n}" for n in range(130)], asyncio.Semaphore(20)

    async def send(line):
        async with slots:
            return await site.evolution.post(flooder.text(line, id=secrets.token_hex(10)))

    *responses, reply = await asyncio.gather(*map(send, lines), neighbour.ask("o wifi vive caindo"))
    assert "Quantos pontos" in reply.text

    taken = [line for line, response in zip(lines, responses, strict=True) if response.is_success]
    # The flood may straddle two minutes.
    assert 40 <= len(taken) <= 80
    refusals = {(it.status_code, it.json()["code"]) for it in responses if not it.is_success}
    assert refusals == {(503, "too_many_messages")}

    session = await site.session(flooder)

    async def all_stored():
        return sorted(await site.texts(session, "customer")) == sorted(taken)

    await eventually(all_stored, every=0.2)
    assert (await site.act(session, "takeover")).is_success
