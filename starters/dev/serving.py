"""`prosa dev` once its servers are up: the API and the worker, then where to click."""

import asyncio
import os
import shlex
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import uvloop
from rich.console import Console
from rich.text import Text

from activities.adapters.playbook.folder import Playbooks
from activities.config import Config
from activities.services.access.directory import Directory
from activities.services.team.accounts import Accounts
from activities.services.team.sign_in import SignIn
from starters.dev.data_dir import DataDir, write_privately
from starters.dev.seed import OPERATORS, seed, seed_demo_user
from starters.dev.setup import Setup
from starters.dev.systems import local_systems
from starters.logs import configure_logs
from starters.running import run
from starters.settings import Settings
from starters.wiring import Services


def serve(data: DataDir, setup: Setup) -> None:
    if setup.mail_url:
        os.environ["PROSA_DEV_MAIL_URL"] = setup.mail_url
    settings = Settings()
    configure_logs(settings.log_level, pretty=True)

    systems = ExitStack()

    async def ready(services: Services) -> None:
        for system in local_systems(services[Playbooks], data.servers):
            await asyncio.to_thread(systems.enter_context, system)
        details = {
            "api_url": setup.api_url,
            "api_token": settings.api_token,
            "operators": await seed(services[Accounts], data),
            "temporal_address": os.environ["TEMPORAL_ADDRESS"],
            "temporal_ui_url": settings.temporal_ui_url or None,
            "mail_url": setup.mail_url,
        }
        write_privately(data.details, details)
        _announce(await _places(data, setup, services))

    with systems:
        uvloop.run(run(settings, api=True, worker=True, port=setup.port, watch=True, ready=ready))


async def _places(data: DataDir, setup: Setup, services: Services) -> list[tuple[str, str | None]]:
    public = [playbook.id for playbook in services[Playbooks].all() if playbook.access == "public"]
    member = await seed_demo_user(services[Config], services[Directory])
    return [
        ("Start here", f"{setup.api_url}/"),
        *((f"Chat: {context}", f"{setup.api_url}/chat/{context}") for context in public),
        ("Pairing", member and f"{setup.api_url}/chat/interno (give {member}; the code arrives in Mail)"),
        *[(f"Console: {each.name}", await services[SignIn].sign_in_link(each.name)) for each in OPERATORS],
        ("API reference", f"{setup.api_url}/docs"),
        ("Workflows", services[Config].temporal_ui_url),
        ("Mail", setup.mail_url),
        ("In a terminal", _chat_command(data)),
        ("Playbooks", f"{_short(services[Config].playbooks)} (reloaded on save)"),
        ("Tokens", _short(data.details)),
    ]


def _announce(rows: list[tuple[str, str | None]]) -> None:
    # No box and no wrapping, so that a long link stays in one piece for the terminal to open.
    console = Console(soft_wrap=True)
    width = max(len(label) for label, _ in rows)
    console.print(Text.assemble(("\n  Prosa is ready.", "bold green"), " Ctrl-C stops it.\n"))
    for label, place in rows:
        if place:
            console.print(Text.assemble(f"  {label:<{width}}  ", (place, "cyan")))
    console.print()


def _chat_command(data: DataDir) -> str:
    # Under `make dev`, the environment's programs are not on PATH.
    program = "prosa" if shutil.which("prosa") else _short(Path(sys.executable).with_name("prosa"))
    elsewhere = [] if data.path == DataDir.path.resolve() else ["--data-dir", _short(data.path)]
    return shlex.join([program, "chat", *elsewhere])


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
