"""Who wrote a message that left the business number: Prosa, the phone by itself, or somebody else."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from activities.adapters.keyring import Keyring
from activities.adapters.store.whatsapp.outgoing import OutgoingMessages
from activities.adapters.store.whatsapp.sightings import Sightings
from activities.adapters.table.port import Operation
from activities.adapters.whatsapp.client import WhatsApp
from activities.services.whatsapp.statuses import ANSWER_SECONDS, Statuses
from domain.messages import Inbound, Sender
from domain.whatsapp.business_phone import may_be_a_greeting
from domain.whatsapp.outgoing import Reference

RECENT = timedelta(minutes=1)
GREETINGS_REMEMBERED = timedelta(days=90)


@dataclass
class Echoes:
    keys: Keyring
    outgoing_messages: OutgoingMessages
    sightings: Sightings
    statuses: Statuses
    whatsapp: WhatsApp

    def expect(self, to: Sender, text: str, reference: Reference, at: datetime) -> list[Operation]:
        """Where no reference comes back, a send that has no id yet is known by its recipient and its text."""
        return [self.outgoing_messages.pointer(name, reference, at) for name in self._names(to, text)]

    async def is_ours(self, echo: Inbound) -> bool:
        """Whether this is one of our sends. If so, it settles that send."""
        outgoing_messages, matched, awaited = self.outgoing_messages, False, None
        for name in self._names(echo.sender, echo.text):
            if reference := await outgoing_messages.follow(name):
                outgoing, matched = await outgoing_messages.get(reference.message), True
                awaited = reference if outgoing and outgoing.awaits(reference) else awaited
        # Read second: a send's id is stored before it stops being awaited.
        if await outgoing_messages.follow(echo.key):
            return True
        if awaited:
            await self.statuses.accepted(awaited, echo.key)
            return True
        if echo.kind != "external":
            return False
        # The same words by the same way are an earlier attempt of ours, whose answer was lost.
        if matched and echo.text:
            return True
        # Under an address that we did not send to, only its id can tell.
        if echo.sent_at is None or datetime.now(UTC) - echo.sent_at < RECENT:
            await asyncio.sleep(ANSWER_SECONDS)
        return await outgoing_messages.follow(echo.key) is not None

    async def went_to_others(self, staff: Inbound) -> bool:
        """Whether the business phone has sent this very text to another contact."""
        if not may_be_a_greeting(staff):
            return False
        to = staff.sender
        text = self.keys.digest("phone text", to.account or "", staff.text.strip())
        whom = [
            self.keys.digest("phone text to", text, alias) for alias in (to.phone, to.channel_id) if alias
        ]
        return await self.sightings.first_with(text, whom[0], GREETINGS_REMEMBERED) not in whom

    def _names(self, to: Sender, text: str) -> list[str]:
        if self.whatsapp.providers[to.channel].capabilities.references:
            return []
        aliases = filter(None, (to.phone, to.channel_id))
        return [self.keys.digest("echo", to.account or "", alias, text) for alias in aliases]
