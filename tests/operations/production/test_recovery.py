"""Stopping, changing the key, and coming back from a backup."""

import asyncio
import io
import json
import os
import secrets
import signal
import sqlite3
import subprocess
import tarfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from temporalio.service import RPCError

from activities.adapters import backup as archive
from activities.adapters.keyring import Keyring
from activities.adapters.store.contacts import conversation_key
from activities.adapters.store.conversation.unfinished import Unfinished
from activities.adapters.table.backends import open_table, prepare
from activities.adapters.table.port import Put
from activities.adapters.temporal.runs import is_running
from activities.services.conversation.recovery import running_workflows
from activities.services.team.sign_in import SignIn
from domain.errors import Conflict, Invalid, NotFound
from domain.session import ConversationId
from starters.cli.operations.backup import backup, restore
from starters.cli.operations.resume import resume
from starters.codec_url import codec_url
from starters.doctor.core import keys_in_use
from starters.http.auth import SIGN_IN_COOKIE
from starters.settings import Settings
from starters.wiring import open_services
from tests.harness.pairing import Person
from tests.harness.stack import PROSA, new_phone
from tests.harness.waiting import eventually
from tests.standins.crm import Crm
from tests.standins.provider import Fault
from tests.whatsapp.shop import running_shop


@pytest.fixture(scope="module")
async def crm():
    async with Crm() as running:
        yield running


@pytest.fixture(scope="module")
async def shop(start_stack, crm):
    async with running_shop(start_stack, crm.env) as running:
        yield running


async def test_sigterm_lets_a_request_and_a_send_finish(shop):
    stack, customer, released = shop.stack, shop.meta.customer(), asyncio.Event()
    customer.befall(Fault(until=released))
    await customer.say("oi")
    await eventually(lambda: shop.meta.attempts[customer.phone])
    body = json.dumps({"id_context": "vendas", "message": "o wifi vive caindo", "phone": new_phone()})

    async def slowly():
        yield body[:10].encode()
        await stack.anonymous.get("/healthz")
        os.kill(stack.server.pid, signal.SIGTERM)
        await eventually(lambda: '"stopping"' in stack.server.log)
        yield body[10:].encode()

    response = await stack.api.post(
        "/block_streaming", content=slowly(), headers={"Content-Type": "application/json"}
    )
    assert response.json()["asking"] == "pontos"
    assert stack.server.is_running
    released.set()
    await eventually(lambda: not stack.server.is_running)
    assert stack.server._child.returncode == 0, stack.server.log
    assert [sent.answer_lost for sent in customer.inbox] == [False]

    await stack.restart(stack.server)
    await customer.hear()
    assert "Quantos pontos" in (await customer.ask("o wifi vive caindo")).text
    assert len(customer.inbox) == 2


async def test_a_rotation_keeps_conversations_sign_ins_and_a_pairing_under_way(shop, adopt):
    stack, phone, lid = shop.stack, new_phone(), secrets.token_hex(8)
    old, new = stack.env["PROSA_SECRET_KEY"], secrets.token_hex(32)
    midway = await stack.say("vendas", "o wifi vive caindo", phone=phone)
    await (joana := Person(stack)).put()
    code = await joana.ask_for_code("interno", wpp_lid=lid)
    adopt(stack.env)
    async with open_services(Settings()) as services:
        link = await services[SignIn].sign_in_link("ana")
        digest = services[Keyring].digest("anything", "at all")

    adopt(stack.env, PROSA_SECRET_KEY=new)
    with pytest.raises(Invalid, match="PROSA_OLD_SECRET_KEYS"):
        await open_services(Settings()).__aenter__()

    stack.env |= {"PROSA_SECRET_KEY": new, "PROSA_OLD_SECRET_KEYS": old}
    await stack.restart(stack.server)
    answer = await stack.say("vendas", "12", phone=phone)
    assert (answer["session_id"], answer["asking"]) == (midway["session_id"], "prazo")
    assert "Joana" in (await stack.say("interno", code, wpp_lid=lid))["reply"]
    assert SIGN_IN_COOKIE in (await stack.client().get(link)).cookies
    revoked = await stack.anonymous.post(f"{codec_url(stack.url, Keyring(old))}/decode", json={})
    assert revoked.status_code == 401

    # The store no longer needs the old key, though running workflows do.
    async with open_services(Settings()) as services:
        assert services[Keyring].digest("anything", "at all") == digest
    adopt(stack.env)
    assert "Keep PROSA_OLD_SECRET_KEYS" in await keys_in_use(Settings())


async def test_after_a_lost_key_conversations_go_on_from_the_store(shop, adopt):
    stack, phone = shop.stack, new_phone()
    midway = await stack.say("vendas", "o wifi vive caindo", phone=phone)
    stack.server.kill()
    stack.env |= {"PROSA_SECRET_KEY": secrets.token_hex(32), "PROSA_OLD_SECRET_KEYS": ""}
    adopt(stack.env)
    await asyncio.to_thread(resume, lost_key=True)
    await stack.restart(stack.server)
    answer = await stack.say("vendas", "12", phone=phone)
    assert (answer["session_id"], answer["asking"]) == (midway["session_id"], "prazo")


async def test_a_backup_brings_back_conversations_timers_events_and_files(shop, crm, adopt, tmp_path):
    stack, phone, notified = shop.stack, new_phone(), f"{secrets.token_hex(4)}@example.com"
    midway = await stack.say("vendas", "o wifi vive caindo", phone=phone)
    waiting = await stack.say("vendas", "quero falar com um atendente", phone=new_phone())
    crm.manners[leaver := new_phone()].status = 503
    await stack.say("vendas", "oi", phone=leaver)
    closed = await stack.say("vendas", "tchau", phone=leaver)
    assert closed["state"] == "CLOSED"
    await eventually(lambda: any(event["session_id"] == closed["session_id"] for event in crm.requests))
    (photo := Path(stack.env["PROSA_MEDIA_URL"], "contact", "photo")).parent.mkdir(parents=True)
    photo.write_bytes(b"\xff\xd8")
    command = {"env": stack.env, "cwd": tmp_path, "capture_output": True, "check": True}
    piped = await asyncio.to_thread(subprocess.run, [*PROSA, "backup", "-"], **command)
    (tmp_path / "prosa.tar.gz").write_bytes(piped.stdout)

    # One conversation is now ahead of the backup. The handoff's workflow is lost, and so are the events'.
    await stack.say("vendas", "99", phone=phone)
    stack.server.kill()

    async def handoffs():
        query = f"TaskQueue = '{stack.task_queue}' AND ProsaState = 'HANDOFF_PENDING'"
        return [run async for run in stack.temporal.list_workflows(query)]

    [lost] = await eventually(handoffs)
    await stack.temporal.get_workflow_handle(lost.id).terminate()
    async for run in running_workflows(stack.temporal, stack.task_queue):
        if run.workflow_type == "EventDelivery":
            with suppress(RPCError):
                await stack.temporal.get_workflow_handle(run.id).terminate()
    del crm.manners[leaver]
    playbook = Path(stack.env["PROSA_PLAYBOOKS"], "vendas.yaml")
    playbook.write_text(
        playbook.read_text().replace("{burst", "{renotify: 1, burst") + f"handoff: {{notify: {notified}}}"
    )
    stack.env |= {
        "PROSA_STORE_URL": f"sqlite://{tmp_path}/new/prosa.db",
        "PROSA_MEDIA_URL": str(tmp_path / "files"),
    }
    adopt(stack.env)
    await asyncio.to_thread(restore, tmp_path / "prosa.tar.gz")
    await stack.restart(stack.server)

    # Nobody has written to it, so only a resumed timer can have sent this.
    await stack.mailbox.wait_for(notified)
    await eventually(lambda: crm.of(closed["session_id"]))
    assert (await stack.ana.post(f"/api/sessions/{waiting['session_id']}/takeover")).is_success
    answer = await stack.say("vendas", "12", phone=phone)
    assert (answer["session_id"], answer["asking"]) == (midway["session_id"], "prazo")
    assert (tmp_path / "files" / "contact" / "photo").read_bytes() == b"\xff\xd8"


async def test_a_restore_from_another_folder_finds_the_files_and_revives_nobody(start_stack, tmp_path):
    async with running_shop(start_stack, {"PROSA_MEDIA_URL": "files"}) as shop:
        stack, leaver, stayer = shop.stack, shop.meta.customer(), shop.meta.customer()
        for customer in (leaver, stayer):
            await shop.meta.deliver(customer.file(customer.phone.encode()))
        await eventually(lambda: len(list(stack.folder.glob("files/*/[!.]*"))) == 2)

        async def run(*command):
            options = {"env": stack.env, "cwd": tmp_path, "capture_output": True, "text": True}
            return await asyncio.to_thread(subprocess.run, [*PROSA, *command], **options)

        assert "files: 2" in (await run("backup", "prosa.tar.gz")).stderr
        (await stack.api.delete("/delete_contact", params={"phone": leaver.phone})).raise_for_status()
        stack.server.kill()
        for name in ("prosa.db", "prosa.db-wal", "prosa.db-shm"):
            (stack.folder / name).unlink(missing_ok=True)
        assert (await run("restore", "prosa.tar.gz")).returncode == 0

    with closing(sqlite3.connect(stack.folder / "prosa.db")) as db:
        held = "".join(db.iterdump()) + "".join(it.read_text() for it in stack.folder.glob("files/*/*"))
    assert (leaver.phone[-8:] in held, stayer.phone[-8:] in held) == (False, True)


async def test_a_worker_that_finds_workflows_lost_alerts_and_restarts_them(shop):
    stack = shop.stack
    waiting = await stack.say("vendas", "quero falar com um atendente", phone=new_phone())
    workflow_id = (await stack.session(waiting["session_id"]))["workflow_id"]
    await stack.temporal.get_workflow_handle(workflow_id).terminate()
    await stack.restart(stack.server)
    await eventually(lambda: is_running(stack.temporal, workflow_id))
    assert "Temporal had lost workflows" in (await stack.api.get("/api/admin/alerts")).text


async def test_work_is_found_in_conversations_with_no_open_session(tmp_path):
    await prepare(table := open_table(f"sqlite://{tmp_path}/prosa.db"))
    parts = ("STATE#GATE", "STATE#OUTBOX#1", "EVENT#retrying#1", "EVENT#failed#1", "SESSION#1#s")
    ids = [ConversationId(context="loja", contact=str(n)) for n in range(len(parts))]
    await table.transact([Put(key, {}) for key in map(conversation_key, ids, parts)])
    found = await Unfinished(table).all()
    await table.close()
    assert found == {ids[0]: {"conversation"}, ids[1]: {"conversation"}, ids[2]: {"events"}}


@pytest.fixture
def saved(tmp_path, adopt):
    with closing(sqlite3.connect(tmp_path / "prosa.db")) as db:
        db.execute("CREATE TABLE items (PK, SK, body)")
    adopt({"PROSA_STORE_URL": f"sqlite://{tmp_path}/prosa.db", "PROSA_MEDIA_URL": tmp_path / "media"})
    backup(file := tmp_path / "prosa.tar.gz")
    return file


def test_a_backup_is_private_and_a_failed_one_keeps_the_last(saved, adopt):
    before = saved.read_bytes()
    assert saved.stat().st_mode & 0o777 == 0o600
    (saved.parent / "prosa.db").write_text("no longer a database")
    with pytest.raises(Invalid, match="SQLite cannot"):
        backup(saved)
    assert saved.read_bytes() == before
    adopt({"PROSA_STORE_URL": "dynamodb://prosa"})
    with pytest.raises(Invalid, match="point-in-time recovery"):
        backup(saved)


def test_a_backup_that_would_hold_none_of_the_files_is_refused(saved):
    message = json.dumps({"data": json.dumps({"media": {"path": "contact/photo"}})})
    with closing(sqlite3.connect(saved.parent / "prosa.db")) as db, db:
        db.execute("INSERT INTO items VALUES ('SESSION#s', 'MSG#1', ?)", [message])
    with pytest.raises(NotFound, match="PROSA_MEDIA_URL"):
        backup(saved)


def test_a_restore_overwrites_no_store_and_takes_no_damaged_archive(saved, tmp_path):
    whole, target = saved.read_bytes(), tmp_path / "new" / "prosa.db"
    with pytest.raises(Conflict, match="Stop Prosa"):
        archive.unpack(io.BytesIO(whole), tmp_path / "prosa.db", None)
    with tarfile.open(fileobj=(foreign := io.BytesIO()), mode="w:gz") as tar:
        tar.addfile(tarfile.TarInfo("../outside"))
    for damaged in (b"", b"plain text", whole[:-4], whole[:-8] + bytes(8), foreign.getvalue()):
        with pytest.raises(Invalid, match="not a whole backup"), archive.explained():
            archive.unpack(io.BytesIO(damaged), target, None)
    assert not list(target.parent.iterdir())
