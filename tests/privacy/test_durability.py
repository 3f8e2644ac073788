"""Erasure across a crash, and retention."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.harness import traces
from tests.harness.pairing import Person, new_lid
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually
from tests.privacy.search import found, gone, new_word
from tests.whatsapp.shop import running_shop

RETENTION_SECONDS = 3


@pytest.fixture(scope="module")
async def shop(start_stack):
    env = {"PROSA_RETENTION_DAYS": RETENTION_SECONDS / 86_400}
    async with running_shop(start_stack, env, workers=1) as shop:
        yield shop


async def close(stack, session_id):
    (await stack.api.post(f"/api/admin/sessions/{session_id}/force_close")).raise_for_status()


async def test_retention_takes_closed_sessions_and_then_their_contact_but_no_open_one_or_pairing(shop):
    stack, joana, lid, phone = shop.stack, Person(shop.stack), new_lid(), new_phone()
    left, earlier, current, private, photo = (new_word() for _ in range(5))
    marina = shop.meta.customer(name=new_word())
    await joana.put()
    await joana.pair("interno", wpp_lid=lid)
    await marina.ask(f"oi {left}")
    await shop.meta.deliver(marina.file(photo.encode()))
    await eventually(lambda: photo in traces.media_content(stack))
    await close(stack, (await shop.session(marina))["id"])
    await close(stack, (await stack.say("interno", f"oi {private}", wpp_lid=lid))["session_id"])
    await stack.say("vendas", "instalar câmeras", phone=phone)
    await close(stack, (await stack.say("vendas", f"{earlier}@example.com", phone=phone))["session_id"])
    still_open = await stack.say("vendas", f"oi {current}", phone=phone)

    await gone(stack, [left, photo, private, marina.name, marina.phone[-8:], marina.channel_id])
    await eventually(lambda: earlier not in traces.store_content(stack))
    assert (await stack.say("vendas", "oi", phone=phone))["session_id"] == still_open["session_id"]
    assert "store" in await found(stack, [current])
    assert (await stack.say("interno", "oi", wpp_lid=lid))["session_id"]


async def test_an_erasure_ends_access_with_no_worker_and_finishes_after_every_process_is_killed(shop):
    stack, joana, lid, word = shop.stack, Person(shop.stack), new_lid(), new_word()
    await joana.put()
    await joana.pair("interno", wpp_lid=lid)
    await stack.say("interno", f"bom dia {word}", wpp_lid=lid)
    [worker], runs = stack.workers, await traces.runs(stack)
    worker.kill()
    erasing = asyncio.create_task(stack.api.delete(f"/delete_user/{joana.email}"))

    def is_tombstoned():
        with closing(sqlite3.connect(stack.folder / "prosa.db")) as db:
            return db.execute("SELECT 1 FROM items WHERE PK LIKE 'ERASED#%'").fetchone()

    await eventually(is_tombstoned)
    assert (await stack.api.get("/list_users")).text.count(joana.email) == 0
    stack.server.kill()
    await asyncio.gather(erasing, return_exceptions=True)
    assert (await found(stack, [word])).keys() >= {"store", "temporal"}

    await stack.restart(worker)
    await gone(stack, [word, joana.email, joana.phone[-8:], lid], runs)
