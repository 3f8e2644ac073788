"""Opt-outs, as admins and pages see them."""

from dataclasses import dataclass
from datetime import UTC, datetime

from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.outreach.opt_outs import OptOutStore
from activities.services.contacts.lookup import Address, ContactLookup
from activities.services.outreach.recipients import Recipients
from domain.errors import NotFound
from domain.messages import Sender
from domain.outreach.message import OptOut
from domain.session import ConversationId


def _not_found() -> NotFound:
    return NotFound("no_opt_out", "This phone has not opted out of this context.")


@dataclass
class OptOuts:
    conversation_store: ConversationStore
    lookup: ContactLookup
    recipients: Recipients
    store: OptOutStore

    async def of(self, context: str, sender: Sender) -> OptOut | None:
        return await self.store.get(context, sender)

    async def get(self, context: str, phone: str) -> OptOut:
        for sender in await self._senders(context, phone):
            if opt_out := await self.of(context, sender):
                return opt_out
        raise _not_found()

    async def record(self, context: str, phone: str) -> OptOut:
        """One that is there already keeps its date and its author."""
        senders = await self._senders(context, phone)
        opt_out = await self.of(context, senders[0]) or OptOut(at=datetime.now(UTC), by="admin")
        for sender in senders:
            await self.store.record(context, sender, opt_out)
        return opt_out

    async def lift(self, context: str, phone: str) -> None:
        if not any(
            [await self.store.lift(context, sender) for sender in await self._senders(context, phone)]
        ):
            raise _not_found()

    async def _senders(self, context: str, typed: str) -> list[Sender]:
        """The phone, and the ids that go with it: WhatsApp does not always tell who is behind one."""
        await self.recipients.playbook(context)
        phone = self.recipients.phone(typed)
        senders = [Sender(phone=phone)]
        for contact in await self.lookup.contacts_at([Address("phone", phone)]):
            stored = await self.conversation_store.load(ConversationId(context=context, contact=contact))
            if stored.session and stored.session.sender.channel_id:
                senders.append(Sender(phone=phone, channel_id=stored.session.sender.channel_id))
        return senders
