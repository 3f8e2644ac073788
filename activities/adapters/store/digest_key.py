"""The key of all keyed hashes. It is random, and the store keeps it sealed under the secret key.

So a rotation only seals it again, and sign-ins, pairing codes and guess budgets are all still found.
"""

import os
from contextlib import suppress

from activities.adapters.keyring import Keyring
from activities.adapters.table.port import ABSENT, ConditionFailed, Delete, Key, Put, Table
from domain.errors import Invalid

_KEY = Key("STORE", "DIGEST_KEY")


async def unlock(table: Table, keys: Keyring) -> Keyring:
    """The keyring with this store's digest key, which is made at first use."""
    while not (sealed := await read_sealed(table, keys)):
        with suppress(ConditionFailed):
            await table.transact([Put(_KEY, {"sealed": keys.encrypt(os.urandom(32)).hex()}, ABSENT)])
    digest_key = keys.decrypt(sealed)
    if not keys.is_current(sealed):
        await table.transact([Put(_KEY, {"sealed": keys.encrypt(digest_key).hex()})])
    return keys.digesting_with(digest_key)


async def read_sealed(table: Table, keys: Keyring) -> bytes | None:
    """A process with the wrong key could read no running conversation, so it is stopped here."""
    item = await table.get(_KEY)
    sealed = bytes.fromhex(item["sealed"]) if item else None
    if sealed and not keys.can_read(sealed):
        raise Invalid(
            "wrong_secret_key",
            "This store was last used with another PROSA_SECRET_KEY. Put that key back or, to rotate it, "
            "add it to PROSA_OLD_SECRET_KEYS. If it is lost, run `prosa resume --lost-key`.",
        )
    return sealed


async def discard(table: Table) -> None:
    await table.transact([Delete(_KEY)])
