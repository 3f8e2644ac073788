"""All that Prosa asks of a WhatsApp provider."""

import hmac
from collections.abc import Iterator, Mapping
from typing import Protocol

from activities.adapters.whatsapp.payload import Keys
from domain.errors import Forbidden
from domain.messages import Sender
from domain.whatsapp.parts import Capabilities, Part
from domain.whatsapp.updates import WebhookUpdate


class Provider(Protocol):
    """A request that fails raises `ProviderFailed`, with what the provider's error code means."""

    @property
    def capabilities(self) -> Capabilities: ...

    def verify(self, headers: Mapping[str, str], body: bytes) -> None:
        """Raises unless the provider sent this webhook."""

    def parse(self, body: bytes, keys: Keys) -> Iterator[tuple[str, WebhookUpdate]]:
        """Every update in a webhook, with the business number that it came to."""

    async def send(self, to: Sender, part: Part, reference: str, file: bytes) -> str:
        """Returns the provider's id for the message."""

    async def show_typing(self, to: Sender, message_id: str) -> None: ...

    async def fetch(self, sender: Sender, source: str, limit: int) -> bytes: ...


def required(secret: str, setting: str) -> str:
    if not secret:
        raise Forbidden("channel_not_configured", f"This channel is off until {setting} is set.")
    return secret


def is_same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())
