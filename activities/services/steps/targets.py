"""One try at a call, by its kind."""

import asyncio
from dataclasses import dataclass
from pathlib import PurePath
from uuid import NAMESPACE_URL, uuid5

from activities.adapters.media import MediaStore
from activities.adapters.playbook.files import file_beside
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.steps import systems
from activities.adapters.steps.functions import Functions
from activities.adapters.steps.outcomes import Answered, CallFailed
from activities.config import Config
from activities.services.databases.databases import Databases
from domain.files import media_for
from domain.playbook.model import Playbook
from domain.playbook.systems import System
from domain.steps.calls import Call


@dataclass
class Targets:
    config: Config
    databases: Databases
    functions: Functions
    media: MediaStore
    playbooks: Playbooks

    def is_busy(self, call: Call) -> bool:
        return call.kind == "python" and self.functions.is_busy(call.target)

    async def reach(self, playbook: Playbook, contact: str, call: Call, key: str) -> Answered:
        """Raises `CallFailed`."""
        match call.kind:
            case "http":
                return await systems.request(_system(playbook, call), call, key)
            case "python":
                return await self.functions.run(self.playbooks.folder, call, key, call.timeout)
            case "query":
                return await self.databases.run_step(playbook, call)
            case "file":
                name, mime_type, data = await self._file(playbook, call)
                path = f"{contact}/{uuid5(NAMESPACE_URL, key).hex}"
                await self.media.put(path, data)
                return Answered(file=media_for(name, len(data), path, mime_type))
            case "fault":
                raise CallFailed(call.text, is_final=True)

    async def _file(self, playbook: Playbook, call: Call) -> tuple[str, str | None, bytes]:
        limit = self.config.max_media_bytes
        if call.text.startswith("/"):
            return await systems.download(_system(playbook, call), call.text, limit)
        if call.target:
            if system := systems.system_at(call.text, playbook.systems.values()):
                return await systems.download(system, call.text, limit)
            raise CallFailed("the file's address is on none of the playbook's systems", is_final=True)
        try:
            path = file_beside(self.playbooks.folder, call.text)
            if path.stat().st_size > limit:
                raise ValueError(f"'{call.text}' is larger than PROSA_MAX_MEDIA_BYTES")
            return PurePath(call.text).name, None, await asyncio.to_thread(path.read_bytes)
        except (ValueError, OSError) as error:
            raise CallFailed(str(error), is_final=True) from None


def _system(playbook: Playbook, call: Call) -> System:
    if call.target not in playbook.systems:
        raise CallFailed("the playbook no longer has this system", is_final=True)
    return playbook.systems[call.target]
