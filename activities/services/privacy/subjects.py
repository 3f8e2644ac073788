"""From the address in a request to the contacts that its erasure takes."""

import uuid
from dataclasses import dataclass
from datetime import datetime

from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.privacy.former_addresses import FormerAddresses
from activities.services.contacts.lookup import ContactLookup
from domain.access.user_addresses import Address, addresses_in, addresses_of
from domain.access.users import User
from domain.privacy.erasure import ErasureRequest, gave_email
from domain.session import Session
from domain.team.search import term_for


@dataclass
class Subjects:
    contacts: Contacts
    former_addresses: FormerAddresses
    lookup: ContactLookup
    sessions: Sessions

    async def contacts_at(self, address: Address) -> set[str]:
        """Those who wrote from it or, if it is an e-mail address, gave it as an answer."""
        contacts = await self._writers(address)
        if address.kind == "email":
            found = await self._matching(address.value)
            contacts |= {each.conversation.contact for each in found if gave_email(each, address.value)}
        return await self.lookup.with_merged(contacts)

    async def request_for(self, user: User) -> ErasureRequest:
        """With what they said in public contexts under any address that they have or had."""
        current, whole = addresses_of(user), set[str]()
        for address in current:
            whole |= await self._writers(address)
        in_part: dict[str, set[str]] = {}
        for address, until in (await self._former(user)).items():
            if address in current:
                continue
            held = {contact: await self._sessions(contact) for contact in await self._writers(address)}
            later_users = {it.user for sessions in held.values() for it in sessions if it.created_at > until}
            is_taken = later_users - {None, user.id} or await self.lookup.user_at(address)
            for contact, sessions in held.items():
                theirs = {each.id for each in sessions if each.created_at <= until and not each.user}
                # A number is given out again, so a contact that began afterwards may be a stranger.
                is_same_person = not is_taken and (theirs or address.kind == "id")
                if is_same_person or (theirs and len(theirs) == len(sessions)):
                    whole.add(contact)
                elif theirs:
                    in_part.setdefault(contact, set()).update(theirs)
        sessions_by_contact = {
            contact: sorted(ids) for contact, ids in in_part.items() if contact not in whole
        }
        return ErasureRequest(
            id=uuid.uuid4().hex, user=user.id, contacts=sorted(whole), in_part=sessions_by_contact
        )

    async def _former(self, user: User) -> dict[Address, datetime]:
        """The user's own sessions also show addresses, of which the directory may have kept no record."""
        seen: dict[Address, datetime] = {}
        for contact in await self.contacts.of_user(user.id):
            for session in await self._sessions(contact):
                for address in addresses_in(session.sender) if session.user == user.id else ():
                    seen[address] = max(session.updated_at, seen.get(address, session.updated_at))
        return seen | await self.former_addresses.of(user.id)

    async def _writers(self, address: Address) -> set[str]:
        contacts = await self.lookup.contacts_at([address])
        if address.kind == "phone":
            # A phone's alias leads only to the latest of the contacts that have written from it.
            found = await self._matching(address.value)
            contacts |= {each.conversation.contact for each in found if each.sender.phone == address.value}
        return await self.lookup.with_merged(contacts)

    async def _sessions(self, contact: str) -> list[Session]:
        return await self.lookup.sessions_of(contact, await self.contacts.contexts(contact))

    async def _matching(self, text: str) -> list[Session]:
        found, cursor = await self.sessions.matching(term_for(text), limit=1000)
        while cursor:
            page, cursor = await self.sessions.matching(term_for(text), limit=1000, cursor=cursor)
            found += page
        return found
