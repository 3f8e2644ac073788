"""A person changes numbers: a public conversation follows them, and a pairing must be proved again."""

from contextlib import suppress
from dataclasses import dataclass, replace

from activities.adapters.store.access.users import Users
from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.seen import SeenStore
from activities.adapters.store.outreach.opt_outs import OptOutStore
from activities.adapters.table.port import ConditionFailed
from activities.adapters.temporal.conversations import Conversations
from activities.services.access.directory import Directory
from activities.services.contacts.resolver import ContactResolver, aliases_of, known_holder
from domain.messages import Inbound, Sender
from domain.playbook.model import Playbook
from domain.session import ConversationId
from domain.whatsapp.updates import NumberChange


@dataclass
class NumberChanges:
    contacts: Contacts
    conversations: Conversations
    directory: Directory
    opt_outs: OptOutStore
    resolver: ContactResolver
    seen: SeenStore
    users: Users

    async def take(self, playbook: Playbook, change: NumberChange) -> None:
        if await self.seen.of_provider(change.key):
            return
        await self.opt_outs.carry(playbook.id, change.before, change.after)
        while True:
            with suppress(ConditionFailed):
                await self._unpair(change.before)
                if not playbook.is_private:
                    await self._follow(playbook, change)
                return

    async def _unpair(self, before: Sender) -> None:
        for alias in (before, before.model_copy(update={"channel_id": None})):
            user = await self.users.follow(await self.users.sender_link(alias))
            pairing = user.pairing_of(alias) if user else None
            # A pairing with the old phone under another id is its next holder's.
            if user and pairing and (alias is before or not pairing.channel_id):
                await self.directory.close_ended(await self.users.save(user, user.without([pairing])))

    async def _follow(self, playbook: Playbook, change: NumberChange) -> None:
        old, new = (aliases_of(sender, private=False) for sender in (change.before, change.after))
        found = await self.contacts.holders(list(dict.fromkeys(old + new)))
        if not (person := known_holder(old, found)):
            return
        # Their first message from the new number may have overtaken this update.
        early = known_holder(new, found)
        survivor, merged = person, None
        if early and early.contact != person.contact:
            survivor, merged = await self.resolver.merge(person, early)
        # The old channel id is never given to anyone else, and a late message may still carry it.
        kept = [
            alias for alias in old if merged and alias.kind == "id" and alias in found and alias not in new
        ]
        await self.contacts.point(
            new + kept, replace(survivor, has_channel_id=new[0].kind == "id"), found, merged
        )
        conversation = ConversationId(context=playbook.id, contact=survivor.contact)
        await self.conversations.deliver(
            conversation, Inbound(key=change.key, kind="moved", sender=change.after)
        )
        # The old number will be given to someone else. Last, since a retry may need it to find the person.
        for alias in old:
            if (
                alias.kind == "phone"
                and alias not in new
                and alias in found
                and found[alias].contact == person.contact
            ):
                await self.contacts.release(alias, person.contact)
