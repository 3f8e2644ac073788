"""The daily budgets of wrong codes. They are in the store, so that emptying Redis does not refill them."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from activities.adapters.table.port import ConditionFailed, Delete, Key, Put, Table
from domain.access.pairing import DAY, WRONG_CODES_A_DAY

# When each guess was made, by its message's key.
_Guesses = dict[str, float]


def _key(holder: str) -> Key:
    return Key(f"BUDGET#{holder}", "GUESSES")


class Budgets:
    """A holder is the keyed hash of an address or of a sender.

    A guess is charged before it is compared and refunded unless it was wrong, so that guesses made at
    once, or around a crash, cannot overdraw a budget.
    """

    def __init__(self, table: Table, holders: Sequence[str], now: datetime) -> None:
        self._table = table
        self._keys = [_key(holder) for holder in holders]
        self._now = now

    async def have_room(self) -> bool:
        return all(len(guesses) < WRONG_CODES_A_DAY for _, _, guesses in await self._read())

    async def charge(self, message: str) -> bool:
        """Whether every budget had room. The same message is charged once."""
        while True:
            charged = [
                (key, stored, {message: self._now.timestamp()} | guesses)
                for key, stored, guesses in await self._read()
            ]
            if any(len(guesses) > WRONG_CODES_A_DAY for _, _, guesses in charged):
                return False
            with suppress(ConditionFailed):
                await self._table.transact([self._put(*budget) for budget in charged])
                return True

    async def refund(self, message: str) -> None:
        while True:
            budgets = [budget for budget in await self._read() if budget[2].pop(message, None)]
            with suppress(ConditionFailed):
                return await self._table.transact([self._put(*budget) for budget in budgets])

    async def erase(self) -> None:
        await self._table.transact([Delete(key) for key in self._keys])

    async def _read(self) -> list[tuple[Key, str | None, _Guesses]]:
        items = await self._table.get_many(self._keys)
        since = (self._now - DAY).timestamp()
        budgets = []
        for key in self._keys:
            stored = items.get(key, {}).get("guesses")
            recent = {message: at for message, at in json.loads(stored or "{}").items() if at > since}
            budgets.append((key, stored, recent))
        return budgets

    def _put(self, key: Key, stored: str | None, guesses: _Guesses) -> Put:
        expiry = int((self._now + DAY).timestamp()) + 1
        return Put(key, {"guesses": json.dumps(guesses), "ttl": expiry}, {"guesses": stored})
