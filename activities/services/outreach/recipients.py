"""Whom a first message reaches, and by which of the context's numbers."""

from dataclasses import dataclass

from activities.adapters.store.access.users import Users
from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.state import ConversationStore
from activities.config import Config
from activities.services.contacts.resolver import aliases_of, known_holder
from activities.services.playbook.contexts import Contexts
from domain.access.users import User
from domain.addresses import canonical_phone
from domain.errors import Invalid, NotFound
from domain.messages import Channel, Sender
from domain.outreach.wording import Recipient
from domain.playbook.model import Playbook
from domain.session import ConversationId, Session


def numbers_of(playbook: Playbook) -> list[tuple[Channel, str]]:
    return [(Channel(channel), account) for channel, account in playbook.channels.numbers]


@dataclass
class Recipients:
    config: Config
    contacts: Contacts
    contexts: Contexts
    conversation_store: ConversationStore
    users: Users

    async def playbook(self, context: str) -> Playbook:
        if playbook := await self.contexts.playbook_for(context):
            return playbook
        raise NotFound("unknown_context", f"There is no context {context!r}. GET /list_contexts lists them.")

    def phone(self, typed: str) -> str:
        if phone := canonical_phone(typed, self.config.default_region):
            return phone
        raise Invalid(
            "invalid_phone", f"phone: {typed!r} is not a phone number with its area code.", phone=typed
        )

    async def at(self, playbook: Playbook, phone: str, account: str | None = None) -> Recipient:
        """By the context's first number, or the one named. With none, the CRM's events carry the message."""
        numbers = numbers_of(playbook)
        chosen = [number for number in numbers if account in (None, number[1])]
        if account and not chosen:
            names = [name for _, name in numbers]
            detail = f"from: the context has no number {account!r}. It has: {', '.join(names) or 'none'}."
            raise Invalid("unknown_number", detail, numbers=names)
        channel, account = chosen[0] if chosen else (Channel.API, None)
        sender = Sender(channel=channel, account=account, phone=phone)
        if not playbook.is_private:
            return await self.find(playbook, sender)
        link = await self.users.phone_link(phone) or await self.users.paired_phone_link(channel, phone)
        return await self.find(playbook, sender, user=link.user if link else None)

    async def find(
        self, playbook: Playbook, sender: Sender, *, contact: str | None = None, user: str | None = None
    ) -> Recipient:
        """Where someone is now, who may since have been merged, changed numbers or paired another device."""
        channel = sender.channel
        if channel.is_provider and (channel, sender.account) not in numbers_of(playbook):
            raise Invalid("unknown_number", f"The context no longer has the number {sender.account!r}.")
        if playbook.is_private:
            sender, contact = _paired(playbook, await self.users.get(user) if user else None, sender, contact)
            last = await self._last(playbook, contact)
        else:
            aliases = aliases_of(sender, private=False)
            holder = known_holder(aliases, found := await self.contacts.holders(aliases))
            contact, user = holder.contact if holder else contact, None
            at_the_phone = [each.contact for alias, each in found.items() if alias.kind == "phone"]
            has_moved = bool(contact and sender.phone and at_the_phone != [contact])
            last = await self._last(playbook, contact)
            sender = _as_last_seen(sender, last, has_moved=has_moved)
        if channel.is_provider and not sender.address:
            address = sender.phone.removeprefix("+") if sender.phone else sender.channel_id
            sender = sender.model_copy(update={"address": address})
        return Recipient(sender, contact, user, last)

    async def _last(self, playbook: Playbook, contact: str | None) -> Session | None:
        if not contact:
            return None
        return (
            await self.conversation_store.load(ConversationId(context=playbook.id, contact=contact))
        ).session


def _as_last_seen(sender: Sender, last: Session | None, *, has_moved: bool) -> Sender:
    """A reply goes to the address as it was received, which may lack Brazil's ninth digit."""
    is_same_phone = not last or last.sender.phone == sender.phone
    if has_moved and is_same_phone:
        raise Invalid("number_changed", "This person has changed numbers, and the old one may be another's.")
    # A closed session still has the number that they have left since.
    if last and (is_same_phone or has_moved or sender.channel_id or not last.sender.phone):
        return last.sender.model_copy(
            update={"account": sender.account, "phone": last.sender.phone or sender.phone}
        )
    return sender


def _paired(
    playbook: Playbook, user: User | None, sender: Sender, contact: str | None
) -> tuple[Sender, str | None]:
    """Only the paired device is known to be theirs, whatever phone their profile has."""
    if user and user.profile.active and playbook.id in user.private_contexts([playbook]):
        if sender.email and user.admits(sender):
            return sender, contact
        if pairing := next((each for each in user.pairings if each.channel is sender.channel), None):
            if not (sender.address and pairing.admits(sender)):
                paired = {"channel_id": pairing.channel_id, "phone": pairing.phone, "address": None}
                sender = sender.model_copy(update=paired)
            return sender, pairing.contact
    raise Invalid(
        "not_paired",
        "A private context writes only to its users who have paired on this channel. "
        "Have them write to it first.",
    )
