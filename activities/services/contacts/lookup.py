"""From an address to the users and contacts that it stands for, on every channel."""

from collections.abc import Iterable
from dataclasses import dataclass

from activities.adapters.store.access.users import Users
from activities.adapters.store.contacts import Alias, Contacts
from activities.adapters.store.conversation.sessions import Sessions
from domain.access.user_addresses import Address as Address
from domain.messages import Channel, Sender
from domain.session import ConversationId, Session


@dataclass
class ContactLookup:
    contacts: Contacts
    sessions: Sessions
    users: Users

    async def contacts_at(self, addresses: Iterable[Address]) -> set[str]:
        aliases = [
            Alias(scope, channel, *address)
            for address in addresses
            for scope in ("public", "private")
            for channel in Channel
        ]
        return {holder.contact for holder in (await self.contacts.holders(aliases)).values()}

    async def user_at(self, address: Address) -> str | None:
        """A profile's phone counts before one that somebody only paired from."""
        if address.kind == "email":
            link = await self.users.email_link(address.value)
        elif address.kind == "id":
            link = await self.users.sender_link(Sender(channel_id=address.value))
        else:
            link = await self.users.phone_link(address.value)
            for channel in Channel:
                link = link or await self.users.paired_phone_link(channel, address.value)
        return link.user if link else None

    async def with_merged(self, contacts: Iterable[str]) -> set[str]:
        found, waiting = set[str](), set(contacts)
        while waiting:
            found.add(contact := waiting.pop())
            waiting |= set(await self.contacts.merged_into(contact)) - found
        return found

    async def paired_users(self, contact: str) -> set[str]:
        """Those whose pairing leads to this contact."""
        paired = set()
        for alias in await self.contacts.aliases(contact):
            if alias.scope == "private" and alias.kind != "email":
                name = "channel_id" if alias.kind == "id" else "phone"
                link = await self.users.sender_link(
                    Sender.model_validate({"channel": alias.channel, name: alias.value})
                )
                if link and link.contact == contact:
                    paired.add(link.user)
        return paired

    async def sessions_of(self, contact: str, contexts: Iterable[str]) -> list[Session]:
        sessions: list[Session] = []
        for context in contexts:
            conversation, cursor = ConversationId(context=context, contact=contact), None
            while True:
                page, cursor = await self.sessions.of_conversation(conversation, limit=1000, cursor=cursor)
                sessions += page
                if not cursor:
                    break
        return sessions
