"""From a sender's aliases to their one contact."""

import time
import uuid
from dataclasses import dataclass

from activities.adapters.store.contacts import Alias, Contacts, Holder
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.table.port import ConditionFailed
from activities.adapters.temporal.conversations import Conversations
from domain.conversation.commands import SYSTEM, Command
from domain.messages import Sender
from domain.session import ConversationId
from domain.states import CloseReason


def aliases_of(sender: Sender, *, private: bool) -> list[Alias]:
    """The strongest first. In private only that one counts: nothing links aliases there but a pairing."""
    aliases = [
        Alias("private" if private else "public", sender.channel, kind, value)  # type: ignore[arg-type]
        for kind, value in (("id", sender.channel_id), ("phone", sender.phone), ("email", sender.email))
        if value
    ]
    return aliases[:1] if private else aliases


def known_holder(aliases: list[Alias], found: dict[Alias, Holder]) -> Holder | None:
    """Whom these aliases already lead to, by the same rule, without making or linking anything."""
    by_phone = found.get(aliases[-1])
    return found.get(aliases[0]) or (by_phone if by_phone and not by_phone.has_channel_id else None)


@dataclass
class ContactResolver:
    contacts: Contacts
    conversation_store: ConversationStore
    conversations: Conversations

    async def resolve(self, sender: Sender, *, private: bool) -> str:
        """The sender's contact, made on first sight. Of those who race to make it, one wins."""
        aliases = aliases_of(sender, private=private)
        while True:
            try:
                return await self._settle(aliases, await self.contacts.holders(aliases))
            except ConditionFailed:
                continue

    async def _settle(self, aliases: list[Alias], found: dict[Alias, Holder]) -> str:
        has_channel_id = aliases[0].kind == "id"
        own, by_phone = found.get(aliases[0]), found.get(aliases[-1])
        if own and by_phone and (own.contact == by_phone.contact or by_phone.has_channel_id):
            return own.contact
        # A known phone with a different channel id is another contact.
        known = [
            holder for holder in (own, by_phone) if holder and (holder is own or not holder.has_channel_id)
        ]
        oldest, *merged = sorted(known, key=lambda h: h.since) or [
            Holder(uuid.uuid4().hex, time.time_ns(), False)
        ]
        loser = merged[0].contact if merged else None
        if loser:
            # Before the aliases move, so that a crash in between is mended by the provider's retry.
            await self.close_sessions(loser, CloseReason.MERGED)
        await self.contacts.point(aliases, Holder(oldest.contact, oldest.since, has_channel_id), found, loser)
        return oldest.contact

    async def close_sessions(self, contact: str, reason: CloseReason) -> None:
        """Have each of the contact's conversations close its open session."""
        for context in await self.contacts.contexts(contact):
            conversation = ConversationId(context=context, contact=contact)
            session = (await self.conversation_store.load(conversation)).session
            if session and session.is_open:
                command = Command(kind="force_close", operator=SYSTEM, session_id=session.id, reason=reason)
                await self.conversations.tell(conversation, command)
