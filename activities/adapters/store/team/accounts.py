"""Operators' accounts, their sign-ins, the attempts to sign in, and gateways' tokens."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from activities.adapters.table.port import (
    ABSENT,
    ConditionFailed,
    Delete,
    Item,
    Key,
    Put,
    Table,
    Update,
    query_all,
)
from domain.team.operators import NAME, Account, TalkToken


def _key(name: str) -> Key:
    return Key("OPERATORS", name)


def _sign_in_key(digest: str) -> Key:
    return Key(f"SIGN_IN#{digest}", "SIGN_IN")


class AccountStore:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def get(self, name: str) -> Account | None:
        item = await self._item(name)
        return Account.model_validate_json(item["data"]) if item else None

    async def all(self) -> list[Account]:
        return [
            Account.model_validate_json(item["data"]) for item in await query_all(self._table, "OPERATORS")
        ]

    async def put(self, account: Account, *, replace: bool) -> None:
        """Raises `ConditionFailed` if the name is taken and may not be replaced."""
        account.changed_at = datetime.now(UTC)
        put = Put(_key(account.name), {"data": account.model_dump_json()}, {} if replace else ABSENT)
        await self._table.transact([put])

    async def revise(self, name: str, edit: Callable[[Account], object]) -> Account | None:
        """Atomically, so that no other edit can undo a revocation."""
        while item := await self._item(name):
            account = Account.model_validate_json(item["data"])
            edit(account)
            account.changed_at = datetime.now(UTC)
            with suppress(ConditionFailed):
                put = Put(_key(name), {"data": account.model_dump_json()}, {"data": item["data"]})
                await self._table.transact([put])
                return account
        return None

    async def delete(self, name: str) -> None:
        await self._table.transact([Delete(_key(name))])

    async def _item(self, name: str) -> Item | None:
        return await self._table.get(_key(name)) if re.fullmatch(NAME, name) else None


class TalkTokenStore:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def get(self, name: str) -> TalkToken | None:
        item = await self._table.get(Key("TALK_TOKENS", name)) if re.fullmatch(NAME, name) else None
        return TalkToken.model_validate_json(item["data"]) if item else None

    async def all(self) -> list[TalkToken]:
        return [
            TalkToken.model_validate_json(item["data"])
            for item in await query_all(self._table, "TALK_TOKENS")
        ]

    async def add(self, token: TalkToken) -> None:
        """Raises `ConditionFailed` if the name is taken."""
        await self._table.transact(
            [Put(Key("TALK_TOKENS", token.name), {"data": token.model_dump_json()}, ABSENT)]
        )

    async def delete(self, name: str) -> None:
        await self._table.transact([Delete(Key("TALK_TOKENS", name))])


class SignIns:
    """Each is kept under the hash of its secret."""

    def __init__(self, table: Table) -> None:
        self._table = table

    async def put(self, digest: str, account: Account, until: datetime) -> None:
        attributes = {"name": account.name, "epoch": account.epoch}
        await self._table.transact([Put(_sign_in_key(digest), {**attributes, "ttl": int(until.timestamp())})])

    async def account(self, digest: str, now: datetime) -> Account | None:
        item = await self._table.get(_sign_in_key(digest))
        if not item or item["ttl"] <= now.timestamp():
            return None
        account = await AccountStore(self._table).get(item["name"])
        return account if account and account.epoch == item["epoch"] else None

    async def delete(self, digest: str) -> None:
        await self._table.transact([Delete(_sign_in_key(digest))])


class Attempts:
    """One holder's attempts in the window that ends at `until`. They are in the store, and need no Redis."""

    def __init__(self, table: Table, holder: str, until: int) -> None:
        self._table = table
        self._key = Key(f"ATTEMPTS#{holder}", str(until))
        self._until = until

    async def charge(self, limit: int) -> bool:
        """Whether there was room. It comes before the comparison, so guesses made at once cannot overdraw."""
        while True:
            count = (await self._table.get(self._key) or {}).get("count")
            if (count or 0) >= limit:
                return False
            with suppress(ConditionFailed):
                put = Put(self._key, {"count": (count or 0) + 1, "ttl": self._until}, {"count": count})
                await self._table.transact([put])
                return True

    async def refund(self) -> None:
        await self._table.transact([Update(self._key, {"ttl": self._until}, add={"count": -1})])
