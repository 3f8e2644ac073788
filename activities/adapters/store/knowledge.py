"""What is stored of a context's knowledge: parts that nobody reads until one small item names them."""

import asyncio
import base64
import secrets
import zlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum

from pydantic import AwareDatetime, BaseModel

from activities.adapters.table.port import ConditionFailed, Delete, Key, Put, Table, Update, query_all

PART_LENGTH = 380_000


class Series(StrEnum):
    """Each has one current edition. The value begins its items' sort keys."""

    SENT = ""
    UPLOADS = "DOCUMENTS#"
    # Of the other two and the playbook's files. It only saves workers the building of it.
    INDEX = "INDEX#"


class Edition(BaseModel, frozen=True):
    number: int
    # Tells apart the parts of uploads that raced for one number.
    nonce: str
    parts: int
    checksum: str
    # For what was sent, the context's history up to this time is archived.
    archived_at: AwareDatetime

    @property
    def name(self) -> str:
        return f"{self.number:09}#{self.nonce}"


def _key(context: str, series: Series, name: str) -> Key:
    return Key(f"KNOWLEDGE#{context}", f"{series}{name}")


def _current(context: str, series: Series) -> Key:
    return _key(context, series, "CURRENT")


def _parts(context: str, series: Series, edition: str, count: int) -> list[Key]:
    return [_key(context, series, f"PART#{edition}#{position}") for position in range(count)]


def _upload(context: str, series: Series, edition: str = "") -> Key:
    """Written before an edition's parts, so that those of an upload that was cut short can be found."""
    return _key(context, series, f"UPLOAD#{edition}")


class KnowledgeStore:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def editions(self, contexts: Sequence[str]) -> dict[str, Edition]:
        """Of what was sent."""
        current = await self.current(contexts, Series.SENT)
        return {context: own[Series.SENT] for context, own in current.items() if own}

    async def current(self, contexts: Sequence[str], *series: Series) -> dict[str, dict[Series, Edition]]:
        """For each context, in one read."""
        items = await self._table.get_many(
            [_current(context, each) for context in contexts for each in series]
        )
        return {
            context: {
                each: Edition.model_validate(item)
                for each in series
                if (item := items.get(_current(context, each)))
            }
            for context in contexts
        }

    async def content(self, context: str, series: Series, edition: Edition) -> bytes | None:
        """None if a later edition has taken its place."""
        keys = _parts(context, series, edition.name, edition.parts)
        items = await self._table.get_many(keys)
        if len(items) < len(keys):
            return None
        return await asyncio.to_thread(_unpack, [items[key]["data"] for key in keys])

    async def replace(
        self, context: str, series: Series, old: Edition | None, content: bytes, checksum: str
    ) -> None:
        """Raises `ConditionFailed` if `old` is no longer the current edition."""
        parts, current = await asyncio.to_thread(_pack, content), _current(context, series)
        new = Edition(
            number=old.number + 1 if old else 1,
            nonce=secrets.token_hex(8),
            parts=len(parts),
            checksum=checksum,
            archived_at=datetime.now(UTC),
        )
        await self._table.transact([Put(_upload(context, series, new.name), {"parts": new.parts})])
        for key, part in zip(_parts(context, series, new.name, new.parts), parts, strict=True):
            await self._table.transact([Put(key, {"data": part})])
        try:
            await self._table.transact(
                [Put(current, new.model_dump(mode="json"), {"nonce": old.nonce if old else None})]
            )
        except ConditionFailed:
            await self._discard(context, series, new.name, new.parts)
            raise
        # Until the switch, turns were still answered from the old edition.
        with suppress(ConditionFailed):
            until_now = {"archived_at": datetime.now(UTC).isoformat()}
            await self._table.transact([Update(current, until_now, expect={"nonce": new.nonce})])
        partition, prefix = _upload(context, series)
        for item in await query_all(self._table, partition, between=(prefix, f"{prefix}{new.number:09}~")):
            if (name := item["SK"].removeprefix(prefix)) != new.name:
                await self._discard(context, series, name, item["parts"])

    async def _discard(self, context: str, series: Series, edition: str, parts: int) -> None:
        for key in (*_parts(context, series, edition, parts), _upload(context, series, edition)):
            await self._table.transact([Delete(key)])


def _pack(content: bytes) -> list[str]:
    text = base64.b64encode(zlib.compress(content, 3)).decode()
    return [text[start : start + PART_LENGTH] for start in range(0, len(text), PART_LENGTH)]


def _unpack(parts: list[str]) -> bytes:
    return zlib.decompress(b"".join(map(base64.b64decode, parts)))
