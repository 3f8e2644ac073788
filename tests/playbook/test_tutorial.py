"""The tutorial, followed as it is written."""

import asyncio
import os
import re
import shlex
import subprocess

from tests.harness.dev import running_dev
from tests.harness.stack import PROSA, ROOT
from tests.standins.meta import Meta

# A block, and the file that the sentence before it ends with.
BLOCK = re.compile(r"(?:`([^`\s]+)`:\n\n)?```\w+\n(.*?)```", re.DOTALL)


def blocks(page):
    return BLOCK.findall((ROOT / "docs" / page).read_text(encoding="utf-8"))


def prosa(folder, *arguments):
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([*PROSA, *arguments], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def follow(folder):
    """Write each file, or add to it, and run each command that needs no server. Returns those that do."""
    written, later = set(), []
    for file, text in blocks("tutorial.md"):
        if file:
            with (folder / file).open("a" if file in written else "w", encoding="utf-8") as saved:
                saved.write(text)
            written.add(file)
            continue
        for program, *arguments in map(shlex.split, text.splitlines()):
            if program == "prosa" and arguments[0] in ("init", "check"):
                assert not re.search("Warning|no script reached", prosa(folder, *arguments))
            elif program == "prosa":
                later.append(arguments)
    return later


def test_both_languages_hold_the_same_blocks():
    assert blocks("tutorial.pt-BR.md") == blocks("tutorial.md") != []


async def test_it_leads_from_init_to_a_handoff_on_whatsapp(tmp_path):
    [_, *options], doctor = await asyncio.to_thread(follow, tmp_path)
    async with Meta() as meta:
        settings = re.sub(
            r"(\w+)=\.\.\.", lambda it: f"{it[1]}={meta.env[it[1]]}", (tmp_path / ".env").read_text()
        )
        (tmp_path / ".env").write_text(f"{settings}PROSA_META_BASE_URL={meta.env['PROSA_META_BASE_URL']}\n")
        async with running_dev(tmp_path, *options) as dev:
            meta.targets = [dev.details["api_url"]]
            assert "Meta" in await asyncio.to_thread(prosa, tmp_path, *doctor)
            await asyncio.gather(_ask_after_a_car(meta.customer()), _ask_for_a_quote(meta, meta.customer()))
            waiting = await dev.call("GET", "/api/sessions", params={"state": "HANDOFF_PENDING"})
            [session] = waiting["items"]
            assert session["fields"] == {"carro": "Gol 2015", "anda": True, "nome": "Marina Teixeira"}
            await meta.reported()
        assert meta.violations == []


async def _ask_after_a_car(customer):
    await customer.ask("meu carro já ficou pronto?")
    assert (await customer.ask("102")).text == "Seu Onix está aguardando peça."


async def _ask_for_a_quote(meta, customer):
    await meta.deliver(customer.tap(await customer.ask("oi"), 0))
    assert "modelo" in (await customer.hear()).text
    await meta.deliver(customer.tap(await customer.ask("Gol 2015"), 0))
    await customer.hear()
    await meta.deliver(customer.tap(await customer.ask("Marina Teixeira"), 0))
    assert "equipe" in (await customer.hear()).text
