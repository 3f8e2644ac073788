"""The knowledge that was sent for a context: parts that nobody reads until one small item names them."""

import asyncio
import base64
import secrets
import zlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from pydantic import AwareDatetime, BaseModel

from activities.adapters.table.port import ConditionFailed, Delete, Key, Put, Table, Update, query_all

PART_LENGTH = 380_000


class Edition(BaseModel, frozen=True):
    number: int
    # Tells apart the parts of uploads that raced for one number.
    nonce: str
    parts: int
    checksum: str
    # The context's history up to this time is archived.
    archived_at: AwareDatetime

    @property
    def name(self) -> str:
        return f"{self.number:09}#{self.nonce}"


def _current(context: str) -> Key:
    return Key(f"KNOWLEDGE#{context}", "CURRENT")


def _part(context: str, edition: str, position: int) -> Key:
    return Key(f"KNOWLEDGE#{context}", f"PART#{edition}#{position}")


def _upload(context: str, edition: str = "") -> Key:
    """Written before an edition's parts, so that those of an upload that was cut short can be found."""
    return Key(f"KNOWLEDGE#{context}", f"UPLOAD#{edition}")


class KnowledgeStore:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def editions(self, contexts: Sequence[str]) -> dict[str, Edition]:
        items = await self._table.get_many([_current(context) for context in contexts])
        return {
            context: Edition.model_validate(item)
            for context in contexts
            if (item := items.get(_current(context)))
        }

    async def content(self, context: str, edition: Edition) -> bytes | None:
        """None if a later edition has taken its place."""
        keys = [_part(context, edition.name, position) for position in range(edition.parts)]
        items = await self._table.get_many(keys)
        if len(items) < len(keys):
            return None
        return await asyncio.to_thread(_unpack, "".join(items[key]["data"] for key in keys))

    async def replace(self, context: str, old: Edition | None, content: bytes, checksum: str) -> None:
        """Raises `ConditionFailed` if `old` is no longer the current edition."""
        parts = await asyncio.to_thread(_pack, content)
        new = Edition(
            number=old.number + 1 if old else 1,
            nonce=secrets.token_hex(8),
            parts=len(parts),
            checksum=checksum,
            archived_at=datetime.now(UTC),
        )
        await self._table.transact([Put(_upload(context, new.name), {"parts": new.parts})])
        for position, part in enumerate(parts):
            await self._table.transact([Put(_part(context, new.name, position), {"data": part})])
        try:
            switch = Put(
                _current(context), new.model_dump(mode="json"), {"nonce": old.nonce if old else None}
            )
            await self._table.transact([switch])
        except ConditionFailed:
            await self._discard(context, new.name, new.parts)
            raise
        # Until the switch, turns were still answered from the old edition.
        with suppress(ConditionFailed):
            until_now = {"archived_at": datetime.now(UTC).isoformat()}
            await self._table.transact([Update(_current(context), until_now, expect={"nonce": new.nonce})])
        partition, prefix = _upload(context)
        for item in await query_all(self._table, partition, between=(prefix, f"{prefix}{new.number:09}~")):
            if (name := item["SK"].removeprefix(prefix)) != new.name:
                await self._discard(context, name, item["parts"])

    async def _discard(self, context: str, edition: str, parts: int) -> None:
        for key in (
            *(_part(context, edition, position) for position in range(parts)),
            _upload(context, edition),
        ):
            await self._table.transact([Delete(key)])


def _pack(content: bytes) -> list[str]:
    text = base64.b64encode(zlib.compress(content, 3)).decode()
    return [text[start : start + PART_LENGTH] for start in range(0, len(text), PART_LENGTH)]


def _unpack(text: str) -> bytes:
    return zlib.decompress(base64.b64decode(text))
