"""WhatsApp, through whichever provider a sender came by."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from activities.adapters.whatsapp.evolution.api import Evolution
from activities.adapters.whatsapp.http import Http, ProviderFailed
from activities.adapters.whatsapp.meta.api import Meta
from activities.adapters.whatsapp.provider import Provider
from activities.config import Config
from domain.messages import Channel, Media, Sender

T = TypeVar("T")

# At a shutdown, for sends under way to get their answers, without which they might be repeated.
GRACE_SECONDS = 5


class WhatsApp:
    def __init__(self, config: Config) -> None:
        self._http = Http(config)
        self.providers: dict[Channel, Provider] = {
            Channel.META: Meta(self._http, config),
            Channel.EVOLUTION: Evolution(self._http, config),
        }
        self._max_bytes = config.max_media_bytes
        self._tasks: set[asyncio.Task[Any]] = set()

    def start(self, exchange: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """It goes on when its caller stops waiting, and until this client closes."""
        self._tasks.add(task := asyncio.create_task(exchange))
        task.add_done_callback(self._forget)
        return task

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        # With nobody waiting, asyncio would log its exception, whose message may quote a customer.
        if not task.cancelled():
            task.exception()

    def show_typing(self, to: Sender, message_id: str) -> None:
        """A courtesy, so nobody waits for it and it never fails."""

        async def show() -> None:
            with suppress(ProviderFailed):
                await self.providers[to.channel].show_typing(to, message_id)

        self.start(show())

    async def fetch(self, sender: Sender, media: Media) -> bytes:
        """The bytes of a file that a customer sent, within the size limit."""
        return await self.providers[sender.channel].fetch(sender, media.source or "", self._max_bytes)

    async def close(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=GRACE_SECONDS)
        for task in self._tasks:
            task.cancel()
        await self._http.close()
