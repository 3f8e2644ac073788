"""Taking one update of a webhook to where it belongs."""

from dataclasses import dataclass
from datetime import UTC, datetime

from activities.adapters.keyring import Keyring
from activities.adapters.store.conversation.seen import SEEN_LASTS, SeenStore
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.outreach.opt_outs import OptOutStore
from activities.adapters.store.whatsapp.kept import KeptUpdate
from activities.adapters.store.whatsapp.outgoing import OutgoingMessages
from activities.adapters.store.whatsapp.sightings import Sightings
from activities.services.contacts.number_changes import NumberChanges
from activities.services.contacts.resolver import ContactResolver
from activities.services.conversation.intake import Identity, Intake
from activities.services.whatsapp.echoes import Echoes
from domain.messages import Inbound, MessageId, Quote
from domain.playbook.model import Playbook
from domain.whatsapp.updates import MarketingPreference, NumberChange


@dataclass
class Routing:
    echoes: Echoes
    intake: Intake
    keys: Keyring
    number_changes: NumberChanges
    opt_outs: OptOutStore
    outgoing_messages: OutgoingMessages
    resolver: ContactResolver
    seen: SeenStore
    sessions: Sessions
    sightings: Sightings

    async def take(self, playbook: Playbook, update: KeptUpdate) -> bool:
        """False for an edit or a deletion that says neither whose it is nor amends a stored message."""
        match update:
            case NumberChange():
                await self.number_changes.take(playbook, update)
            case MarketingPreference():
                at = update.sent_at or datetime.now(UTC)
                await self.opt_outs.prefer(playbook.id, update.sender, wanted=update.wanted, at=at)
            case Inbound(original=str(original)):
                return await self._take_amendment(playbook, update, original)
            case Inbound(kind="staff" | "external"):
                await self._take_echo(playbook, update)
            case Inbound():
                await self._deliver(playbook, update)
        return True

    async def _take_amendment(self, playbook: Playbook, amendment: Inbound, original: str) -> bool:
        """It goes where its original went."""
        if seen := await self.seen.of_provider(original):
            if session := await self.sessions.get(seen.message.thread) if seen.message else None:
                await self.intake.accept(playbook, amendment.model_copy(update={"sender": session.sender}))
        elif amendment.sender.address:
            await self.intake.accept(playbook, amendment)
        else:
            return False
        return True

    async def _take_echo(self, playbook: Playbook, echo: Inbound) -> None:
        if await self.echoes.is_ours(echo):
            return
        if echo.kind == "staff":
            # It waits like a line of a burst: an automatic greeting may overtake the message it answers.
            facts = {"automatic": await self.echoes.went_to_others(echo), "burst": playbook.timers.burst}
            echo = echo.model_copy(update=facts)
        await self._deliver(playbook, echo)

    async def _deliver(self, playbook: Playbook, inbound: Inbound) -> None:
        if inbound.quote:
            inbound = inbound.model_copy(update={"quote": await self._placed(playbook, inbound.quote)})
        await self.intake.deliver(playbook, await self._identify(playbook, inbound), inbound)

    async def _identify(self, playbook: Playbook, inbound: Inbound) -> Identity:
        """A message that comes under a phone and again under a channel id shows them to be one person."""
        sender, identity = inbound.sender, await self.intake.identify(playbook, inbound.sender)
        if playbook.is_private or (sender.phone and sender.channel_id):
            return identity
        # The text counts too: senders choose their ids, and two careless programs might choose the same.
        message, contact = (
            self.keys.digest("message", inbound.key, inbound.text),
            identity.conversation.contact,
        )
        if (first := await self.sightings.first_with(message, contact, SEEN_LASTS)) == contact:
            return identity
        await self.resolver.link(sender, first)
        return await self.intake.identify(playbook, sender)

    async def _placed(self, playbook: Playbook, quote: Quote) -> Quote:
        message = quote.message or (await self._message_of(quote.key) if quote.key else None)
        # What was quoted may be a pairing code, which must not enter a history.
        return Quote(key=quote.key, message=message, text="" if playbook.is_private else quote.text)

    async def _message_of(self, key: str) -> MessageId | None:
        if ours := await self.outgoing_messages.follow(key):
            return ours.message
        seen = await self.seen.of_provider(key)
        return seen.message if seen else None
