"""WhatsApp, through whichever provider a sender came by."""

import asyncio
from contextlib import suppress

import httpx

from activities.adapters.whatsapp.evolution.api import Evolution
from activities.adapters.whatsapp.http import ProviderFailed
from activities.adapters.whatsapp.meta.api import Meta
from activities.adapters.whatsapp.provider import Provider
from activities.config import Config
from domain.messages import Channel, Media, Sender

__all__ = ["ProviderFailed", "WhatsApp"]

CONNECTIONS = 100


class WhatsApp:
    def __init__(self, config: Config) -> None:
        seconds = config.send_timeout_seconds
        self._http = httpx.AsyncClient(
            timeout=httpx.Timeout(seconds, connect=min(seconds, 3), pool=min(seconds, 3)),
            # Past its keep-alive limit httpx closes every idle connection, and each send pays a handshake.
            limits=httpx.Limits(max_connections=CONNECTIONS, max_keepalive_connections=CONNECTIONS),
        )
        self.providers: dict[Channel, Provider] = {
            Channel.META: Meta(self._http, config),
            Channel.EVOLUTION: Evolution(self._http, config),
        }
        self._max_bytes = config.max_media_bytes
        self._typing: set[asyncio.Task[None]] = set()

    def show_typing(self, to: Sender, message_id: str) -> None:
        """A courtesy, so nobody waits for it and it never fails."""

        async def show() -> None:
            with suppress(ProviderFailed):
                await self.providers[to.channel].show_typing(to, message_id)

        self._typing.add(task := asyncio.create_task(show()))
        task.add_done_callback(self._typing.discard)

    async def fetch(self, sender: Sender, media: Media) -> bytes:
        """The bytes of a file that a customer sent, within the size limit."""
        return await self.providers[sender.channel].fetch(sender, media.source or "", self._max_bytes)

    async def close(self) -> None:
        for task in self._typing:
            task.cancel()
        await self._http.aclose()
