"""`prosa doctor`."""

import asyncio
import sys
from collections.abc import Awaitable, Callable

from rich.console import Console
from rich.text import Text

from activities.adapters.playbook.folder import Playbooks
from domain.errors import ProsaError
from domain.playbook.model import Playbook
from starters.dev.data_dir import DataDir
from starters.doctor import core, databases, models, partners, systems
from starters.settings import DEMO_PLAYBOOKS, Settings

Check = Callable[[Settings], Awaitable[str]]

CHECK_SECONDS = 120
NAME_WIDTH = 14
# Checks that would only repeat another's failure.
NEEDS = {
    **dict.fromkeys(("Store", "Files", "Temporal", "Redis", "Mail", "API"), "Settings"),
    **dict.fromkeys(("Workers", "Keys"), "Temporal"),
    **dict.fromkeys(("Meta", "Evolution", "Events"), "Playbooks"),
}


def doctor() -> None:
    """Check every configured service, and say how to mend what fails. It exits with 1 if anything does."""
    if not asyncio.run(_examine(Settings())):
        sys.exit(1)


def _playbooks(settings: Settings) -> list[Playbook]:
    """None if they cannot be read, which a check of their own reports."""
    try:
        return list(Playbooks(settings.playbooks).all())
    except ProsaError:
        return []


def _checks(settings: Settings) -> dict[str, Check]:
    # `prosa dev` supplies these services itself, and its API says whether they answer.
    is_dev = not settings.store_url and DataDir().details.exists()
    if is_dev and not settings.playbooks.is_dir():
        settings.playbooks = DEMO_PLAYBOOKS
    has_meta = settings.meta_access_token or settings.meta_app_secret or settings.meta_verify_token
    has_evolution = settings.evolution_base_url or settings.evolution_webhook_secret
    playbooks = _playbooks(settings)
    has_crm = settings.events_url or settings.events_secret or any(it.events for it in playbooks)
    checks: list[tuple[str, Check, object]] = [
        ("Settings", core.secrets_and_store, not is_dev),
        ("Playbooks", partners.playbooks, True),
        ("Store", core.store, not is_dev),
        ("Files", core.media, not is_dev),
        ("Temporal", core.namespace, not is_dev),
        ("Workers", core.workers, not is_dev),
        ("Keys", core.keys_in_use, not is_dev),
        ("Redis", core.redis, not is_dev),
        ("Mail", core.mail, not is_dev or settings.smtp_url),
        ("API", partners.api, True),
        ("Meta", partners.meta, has_meta),
        ("Evolution", partners.evolution, has_evolution),
        ("Model", models.model, settings.model),
        ("Transcription", partners.transcription, settings.transcription_url),
        ("Events", partners.events, has_crm),
        ("Systems", systems.systems, any(it.systems for it in playbooks)),
        ("Databases", databases.databases, any(it.databases for it in playbooks)),
    ]
    return {name: check for name, check, applies in checks if applies}


async def _examine(settings: Settings) -> bool:
    console, unsound = Console(soft_wrap=True), set[str]()
    for name, check in _checks(settings).items():
        if NEEDS.get(name) in unsound:
            is_sound, verdict, found = False, ("skip", "dim"), f"Mend {NEEDS[name]} first."
        else:
            is_sound, found = await _run(check, settings)
            verdict = ("ok  ", "green") if is_sound else ("FAIL", "bold red")
        if not is_sound:
            unsound.add(name)
        found = found.replace("\n", "\n" + " " * (NAME_WIDTH + 7))
        console.print(Text.assemble(verdict, f"  {name:<{NAME_WIDTH}} {found}"))
    return not unsound


async def _run(check: Check, settings: Settings) -> tuple[bool, str]:
    try:
        return True, await asyncio.wait_for(check(settings), CHECK_SECONDS)
    except ProsaError as error:
        return False, error.detail
    except TimeoutError:
        return False, f"No answer in {CHECK_SECONDS} s. Check its address, and any firewall on the way."
