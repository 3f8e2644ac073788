import signal
from contextlib import suppress

import psutil

from tests.harness.dev import running_dev
from tests.harness.stack import new_phone

PLAYBOOK = """
id: loja
language: pt-BR
access: public
topics:
  - id: redes
    title: Redes
    examples: [o wifi vive caindo]
    questions:
      - {id: pontos, label: Pontos, ask: "Quantos pontos?", type: integer}
      - {id: salas, label: Salas, ask: "Quantas salas?", type: integer}
handoff: {notify: [loja@example.com]}
timers: {renotify: 2}
"""


def alive(processes):
    running = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(process)
    return running


async def test_killing_the_whole_stack_loses_no_conversation_timer_or_token(tmp_path):
    (tmp_path / "playbooks").mkdir()
    (tmp_path / "playbooks" / "loja.yaml").write_text(PLAYBOOK)
    async with running_dev(tmp_path, "--playbooks", "playbooks") as dev:
        before, phone = dev.details, new_phone()
        midway = await dev.say("loja", "o wifi vive caindo", phone=phone)
        waiting = await dev.say("loja", "quero falar com um atendente", phone=new_phone())
        session = f"/api/sessions/{waiting['session_id']}"
        await dev.mailbox.wait_for("loja@example.com")

        dev.process.pause()
        notified = len(await dev.mailbox.mails_to("loja@example.com"))
        for child in dev.children:
            child.kill()
        dev.process.kill()
        await dev.start()

        answer = await dev.say("loja", "12", phone=phone)
        assert (answer["session_id"], answer["asking"]) == (midway["session_id"], "salas")
        # One more mail could be a repeat of the send that the kill cut short. Two take a timer.
        await dev.mailbox.wait_for("loja@example.com", notified + 2, timeout=90)
        assert (dev.details["api_token"], dev.details["operators"]) == (
            before["api_token"],
            before["operators"],
        )
        await dev.call("POST", f"{session}/takeover", operator="ana")
        assert (await dev.call("GET", session))["owner"] == "ana"


async def test_it_clears_up_after_a_kill_and_stops_all_it_started(tmp_path):
    async with running_dev(tmp_path) as dev:
        phone, leftovers = new_phone(), dev.children
        first = await dev.say("vendas", "oi", phone=phone)
        dev.process.kill()
        assert len(alive(leftovers)) == 3

        (tmp_path / ".env").write_text(f"PROSA_SECRET_KEY={'k' * 40}")
        await dev.start()
        assert not alive(leftovers)
        assert (await dev.say("vendas", "oi", phone=phone))["session_id"] == first["session_id"]

        await dev.stop(signal.SIGTERM)
        assert not alive(dev.children)
        assert not dev.details_file.exists()
        assert "Traceback" not in dev.process.log


async def test_settings_win_over_what_it_would_start(tmp_path, temporal_address, redis_url, mailpit):
    token = "t" * 40
    (tmp_path / ".env").write_text(
        f"TEMPORAL_ADDRESS={temporal_address}\nPROSA_TASK_QUEUE={tmp_path.name}\n"
        f"PROSA_REDIS_URL={redis_url}\nPROSA_SMTP_URL={mailpit.smtp_url}\nPROSA_API_TOKEN={token}\n"
    )
    async with running_dev(tmp_path) as dev:
        assert not dev.children
        assert (dev.details["api_token"], dev.details["temporal_address"]) == (token, temporal_address)
        shown, _ = await (await dev.prosa("chat")).communicate(b"oi")
        assert b"Rede Forte" in shown

        await dev.stop(signal.SIGINT)
        assert not dev.details_file.exists()
        assert "Traceback" not in dev.process.log
