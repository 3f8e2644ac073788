"""From a sender's aliases to their one contact."""

import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace

from activities.adapters.store.contacts import Alias, Contacts, Holder
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.table.port import ConditionFailed
from activities.adapters.temporal.conversations import Conversations
from activities.services.contacts.merge_notes import MergeNotes
from domain.contacts.merging import NO_SESSION, gives_way, progress_of
from domain.conversation.commands import SYSTEM, Command
from domain.messages import Sender
from domain.session import ConversationId, Session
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
    merge_notes: MergeNotes

    async def resolve(self, sender: Sender, *, private: bool) -> str:
        """The sender's contact, made on first sight. Of those who race to make it, one wins."""
        return await self._resolve(aliases_of(sender, private=private))

    async def link(self, sender: Sender, contact: str) -> None:
        """A sender who gave only a phone, or only a channel id, is this contact, who has the other."""
        [given] = aliases_of(sender, private=False)
        theirs = await self.contacts.holders(await self.contacts.aliases(contact))
        for alias, holder in theirs.items():
            if holder.contact == contact and alias[:2] == given[:2] and alias.kind != given.kind:
                await self._resolve(sorted([given, alias], key=lambda it: it.kind != "id"), contact)
                return

    async def merge(self, one: Holder, other: Holder, writing: str | None = None) -> tuple[Holder, str]:
        """Two contacts are one person. Returns the one who goes on, and the other's id.

        The caller moves the aliases afterwards, so that a crash in between is mended by the provider's
        retry. Where no session decides, the contact with a message on its way, `writing`, goes on.
        """
        sessions = {holder.contact: await self._open_sessions(holder.contact) for holder in (one, other)}

        def claim(holder: Holder) -> tuple[object, ...]:
            furthest = max(map(progress_of, sessions[holder.contact].values()), default=NO_SESSION)
            return furthest, holder.contact == writing, -holder.since

        loser, survivor = sorted((one, other), key=claim)
        for context, session in sessions[loser.contact].items():
            goes_on = sessions[survivor.contact].get(context)
            if gives_way(session, goes_on):
                if goes_on and not goes_on.is_with_bot:
                    await self.merge_notes.leave(goes_on, session)
                await self._close(session, CloseReason.MERGED)
        return survivor, loser.contact

    async def close_sessions(self, contact: str, reason: CloseReason) -> None:
        """Have each of the contact's conversations close its open session."""
        for session in (await self._open_sessions(contact)).values():
            await self._close(session, reason)

    async def _resolve(self, aliases: list[Alias], writing: str | None = None) -> str:
        while True:
            with suppress(ConditionFailed):
                return await self._settle(aliases, await self.contacts.holders(aliases), writing)

    async def _settle(self, aliases: list[Alias], found: dict[Alias, Holder], writing: str | None) -> str:
        own, by_phone = found.get(aliases[0]), found.get(aliases[-1])
        if own and by_phone and (own.contact == by_phone.contact or by_phone.has_channel_id):
            return own.contact
        merged = None
        if own and by_phone:
            holder, merged = await self.merge(own, by_phone, writing)
        else:
            # A known phone with a different channel id is another contact.
            holder = known_holder(aliases, found) or Holder(uuid.uuid4().hex, time.time_ns(), False)
        await self.contacts.point(
            aliases, replace(holder, has_channel_id=aliases[0].kind == "id"), found, merged
        )
        return holder.contact

    async def _open_sessions(self, contact: str) -> dict[str, Session]:
        """By context."""
        sessions = {}
        for context in await self.contacts.contexts(contact):
            stored = await self.conversation_store.load(ConversationId(context=context, contact=contact))
            if stored.session and stored.session.is_open:
                sessions[context] = stored.session
        return sessions

    async def _close(self, session: Session, reason: CloseReason) -> None:
        command = Command(kind="force_close", operator=SYSTEM, session_id=session.id, reason=reason)
        await self.conversations.tell(session.conversation, command)
