"""All that Prosa asks of a WhatsApp provider."""

import hmac
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from activities.adapters.whatsapp.payload import Keys
from activities.config import Config
from domain.errors import Forbidden, Invalid
from domain.messages import Sender
from domain.whatsapp.outgoing import Reference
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

    async def send(self, to: Sender, part: Part, reference: Reference, file: bytes) -> str:
        """Returns the provider's id for the message."""

    async def show_typing(self, to: Sender, message_id: str) -> None: ...

    async def fetch(self, sender: Sender, source: str, limit: int) -> bytes: ...

    async def check(self, accounts: Sequence[str]) -> str:
        """Says that these business numbers are ready, or raises with the remedy. It sends nobody anything."""


def require_settings(config: Config, *fields: str) -> None:
    if missing := [f"PROSA_{field.upper()}" for field in fields if not getattr(config, field)]:
        raise Invalid("not_configured", f"Also set {' and '.join(missing)}.")


def required(secret: str, setting: str) -> str:
    if not secret:
        raise Forbidden("channel_not_configured", f"This channel is off until {setting} is set.")
    return secret


def is_same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())
