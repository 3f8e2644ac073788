"""The directory: adding and changing users, and taking their access away."""

import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from activities.adapters.keyring import Keyring
from activities.adapters.playbook.folder import Playbooks
from activities.adapters.redis.challenges import Challenges
from activities.adapters.store.access.budgets import Budgets
from activities.adapters.store.access.users import Users
from activities.adapters.store.contacts import Alias, Contacts
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.table.port import ConditionFailed, Table
from activities.adapters.temporal.conversations import Conversations
from activities.config import Config
from activities.services.contacts.resolver import ContactResolver
from activities.services.playbook.contexts import Contexts
from domain.access.users import ProfileChange, User, stale_fields
from domain.addresses import canonical_email, canonical_phone
from domain.conversation.commands import SYSTEM, Command
from domain.errors import Conflict, NotFound, Unavailable
from domain.languages import fold
from domain.messages import Channel
from domain.session import ConversationId
from domain.states import CloseReason

SaveStatus = Literal["created", "updated", "unchanged"]


@dataclass
class Directory:
    challenges: Challenges
    config: Config
    contacts: Contacts
    contexts: Contexts
    conversation_store: ConversationStore
    conversations: Conversations
    keys: Keyring
    playbooks: Playbooks
    resolver: ContactResolver
    table: Table
    users: Users

    async def put_user(self, change: ProfileChange, *, dry_run: bool = False) -> SaveStatus:
        while True:
            with suppress(ConditionFailed):
                return await self._apply(await self.users.with_email(change.email), change, dry_run=dry_run)

    async def create_user(self, change: ProfileChange) -> SaveStatus:
        while not await self.users.email_link(change.email):
            with suppress(ConditionFailed):
                return await self._apply(None, change)
        raise Conflict("user_exists", f"{change.email} is already in the directory.", email=change.email)

    async def edit_user(self, change: ProfileChange, was: ProfileChange) -> SaveStatus:
        """`was` holds the values that the editor saw."""
        while True:
            old = await self.get_user(change.email)
            if stale := stale_fields(old.profile, was, change, self.config.default_region):
                detail = f"Somebody else has changed this user's {', '.join(stale)}. Look again."
                raise Conflict("user_changed", detail, fields=stale)
            with suppress(ConditionFailed):
                return await self._apply(old, change)

    async def _apply(self, old: User | None, change: ProfileChange, *, dry_run: bool = False) -> SaveStatus:
        """Raises `ConditionFailed` if `old` is stale."""
        profile = change.applied_to(old.profile if old else None, self.config.default_region)
        if old and old.profile.checksum == profile.checksum:
            if not dry_run:
                await self.close_ended(old)
            return "unchanged"
        link = await self.users.phone_link(profile.phone) if profile.phone else None
        if (holder := await self.users.follow(link)) and (email := holder.profile.email) != profile.email:
            detail = f"{profile.phone} is already the phone of {email}."
            raise Conflict("phone_taken", detail, phone=profile.phone, holder=email)
        if not dry_run:
            new = User(id=uuid.uuid4().hex, profile=profile)
            if old:
                new = old.with_profile(profile, self.playbooks.all())
            if old and old.profile.active and not profile.active:
                new = new.shut_out(await self._vouched_contacts(old))
            await self.contexts.register(profile.contexts)
            await self._save(old, new)
        return "updated" if old else "created"

    async def search(self, query: str, limit: int = 100) -> list[User]:
        """By a whole phone, or else by pieces of the name, the address and the phone, in any order."""
        if phone := canonical_phone(query, self.config.default_region):
            query = phone
        words = fold(query).split()
        return await self.users.matching(lambda text: all(map(fold(text).__contains__, words)), limit)

    async def list_users(self, limit: int, cursor: str | None) -> tuple[list[User], str | None]:
        return await self.users.page(limit, cursor)

    async def find_user(self, email: str) -> User | None:
        address = canonical_email(email)
        return await self.users.with_email(address) if address else None

    async def get_user(self, email: str) -> User:
        if user := await self.find_user(email):
            return user
        raise NotFound("no_user", "The directory has no user with this address.")

    async def unpair(self, email: str) -> None:
        while True:
            user = await self.get_user(email)
            with suppress(ConditionFailed):
                return await self._save(user, user.unpaired())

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
        """Close the sessions of ended pairings and lost contexts, which stay listed for a retry."""
        if not (user.closing or user.leaving):
            return
        for contact in user.closing:
            await self.resolver.close_sessions(contact, CloseReason.REVOKED)
        for contact in await self.contacts.of_user(user.id) if user.leaving else ():
            for context in user.leaving:
                await self._close(ConversationId(context=context, contact=contact), user)
        # Whoever changed the user meanwhile has the list too.
        with suppress(ConditionFailed):
            await self.users.save(
                user, user.model_copy(update={"closing": frozenset(), "leaving": frozenset()})
            )

    async def _close(self, conversation: ConversationId, user: User) -> None:
        session = (await self.conversation_store.load(conversation)).session
        if session and session.is_open and session.user == user.id:
            close = Command(
                kind="force_close", operator=SYSTEM, session_id=session.id, reason=CloseReason.REVOKED
            )
            await self.conversations.tell(conversation, close)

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
