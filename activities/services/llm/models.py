"""The chat model and the transcriber, each built once for a process and off the event loop."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from activities.adapters.llm.transcription import Transcriber
from activities.config import Config

if TYPE_CHECKING:
    from activities.adapters.llm.chat_model import ChatModel

Client = TypeVar("Client")


@dataclass
class Models:
    config: Config

    def __post_init__(self) -> None:
        self._building: dict[object, asyncio.Task[Any]] = {}

    async def prepare(self) -> None:
        """For a worker's start. Raises `Invalid` if a setting cannot be right."""
        if self.config.model:
            await self.chat_model()
        if self.config.transcription_url:
            await self.transcriber()

    async def chat_model(self) -> "ChatModel":
        return await self._built(_import_chat_model)

    async def transcriber(self) -> Transcriber:
        return await self._built(Transcriber)

    async def _built(self, build: Callable[[Config], Client]) -> Client:
        if build not in self._building:
            self._building[build] = asyncio.create_task(asyncio.to_thread(build, self.config))
        # Shielded, so that a turn that runs out of time leaves the work to the next.
        client: Client = await asyncio.shield(self._building[build])
        return client


def _import_chat_model(config: Config) -> "ChatModel":
    from activities.adapters.llm.chat_model import ChatModel

    return ChatModel(config)
