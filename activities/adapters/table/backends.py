"""Choosing a back end by its URL, and making it ready for use."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from activities.adapters.table.port import ABSENT, ConditionFailed, Key, Put, Table
from activities.adapters.table.sqlite import SqliteTable
from domain.errors import Invalid, Unavailable

FORMAT_VERSION = 1
_FORMAT = Key("STORE", "FORMAT")
_PROBE = Key("STORE", "PROBE")
# About what a turn adds to SQLite's log, where a smaller write may still find room.
PROBE_BYTES = 64 * 1024
LEAST_FREE_BYTES = 1024 * 1024


def sqlite_path(url: str) -> Path | None:
    scheme, _, place = url.partition("://")
    return Path(place).resolve() if scheme == "sqlite" and place.strip("/") else None


def open_table(url: str) -> Table:
    """`dynamodb://TABLE`, or `sqlite:///PATH` with PATH from the root (`sqlite://PATH`: from here)."""
    scheme, _, place = url.partition("://")
    if path := sqlite_path(url):
        return SqliteTable(path)
    if scheme == "dynamodb" and place:
        from activities.adapters.table.dynamodb import DynamoTable

        return DynamoTable(place)
    raise Invalid("bad_store_url", "PROSA_STORE_URL must be dynamodb://TABLE or sqlite:///PATH.")


async def prepare(table: Table) -> None:
    """Create the table if need be, and refuse one that was written in another format."""
    await table.create()
    while not await is_prepared(table):
        with suppress(ConditionFailed):
            await table.transact([Put(_FORMAT, {"version": FORMAT_VERSION}, ABSENT)])


async def is_prepared(table: Table) -> bool:
    stored = await table.get(_FORMAT)
    if stored and stored["version"] != FORMAT_VERSION:
        raise Invalid(
            "store_format",
            f"The store is in format {stored['version']}, and this Prosa reads format {FORMAT_VERSION}. "
            "Run the version of Prosa that wrote it.",
        )
    return bool(stored)


async def check_writable(table: Table, url: str) -> None:
    """A full disk, or a policy that allows no writing, still lets every read through."""
    path = sqlite_path(url)
    # SQLite reuses its log for a while, so a write alone would tell of a full disk only later.
    if path and shutil.disk_usage(path.parent).free < LEAST_FREE_BYTES:
        raise Unavailable("store_unavailable", "The store's disk is full.")
    await table.transact([Put(_PROBE, {"data": os.urandom(PROBE_BYTES // 2 if path else 8).hex()})])
