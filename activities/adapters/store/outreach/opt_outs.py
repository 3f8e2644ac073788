"""Opt-outs. They are kept under keyed hashes and belong to no contact, so they outlast an erasure."""

from datetime import datetime

from activities.adapters.keyring import Keyring
from activities.adapters.table.port import ABSENT, Check, Delete, Key, Operation, Put, Table
from domain.messages import Sender
from domain.outreach.message import OptOut


def _key(digest: str) -> Key:
    return Key(f"OPT_OUT#{digest}", "OPT_OUT")


class OptOutStore:
    """A person opts out under each address that they are known by, on every channel of the context."""

    def __init__(self, table: Table, keys: Keyring) -> None:
        self._table = table
        self._keys = keys

    async def get(self, context: str, sender: Sender) -> OptOut | None:
        items = await self._table.get_many(list(map(_key, self._digests(context, sender))))
        return next((OptOut.model_validate_json(item["data"]) for item in items.values()), None)

    def none_for(self, context: str, sender: Sender) -> list[Operation]:
        return [Check(_key(digest), ABSENT) for digest in self._digests(context, sender)]

    async def recording(self, context: str, sender: Sender, opt_out: OptOut) -> list[Operation]:
        """Each names the others, since after an erasure nothing else could tell that they go together."""
        digests = await self._recorded(context, sender) | set(self._digests(context, sender))
        attributes = {"data": opt_out.model_dump_json(), "together": " ".join(sorted(digests))}
        return [Put(_key(digest), attributes) for digest in digests]

    async def lifting(self, context: str, sender: Sender) -> list[Operation]:
        """Nothing, if they have not opted out."""
        return [Delete(_key(digest)) for digest in await self._recorded(context, sender)]

    async def record(self, context: str, sender: Sender, opt_out: OptOut) -> None:
        await self._table.transact(await self.recording(context, sender, opt_out))

    async def lift(self, context: str, sender: Sender) -> bool:
        if operations := await self.lifting(context, sender):
            await self._table.transact(operations)
        return bool(operations)

    async def prefer(self, context: str, sender: Sender, *, wanted: bool, at: datetime) -> None:
        """Meta's marketing preference. Its webhooks come in any order, so a late one undoes nothing newer."""
        known = await self.get(context, sender)
        # Meta gives whole seconds.
        if known and known.at.replace(microsecond=0) > at:
            return
        if wanted:
            await self.lift(context, sender)
        else:
            await self.record(context, sender, OptOut(at=at, by="customer"))

    async def carry(self, context: str, before: Sender, after: Sender) -> None:
        """To a person's new number."""
        if opt_out := await self.get(context, before):
            await self.record(context, after, opt_out)

    async def _recorded(self, context: str, sender: Sender) -> set[str]:
        items = await self._table.get_many(list(map(_key, self._digests(context, sender))))
        return {digest for item in items.values() for digest in item["together"].split()}

    def _digests(self, context: str, sender: Sender) -> list[str]:
        addresses = {"phone": sender.phone, "id": sender.channel_id, "email": sender.email}
        return [self._keys.digest("opt-out", context, kind, it) for kind, it in addresses.items() if it]
