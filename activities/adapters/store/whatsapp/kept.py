"""Updates that were acknowledged and cannot be handled yet. They are encrypted, as Temporal's would be."""

import base64
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from pydantic import TypeAdapter

from activities.adapters.keyring import Keyring
from activities.adapters.store.contacts import contact_key
from activities.adapters.store.conversation.session_items import stamp
from activities.adapters.table.port import ABSENT, ConditionFailed, Delete, Key, Put, Table, Value
from domain.messages import Channel, Inbound
from domain.whatsapp.updates import MarketingPreference, NumberChange

KeptUpdate = Inbound | MarketingPreference | NumberChange

KEPT_FOR = timedelta(days=30)
# No erasure can find what belongs to no known contact.
KEPT_WITHOUT_A_CONTACT_FOR = timedelta(days=1)
_READERS: dict[str, TypeAdapter[KeptUpdate]] = {
    kind.__name__: TypeAdapter(kind) for kind in (Inbound, MarketingPreference, NumberChange)
}


class KeptUpdates:
    def __init__(self, table: Table, keys: Keyring) -> None:
        self._table, self._keys = table, keys

    async def keep(self, channel: Channel, account: str, update: KeptUpdate, contact: str | None) -> None:
        name, kind, now = f"KEPT#{update.key}", type(update).__name__, datetime.now(UTC)
        attributes: dict[str, Value] = {
            "kind": kind,
            "sealed": base64.b64encode(self._keys.encrypt(_READERS[kind].dump_json(update))).decode(),
            "ttl": int((now + (KEPT_FOR if contact else KEPT_WITHOUT_A_CONTACT_FOR)).timestamp()),
            "GSI2PK": "KEPT",
            "GSI2SK": f"{channel}#{account}#{stamp(now)}",
        }
        key = contact_key(contact, name) if contact else Key(name, "KEPT")
        # A placeholder that comes again must not take the place of its real content.
        is_placeholder = isinstance(update, Inbound) and update.placeholder
        with suppress(ConditionFailed):
            await self._table.transact([Put(key, attributes, ABSENT if is_placeholder else {})])

    async def has_any(self) -> bool:
        return bool((await self._table.query("KEPT", index="GSI2", limit=1)).items)

    async def of(self, channel: Channel, account: str) -> AsyncIterator[tuple[Key, KeptUpdate]]:
        """Those of one business number, in the order in which they came."""
        cursor = None
        while True:
            page = await self._table.query(
                "KEPT", index="GSI2", prefix=f"{channel}#{account}#", cursor=cursor
            )
            items = await self._table.get_many(keys := [Key.of(item) for item in page.items])
            for key in keys:
                if (item := items.get(key)) and item["ttl"] > time.time():
                    plain = self._keys.decrypt(base64.b64decode(item["sealed"]))
                    yield key, _READERS[item["kind"]].validate_json(plain)
            if not (cursor := page.next):
                return

    async def drop(self, key: Key) -> None:
        await self._table.transact([Delete(key)])
