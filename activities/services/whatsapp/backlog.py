"""Keeping the updates that cannot be handled yet, and handling them once they can."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

import structlog

from activities.adapters.playbook.folder import Playbooks
from activities.adapters.store.whatsapp.kept import KeptUpdate, KeptUpdates
from activities.adapters.whatsapp.client import WhatsApp
from activities.services.contacts.resolver import ContactResolver
from activities.services.whatsapp.routing import Routing
from domain.errors import ProsaError, Unavailable
from domain.messages import Channel
from domain.playbook.model import Playbook
from domain.whatsapp.updates import NumberChange

# The store is looked at this soon after there is a reason to, and then less and less often.
SHORTEST_PAUSE = 0.25
LONGEST_PAUSE = 60

log = structlog.get_logger()


@dataclass
class Backlog:
    """They came to a number that no playbook lists, or they amend a message that is not stored yet."""

    kept: KeptUpdates
    playbooks: Playbooks
    resolver: ContactResolver
    routing: Routing
    whatsapp: WhatsApp

    def __post_init__(self) -> None:
        self._hurried_at = self._looked_at = 0.0

    async def keep(self, channel: Channel, account: str, update: KeptUpdate) -> None:
        sender = update.before if isinstance(update, NumberChange) else update.sender
        # With its contact, so that an erasure finds it.
        contact = await self.resolver.resolve(sender, private=False) if sender.address else None
        await self.kept.keep(channel, account, update, contact)
        self._hurried_at = time.monotonic()

    async def watch(self) -> None:
        """Until cancelled. Processes may race for an update, since a repeat of one is dropped."""
        known: set[tuple[Channel, str]] = set()
        while True:
            listed, now = self._listed(), time.monotonic()
            if listed.keys() != known:
                known, self._hurried_at = set(listed), now
            if listed and now - self._looked_at >= min((now - self._hurried_at) / 3, LONGEST_PAUSE):
                self._looked_at = now
                with suppress(ProsaError):
                    await self._take_all(listed)
            await asyncio.sleep(SHORTEST_PAUSE)

    def _listed(self) -> dict[tuple[Channel, str], Playbook]:
        return {
            (channel, account): playbook
            for playbook in self.playbooks.all()
            for channel in self.whatsapp.providers
            for account in getattr(playbook.channels, channel)
        }

    async def _take_all(self, listed: dict[tuple[Channel, str], Playbook]) -> None:
        if not await self.kept.has_any():
            return
        for number, playbook in listed.items():
            async for key, update in self.kept.of(*number):
                try:
                    if await self.routing.take(playbook, update):
                        await self.kept.drop(key)
                except Unavailable:
                    raise
                except Exception as error:
                    # It stays kept, and holds up nobody else's.
                    log.warning("kept_update_failed", error=type(error).__name__)
