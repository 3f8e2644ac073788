"""WhatsApp, through whichever provider a sender came by."""

import asyncio
from contextlib import suppress
from functools import cached_property

import httpx

from activities.adapters.whatsapp.evolution.api import Evolution
from activities.adapters.whatsapp.http import ProviderFailed
from activities.adapters.whatsapp.meta.api import Meta
from activities.config import Config
from domain.messages import Channel, Media, Sender
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.parts import Part

__all__ = ["ProviderFailed", "WhatsApp"]

CONNECTIONS = 100


class WhatsApp:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._typing: set[asyncio.Task[None]] = set()

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        seconds = self._config.send_timeout_seconds
        return httpx.AsyncClient(
            timeout=httpx.Timeout(seconds, connect=min(seconds, 3), pool=min(seconds, 3)),
            # Past its keep-alive limit httpx closes every idle connection, and each send pays a handshake.
            limits=httpx.Limits(max_connections=CONNECTIONS, max_keepalive_connections=CONNECTIONS),
        )

    async def send(
        self, to: Sender, part: Part, *, reference: str, file: bytes = b"", menu: str = "Menu"
    ) -> str:
        """Returns the provider's id for the message. `menu` labels the button that opens a list."""
        match provider := self._provider(to):
            case Meta():
                return await provider.send(to, part, reference, file, menu)
            case Evolution():
                return await provider.send(to, part, file)

    def show_typing(self, to: Sender, message_id: str) -> None:
        """A courtesy, so nobody waits for it and it never fails."""

        async def show() -> None:
            with suppress(ProviderFailed):
                await self._provider(to).show_typing(to, message_id)

        self._typing.add(task := asyncio.create_task(show()))
        task.add_done_callback(self._typing.discard)

    async def fetch(self, sender: Sender, media: Media) -> bytes:
        """The bytes of a file that a customer sent, within the size limit."""
        return await self._provider(sender).fetch(sender, media.source or "", self._config.max_media_bytes)

    async def close(self) -> None:
        for task in self._typing:
            task.cancel()
        if "_http" in self.__dict__:
            await self._http.aclose()

    def _provider(self, sender: Sender) -> Meta | Evolution:
        config = self._config
        if sender.channel is Channel.META:
            if config.meta_access_token:
                return Meta(self._http, config.meta_base_url, config.meta_access_token)
            raise ProviderFailed(Failure(Remedy.ALERT, "PROSA_META_ACCESS_TOKEN is not set"))
        if config.evolution_base_url and config.evolution_api_key:
            return Evolution(self._http, config.evolution_base_url, config.evolution_api_key)
        raise ProviderFailed(
            Failure(Remedy.ALERT, "PROSA_EVOLUTION_BASE_URL or PROSA_EVOLUTION_API_KEY is not set")
        )
