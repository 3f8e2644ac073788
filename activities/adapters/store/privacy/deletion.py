"""Deleting what the store holds of a contact or a session. Every step may be repeated."""

import asyncio
import re
import sqlite3
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

from activities.adapters.store.contacts import Contacts, contact_key, tombstone_key
from activities.adapters.store.conversation.seen import Seen
from activities.adapters.store.conversation.session_items import session_key, stamp
from activities.adapters.store.conversation.state import JOB
from activities.adapters.table.port import (
    MAX_TRANSACTION_ITEMS,
    ConditionFailed,
    Delete,
    Item,
    Key,
    Operation,
    Put,
    Table,
    Update,
    query_all,
)
from domain.conversation.jobs import session_of
from domain.crm.events import QueuedEvent
from domain.errors import Unavailable
from domain.messages import Message
from domain.session import Session

# Far longer than any message that was on its way to the contact can take to arrive.
TOMBSTONES_LAST = timedelta(days=30)
# What a contact needs in order to go on: its aliases, its merges, its open session, gate and outbox.
_LIVING = re.compile(r"ALIAS#|MERGED#|IN#[^#]+#STATE#")


class Deletion:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def drop_aliases(self, contact: str) -> None:
        for alias in await Contacts(self._table).aliases(contact):
            with suppress(ConditionFailed):
                await self._table.transact([Delete(alias.key, {"contact": contact})])

    async def tombstone(self, contact: str, now: datetime) -> None:
        expiry = {"ttl": int((now + TOMBSTONES_LAST).timestamp())}
        await self._table.transact([Put(tombstone_key(contact), expiry)])

    async def of_contact(self, contact: str) -> list[Item]:
        return await query_all(self._table, contact_key(contact).pk)

    async def drop_mentions(self, contact: str, sessions: Collection[str]) -> None:
        """The contact's items about these sessions, such as their links, stored answers and events."""
        ids, items = set(sessions), await self.of_contact(contact)
        await self.drop(item for item in items if _session_of(item) in ids and not is_pending(item))

    async def drop_all_but(self, contact: str, sessions: Collection[Session]) -> None:
        """Keep only what is these sessions' or their users', and what the contact needs in order to go on."""
        ids, users = {each.id for each in sessions}, {each.user for each in sessions if each.user}
        await self.drop(
            item
            for item in await self.of_contact(contact)
            if not (_LIVING.match(item["SK"]) or _session_of(item) in ids or item.get("user") in users)
        )

    async def rewrite(self, session: Session) -> None:
        """A workflow that holds the session meets the new version as a conflict, and reads it again."""
        newer = session.model_copy(update={"version": session.version + 1})
        changes: Item = {"data": newer.model_dump_json(exclude_defaults=True), "version": newer.version}
        try:
            await self._table.transact(
                [Update(session_key(session.id), changes, expect={"version": session.version})]
            )
        except ConditionFailed:
            raise Unavailable("session_busy", "The session changed meanwhile.") from None

    async def drop_user_links(self, user: str) -> None:
        await self.drop(await query_all(self._table, f"CONTACTS#{user}"))

    async def drop_parked(self, before: datetime) -> None:
        await self.drop(await query_all(self._table, "PARKED", index="GSI2", between=("0", stamp(before))))

    async def drain(self, thread: str) -> AsyncIterator[str]:
        """Delete all of a thread but its session. A file's path is given before its message goes."""
        own, cursor = session_key(thread), None
        while True:
            page = await self._table.query(own.pk, limit=1000, cursor=cursor)
            for item in page.items:
                media = Message.model_validate_json(item["data"]).media if item["SK"][:4] == "MSG#" else None
                if media and media.path:
                    yield media.path
            await self.drop(item for item in page.items if Key.of(item) != own)
            if not (cursor := page.next):
                return

    async def drop_session(self, session: Session, along: Sequence[Operation] = ()) -> None:
        """Raises `ConditionFailed` if it has changed or is gone, so that `along` happens once."""
        await self._table.transact([Delete(session_key(session.id), {"version": session.version}), *along])

    async def drop(self, items: Iterable[Item]) -> None:
        deletes = [Delete(Key.of(item)) for item in items]
        for start in range(0, len(deletes), MAX_TRANSACTION_ITEMS):
            await self._table.transact(deletes[start : start + MAX_TRANSACTION_ITEMS])


def is_pending(item: Item) -> bool:
    """Such as a scheduled message, which keeps itself and its contact from retention."""
    return bool(item.get("pending"))


def _session_of(item: Item) -> str | None:
    """The session that an item of a contact's partition belongs to: it says so in `session_id`, unless its
    key or its data already does."""
    if "session_id" in item:
        return str(item["session_id"])
    match item["SK"].split("#")[2:]:
        case ["SESSION", _, id]:
            return str(id)
        case ["SEEN", _]:
            seen = Seen.model_validate_json(item["data"])
            message = seen.message or (seen.outcome and seen.outcome.message)
            return message.thread if message else seen.answer.session_id if seen.answer else None
        case ["EVENT", *_]:
            return QueuedEvent.model_validate_json(item["data"]).event.session_id
        case ["STATE", "OUTBOX", _]:
            return session_of(JOB.validate_json(item["data"]))
    return None


async def scrub(store_url: str) -> None:
    """SQLite's write-ahead log keeps the old copies of deleted rows until it is emptied."""
    scheme, _, place = store_url.partition("://")
    if scheme == "sqlite" and not await asyncio.to_thread(_empty_log, Path(place).resolve()):
        raise Unavailable("store_busy", "A long read keeps SQLite's log from being emptied.")


def _empty_log(path: Path) -> bool:
    # Writers wait while this does, so it gives up soon.
    with closing(sqlite3.connect(path, timeout=0.5)) as db:
        busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy
