"""Contacts and their aliases. A contact's partition also holds its conversations, for erasure to find."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from activities.adapters.table.port import Delete, Key, Operation, Put, Table, query_all
from domain.messages import Channel
from domain.session import ConversationId


def contact_key(contact: str, part: str = "") -> Key:
    return Key(f"CONTACT#{contact}", part)


def conversation_key(conversation: ConversationId, part: str) -> Key:
    return contact_key(conversation.contact, f"IN#{conversation.context}#{part}")


def tombstone_key(contact: str) -> Key:
    return Key(f"ERASED#{contact}", "ERASED")


class Alias(NamedTuple):
    # Private contexts keep their own aliases, so that a link made in public opens no door in private.
    scope: Literal["public", "private"]
    channel: Channel
    kind: Literal["id", "phone", "email"]
    value: str

    @property
    def key(self) -> Key:
        return Key("#".join(("ALIAS", *self)), "ALIAS")


@dataclass(frozen=True)
class Holder:
    """The contact that an alias leads to."""

    contact: str
    # When the contact was first seen, in nanoseconds.
    since: int
    has_channel_id: bool


class Contacts:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def holders(self, aliases: Sequence[Alias]) -> dict[Alias, Holder]:
        items = await self._table.get_many([alias.key for alias in aliases])
        return {
            alias: Holder(item["contact"], item["since"], item["has_channel_id"])
            for alias in aliases
            if (item := items.get(alias.key))
        }

    async def point(
        self, aliases: Sequence[Alias], to: Holder, found: dict[Alias, Holder], merged: str | None = None
    ) -> None:
        """Raises `ConditionFailed` unless each alias still leads where it was `found` to.

        A `merged` contact is recorded on the survivor, whose history and erasure then reach it too.
        """
        operations: list[Operation] = [Put(contact_key(to.contact, f"MERGED#{merged}"), {})] if merged else []
        for alias in aliases:
            expect = {"contact": found[alias].contact if alias in found else None}
            operations += [Put(alias.key, vars(to), expect), Put(contact_key(to.contact, alias.key.pk), {})]
        await self._table.transact(operations)

    async def release(self, alias: Alias, contact: str) -> None:
        """Raises `ConditionFailed` if the alias is no longer this contact's."""
        await self._table.transact(
            [Delete(alias.key, {"contact": contact}), Delete(contact_key(contact, alias.key.pk))]
        )

    async def aliases(self, contact: str) -> list[Alias]:
        """Those that the contact has ever had. Some may since have passed to another."""
        names = (name.split("#", 3) for name in await self._names(contact_key(contact, "ALIAS#")))
        return [Alias(scope, Channel(channel), kind, value) for scope, channel, kind, value in names]  # type: ignore[arg-type]

    async def merged_into(self, contact: str) -> list[str]:
        return await self._names(contact_key(contact, "MERGED#"))

    async def contexts(self, contact: str) -> list[str]:
        """The contexts in which the contact has left anything."""
        return list(
            dict.fromkeys(name.partition("#")[0] for name in await self._names(contact_key(contact, "IN#")))
        )

    def attach(self, user: str, contact: str) -> Operation:
        return Put(Key(f"CONTACTS#{user}", f"CONTACT#{contact}"), {})

    async def of_user(self, user: str) -> list[str]:
        """Every contact that has had a session as this user, or has had a code mailed to them."""
        return await self._names(Key(f"CONTACTS#{user}", "CONTACT#"))

    async def _names(self, under: Key) -> list[str]:
        return [
            item["SK"].removeprefix(under.sk)
            for item in await query_all(self._table, under.pk, prefix=under.sk)
        ]
