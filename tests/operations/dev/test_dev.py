import asyncio
import re
import stat
from contextlib import suppress

import httpx
import pytest
from playwright.async_api import Error as BrowserError

from tests.harness.dev import running_dev
from tests.harness.stack import new_phone
from tests.harness.waiting import eventually

PLAYBOOK = """
id: loja
name: Loja
language: pt-BR
access: public
topics:
  - id: redes
    title: Redes
    examples: [o wifi vive caindo]
    questions:
      - {id: prazo, label: Prazo, ask: "Para quando?", type: choice, options: [Urgente, Sem pressa]}
collect:
  - {id: nome, label: Nome, ask: "Qual é o seu nome?", type: name}
handoff: {notify: [loja@example.com]}
"""


@pytest.fixture(scope="module")
async def dev(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dev")
    (folder / "playbooks").mkdir()
    (folder / "playbooks" / "loja.yaml").write_text(PLAYBOOK)
    async with running_dev(folder, "--playbooks", "playbooks") as dev:
        yield dev


async def test_it_says_where_to_click_and_keeps_its_secrets_private(dev):
    for name in ("api_url", "temporal_ui_url", "mail_url"):
        assert dev.details[name] in dev.process.log
    assert set(dev.details["operators"]) == {"ana", "bruno"}
    for file in (dev.details_file, dev.details_file.with_name("secrets.json")):
        assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_its_first_link_is_the_landing_page_and_another_signs_in_to_the_console(dev):
    links = re.findall(r"http://\S+", dev.process.log.partition("Prosa is ready")[2])
    assert links[0] == f"{dev.details['api_url']}/"
    async with httpx.AsyncClient(verify=False, follow_redirects=True) as http:
        assert dev.details["mail_url"] in (await http.get(links[0])).text
        console = await http.get(next(link for link in links if "/console/link/" in link))
    assert (console.status_code, console.url.path) == (200, "/console")


async def test_ones_own_playbooks_get_no_demo_user(dev):
    assert (await dev.call("GET", "/list_users"))["items"] == []


async def test_everything_listens_on_loopback_only(dev):
    processes = [dev.children[0].parent(), *dev.children]
    listening = [c.laddr.ip for p in processes for c in p.net_connections() if c.status == "LISTEN"]
    assert len(listening) >= 6
    assert set(listening) == {"127.0.0.1"}


async def test_a_second_start_on_the_same_data_points_to_the_first_and_leaves_it_alone(dev):
    second = await dev.prosa("dev", "--port", "0")
    _, complaint = await second.communicate()
    assert second.returncode == 1
    assert f"already running at {dev.details['api_url']}" in complaint.decode()
    assert dev.details_file.exists()
    assert (await dev.say("loja", "oi", phone=new_phone()))["state"] == "TRIAGE"


async def test_a_port_in_use_is_named(dev):
    port = dev.details["api_url"].rpartition(":")[2]
    second = await dev.prosa("dev", "--port", port, "--data-dir", "other")
    _, complaint = await second.communicate()
    assert second.returncode == 1
    assert complaint.decode().startswith(f"prosa: Port {port} is in use")


async def test_a_saved_playbook_takes_effect_and_a_broken_one_does_not(dev):
    file = dev.folder / "playbooks" / "nova.yaml"

    async def asks(question):
        return question in (await dev.say("nova", "o wifi vive caindo", phone=new_phone()))["reply"]

    file.write_text(PLAYBOOK.replace("id: loja", "id: nova").replace("Para quando?", "Qual é o prazo?"))
    await eventually(lambda: asks("Qual é o prazo?"))
    file.write_text("id: nova\ntopics: [")
    await eventually(lambda: "nova.yaml" in dev.process.log)
    assert await asks("Qual é o prazo?")
    file.unlink()


async def test_the_chat_takes_numbered_choices_from_a_pipe(dev):
    chat = await dev.prosa("chat", "loja")
    shown, _ = await chat.communicate(b"o wifi vive caindo\r\n\r\n2\r\nMaria Silva")
    assert chat.returncode == 0
    assert "2. Sem pressa" in shown.decode()
    assert "Prazo: Sem pressa" in shown.decode().replace("*", "")


async def test_the_chat_shows_an_operators_reply_unprompted(dev):
    phone = new_phone()
    session = f"/api/sessions/{(await dev.say('loja', 'oi', phone=phone))['session_id']}"
    chat = await dev.prosa("chat", "loja", "--phone", phone)

    async def shows(text):
        await asyncio.wait_for(chat.stdout.readuntil(text.encode()), 30)

    chat.stdin.write(b"quero falar com um atendente\n")
    await shows("[HANDOFF_PENDING]")
    await dev.call("POST", f"{session}/takeover", operator="bruno")
    reply = {"text": "Oi, [bold]sou o Bruno", "message_id": "1"}
    await dev.call("POST", f"{session}/messages", operator="bruno", json=reply)
    await shows("bruno › Oi, [bold]sou o Bruno")
    await dev.call("POST", f"{session}/close", operator="bruno", json={"reason": "resolved"})
    await shows("[CLOSED]")
    await chat.communicate(b"")
    assert chat.returncode == 0


async def test_the_codec_endpoint_wants_its_secret_and_serves_only_temporals_ui(dev):
    ui = dev.details["temporal_ui_url"]
    async with httpx.AsyncClient(verify=False) as http:
        codec = (await http.get(f"{ui}/api/v1/settings")).json()["Codec"]["Endpoint"]
        plain = {"payloads": [{"metadata": {"encoding": "anNvbi9wbGFpbg=="}, "data": "Im9pIg=="}]}
        sealed = (await http.post(f"{codec}/encode", json=plain)).json()
        opened = await http.post(f"{codec}/decode", json=sealed, headers={"Origin": ui})
        elsewhere = await http.options(f"{codec}/decode", headers={"Origin": ui[:-1]})
        unknown = await http.post(f"{dev.details['api_url']}/codec/{'0' * 32}/decode", json=sealed)
        garbled = await http.post(f"{codec}/decode", content=b"\xff[")
    assert sealed != plain
    assert opened.json()["payloads"][0]["data"] == "Im9pIg=="
    assert opened.headers["Access-Control-Allow-Origin"] == ui
    assert "Access-Control-Allow-Origin" not in elsewhere.headers
    assert unknown.status_code == 401
    assert garbled.json()["code"] == "invalid_payloads"


async def test_temporals_ui_finds_a_conversation_by_state_and_shows_it_decrypted(dev, page):
    await dev.say("loja", "o wifi vive caindo", phone=new_phone())
    workflows = f"{dev.details['temporal_ui_url']}/namespaces/default/workflows"
    query = {"query": "ProsaState='QUALIFYING' AND ProsaContext='loja'"}
    async with httpx.AsyncClient(verify=False) as http:

        async def found():
            listed = await http.get(workflows.replace("/namespaces", "/api/v1/namespaces"), params=query)
            return listed.json().get("executions")

        execution = (await eventually(found))[0]["execution"]
    await page.goto(f"{workflows}/{execution['workflowId']}/{execution['runId']}/user-metadata")

    async def shows_the_state():
        with suppress(BrowserError):  # The UI replaces its frame as it loads.
            return any(["QUALIFYING" in await frame.content() for frame in page.frames[1:]])

    await eventually(shows_the_state, every=0.3)
