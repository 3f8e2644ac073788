"""History: what was said, apart from what a change of knowledge has archived."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, get_args

from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.session_items import Stage, stamp
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.store.knowledge import KnowledgeStore
from activities.services.contacts.lookup import Address, ContactLookup
from activities.services.knowledge.base import KnowledgeBase
from activities.services.playbook.contexts import Contexts
from domain.conversation.turn import AFTERWORD
from domain.errors import Invalid, NotFound
from domain.messages import Author, Message
from domain.session import Session

# In the order in which a session passes them, so that one that moves between two pages is not missed.
_STAGES: tuple[Stage, ...] = get_args(Stage)
_NEVER = datetime(2000, 1, 1, tzinfo=UTC)


class SessionHistory(NamedTuple):
    session: Session
    messages: list[Message]


class HistoryPage(NamedTuple):
    entries: list[SessionHistory]
    next: str | None


@dataclass
class History:
    contexts: Contexts
    contacts: Contacts
    knowledge: KnowledgeBase
    knowledge_store: KnowledgeStore
    lookup: ContactLookup
    sessions: Sessions
    transcripts: Transcripts

    async def of_person(
        self, context: str, addresses: Sequence[Address], limit: int, cursor: str | None
    ) -> HistoryPage:
        """Oldest first. What was said as a user is only that user's, whoever has the handset now."""
        archived_at = await self._archived_at([context])
        users = {user for address in addresses if (user := await self.lookup.user_at(address))}
        own = await self.lookup.with_merged(await self.lookup.contacts_at(addresses))
        contacts = own.union(*[await self.contacts.of_user(user) for user in users])
        sessions = {
            f"{session.created_at.timestamp():.6f}_{session.id}": session
            for contact in contacts
            for session in await self.lookup.sessions_of(contact, [context])
            if (session.user in users if session.user else contact in own)
        }
        if cursor and not re.fullmatch(r"\d+\.\d{6}_[\w-]+", cursor):
            raise _bad_cursor()
        places = sorted(
            at for at, each in sessions.items() if at > (cursor or "") and each.updated_at > archived_at
        )
        entries: list[SessionHistory] = []
        taken = 0
        while taken < len(places) and (room := limit - len(entries)):
            entries += await self._entries([sessions[at] for at in places[taken : taken + room]], archived_at)
            taken += room
        if not (entries or cursor):
            raise _nothing(
                is_archived=any(session.created_at <= archived_at for session in sessions.values())
            )
        return HistoryPage(entries, places[taken - 1] if taken < len(places) else None)

    async def of_everyone(self, context: str, limit: int, cursor: str | None) -> HistoryPage:
        """Open sessions, then closed ones by when they closed, so that an archive is passed over unread."""
        archived_at = await self._archived_at([context])
        first, _, within = (cursor or _STAGES[0]).partition(".")
        if first not in _STAGES:
            raise _bad_cursor()
        entries: list[SessionHistory] = []
        for stage in _STAGES[_STAGES.index(first) :]:
            span = (stamp(archived_at - AFTERWORD), "~") if stage == "closed" else None
            while True:
                room = limit - len(entries)
                sessions, after = await self.sessions.at_stage(
                    context, stage, between=span, limit=room or 1, cursor=within or None
                )
                if sessions and not room:
                    return HistoryPage(entries, f"{stage}.{within}")
                entries += await self._entries(sessions, archived_at)
                if not (within := after or ""):
                    break
        if not (entries or cursor):
            oldest, _ = await self.sessions.in_context(context, limit=1)
            raise _nothing(is_archived=any(session.created_at <= archived_at for session in oldest))
        return HistoryPage(entries, None)

    async def _archived_at(self, contexts: list[str]) -> datetime:
        editions = await self.knowledge_store.editions(contexts)
        return max((edition.archived_at for edition in editions.values()), default=_NEVER)

    async def _entries(self, sessions: list[Session], archived_at: datetime) -> list[SessionHistory]:
        entries = (self._entry(each, archived_at) for each in sessions if each.updated_at > archived_at)
        return [entry for entry in await asyncio.gather(*entries) if entry.messages]

    async def _entry(self, session: Session, archived_at: datetime) -> SessionHistory:
        """Newest first, so that a turn that commits meanwhile is left out whole, and the archive is not
        read."""
        messages: list[Message] = []
        cursor = None
        while True:
            page, cursor = await self.transcripts.of(session.id, descending=True, limit=500, cursor=cursor)
            messages += [each for each in page if each.at > archived_at and each.author is not Author.NOTE]
            if not cursor or (page and page[-1].at <= archived_at):
                return SessionHistory(session, messages[::-1])

    async def recent(self, session: Session, contexts: list[str], limit: int) -> list[Message]:
        """What an agent may remember of a session: its latest customer and bot messages, oldest first."""
        if not session.version:
            return []
        playbook = await self.contexts.playbook_of(session.conversation)
        usable = [each.id for each in await self.knowledge.usable_from(playbook, contexts)]
        archived_at = await self._archived_at(usable)
        latest, _ = await self.transcripts.of(session.id, descending=True, limit=2 * limit)
        kept: list[Message] = []
        for message in latest:
            if message.at <= archived_at:
                break
            if message.author is Author.BOT and session.user and message.drawn_from not in usable:
                # The answers after it may have been worded from it.
                kept = [each for each in kept if each.author is Author.CUSTOMER]
                break
            if message.author in (Author.CUSTOMER, Author.BOT) and message.text:
                kept.append(message)
        return kept[:limit][::-1]


def _nothing(*, is_archived: bool) -> NotFound:
    if is_archived:
        return NotFound("history_archived", "This history was archived when the context's knowledge changed.")
    return NotFound("no_history", "There is no such history in this context.")


def _bad_cursor() -> Invalid:
    return Invalid("bad_cursor", "The cursor is not one that this list gave. Start again without it.")
