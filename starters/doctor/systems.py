"""The systems that playbooks' steps call. The check is one HEAD request to each, which changes nothing."""

import asyncio

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.steps.outcomes import CallFailed
from activities.adapters.steps.systems import probe
from domain.errors import Unavailable
from domain.playbook.systems import System
from starters.settings import Settings

SECONDS = 5
# A gateway's word that what stands behind it is down.
DOWN = (502, 503, 504)


async def systems(settings: Settings) -> str:
    checks = [
        _check(f"{name} (in {playbook.id})", system)
        for playbook in Playbooks(settings.playbooks).all()
        for name, system in playbook.systems.items()
    ]
    found = await asyncio.gather(*checks)
    if faults := [line for is_up, line in found if not is_up]:
        raise Unavailable("system_down", "\n".join(faults))
    return " ".join(line for _, line in found) or "No playbook calls one."


async def _check(name: str, system: System) -> tuple[bool, str]:
    try:
        status = await probe(system.model_copy(update={"timeout": min(system.timeout, SECONDS)}))
    except CallFailed as failure:
        return False, f"{name}: {failure.cause}. Check its `url`, and that it is running."
    if status in (401, 403):
        return True, f"{name} answers, with HTTP {status} at its own address: check its `headers`."
    return status not in DOWN, f"{name} answers HTTP {status}." if status in DOWN else f"{name} answers."
