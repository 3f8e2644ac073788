"""The directory: adding and changing users, and taking their access away."""

import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from activities.adapters.keyring import Keyring
from activities.adapters.redis.challenges import Challenges
from activities.adapters.store.access.budgets import Budgets
from activities.adapters.store.access.users import Users
from activities.adapters.store.contacts import Alias, Contacts
from activities.adapters.table.port import ConditionFailed, Table
from activities.config import Config
from activities.services.contacts.resolver import ContactResolver
from activities.services.playbook.contexts import Contexts
from domain.access.users import ProfileChange, User
from domain.addresses import canonical_email
from domain.errors import Conflict, NotFound, Unavailable
from domain.messages import Channel
from domain.states import CloseReason

SaveStatus = Literal["created", "updated", "unchanged"]


@dataclass
class Directory:
    challenges: Challenges
    config: Config
    contacts: Contacts
    contexts: Contexts
    keys: Keyring
    resolver: ContactResolver
    table: Table
    users: Users

    async def put_user(self, change: ProfileChange, *, dry_run: bool = False) -> SaveStatus:
        while True:
            old = await self.users.with_email(change.email)
            profile = change.applied_to(old.profile if old else None, self.config.default_region)
            if old and old.profile.checksum == profile.checksum:
                if not dry_run:
                    await self.close_ended(old)
                return "unchanged"
            new = old.with_profile(profile) if old else User(id=uuid.uuid4().hex, profile=profile)
            holder = (
                await self.users.follow(await self.users.phone_link(profile.phone)) if profile.phone else None
            )
            if holder and holder.profile.email != profile.email:
                raise Conflict(
                    "phone_taken", f"{profile.phone} is already the phone of {holder.profile.email}."
                )
            if old and old.profile.active and not profile.active:
                new = new.shut_out(await self._vouched_contacts(old))
            with suppress(ConditionFailed):
                if not dry_run:
                    await self.contexts.register(profile.contexts)
                    await self._save(old, new)
                return "updated" if old else "created"

    async def list_users(self, limit: int, cursor: str | None) -> tuple[list[User], str | None]:
        return await self.users.page(limit, cursor)

    async def find_user(self, email: str) -> User | None:
        address = canonical_email(email)
        return await self.users.with_email(address) if address else None

    async def unpair(self, email: str) -> None:
        while user := await self.find_user(email):
            with suppress(ConditionFailed):
                return await self._save(user, user.unpaired())
        raise NotFound("no_user", "The directory has no user with this address.")

    async def remove_user(self, email: str) -> User | None:
        """End access at once, and delete the profile, pairings, budget and challenges, but no session."""
        while user := await self.find_user(email):
            address = self.address_hash(user.profile.email)
            await Budgets(self.table, [address], datetime.now(UTC)).erase()
            with suppress(ConditionFailed):
                await self.users.delete(user)
                # What Redis keeps through an outage pairs nobody, and expires within the hour.
                with suppress(Unavailable):
                    await self.challenges.erase(address)
                return user
        return None

    async def close_ended(self, user: User) -> None:
        """Close the sessions of the pairings that ended. They stay listed until then, so a retry finishes
        it."""
        if not user.closing:
            return
        for contact in user.closing:
            await self.resolver.close_sessions(contact, CloseReason.REVOKED)
        # Whoever changed the user meanwhile has the list too.
        with suppress(ConditionFailed):
            await self.users.save(user, user.model_copy(update={"closing": frozenset()}))

    def address_hash(self, email: str) -> str:
        return self.keys.digest("pairing address", email)

    async def _save(self, old: User | None, new: User) -> None:
        saved = await self.users.save(old, new)
        if old and old.epoch != new.epoch:
            # The epoch is what stops the code from pairing, so this need not wait for Redis to be back.
            with suppress(Unavailable):
                await self.challenges.cancel(self.address_hash(old.profile.email))
        await self.close_ended(saved)

    async def _vouched_contacts(self, user: User) -> list[str]:
        holders = await self.contacts.holders([Alias("private", Channel.API, "email", user.profile.email)])
        return [holder.contact for holder in holders.values()]
