"""Retention: closed sessions are deleted after `retention_days`, and with its last one goes the contact."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from temporalio.client import Client
from temporalio.common import WorkflowIDConflictPolicy

from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.session_items import stamp
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.privacy.deletion import Deletion, is_pending, scrub
from activities.adapters.table.port import ConditionFailed
from activities.adapters.temporal.conversations import reaching_temporal
from activities.adapters.temporal.runs import delete_runs
from activities.config import Config
from activities.services.contacts.lookup import ContactLookup
from activities.services.privacy.erasure import Eraser
from domain.session import ConversationId, Session
from domain.states import TERMINAL_STATES

LONGEST_PAUSE = timedelta(hours=1)
SESSIONS_AT_ONCE = 16
# Each costs a listing of runs, and Temporal Cloud allows a namespace 30 of those a second.
CONTACTS_A_SECOND = 15


@dataclass
class Expiry:
    config: Config
    contacts: Contacts
    conversation_store: ConversationStore
    deletion: Deletion
    eraser: Eraser
    lookup: ContactLookup
    sessions: Sessions
    temporal: Client

    async def schedule(self) -> None:
        if days := self.config.retention_days:
            with reaching_temporal():
                await self.temporal.start_workflow(
                    "Retention",
                    _pause(days),
                    id=f"retention:{self.config.task_queue}",
                    task_queue=self.config.task_queue,
                    id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
                )

    async def expire(self) -> float | None:
        """One pass. Returns the seconds until the next, or None if no retention is set."""
        if not (days := self.config.retention_days):
            return None
        before, deleted = datetime.now(UTC) - timedelta(days=days), 0
        for state in TERMINAL_STATES:
            cursor = None
            while True:
                sessions, cursor = await self.sessions.in_state(
                    state, between=("0", stamp(before)), limit=SESSIONS_AT_ONCE, cursor=cursor
                )
                by_contact = defaultdict[str, list[Session]](list)
                for session in sessions:
                    if session.closed_at and session.closed_at < before:
                        by_contact[session.conversation.contact].append(session)
                        deleted += 1
                await asyncio.gather(
                    *(self._delete(*each, before) for each in by_contact.items()),
                    asyncio.sleep(len(by_contact) / CONTACTS_A_SECOND),
                )
                if not cursor:
                    break
        await self.deletion.drop_parked(before)
        if deleted:
            await scrub(self.config.store_url)
        return _pause(days)

    async def _delete(self, contact: str, sessions: list[Session], before: datetime) -> None:
        for session in sessions:
            await self.eraser.empty_thread(session.id)
        await self.deletion.drop_mentions(contact, [session.id for session in sessions])
        gone = {session.id for session in sessions}
        held = await self.lookup.sessions_of(contact, {each.conversation.context for each in sessions})
        await self.eraser.forget_answers([each for each in held if each.id not in gone])
        # There is no tombstone, and only what was read beforehand goes, so a message on its way is not lost.
        items, is_idle = await self.deletion.of_contact(contact), await self._is_idle(contact)
        conversations = {session.conversation for session in sessions}
        # A run that started after the close has read the session too, and no later session will lead here.
        await delete_runs(self.temporal, conversations, before=datetime.now(UTC) if is_idle else before)
        if is_idle and not any(map(is_pending, items)) and not await self.lookup.paired_users(contact):
            await self.deletion.drop_aliases(contact)
            await self.deletion.drop(items)
        # Last, since the session is what leads a pass here after a crash.
        for session in sessions:
            with suppress(ConditionFailed):
                await self.deletion.drop_session(session)

    async def _is_idle(self, contact: str) -> bool:
        for each in await self.lookup.with_merged([contact]):
            for context in await self.contacts.contexts(each):
                stored = await self.conversation_store.load(ConversationId(context=context, contact=each))
                if stored.session or stored.gate or stored.pending:
                    return False
        return True


def _pause(days: float) -> float:
    return max(min(timedelta(days=days) / 4, LONGEST_PAUSE).total_seconds(), 1)
