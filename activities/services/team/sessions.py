"""What an operator may read. Every route and page gets its sessions, messages and contexts through here."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from activities.adapters.store.access.users import Users
from activities.adapters.store.conversation.session_items import Stage, stage_of
from activities.adapters.store.conversation.sessions import Listing, Sessions
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.store.team.labels import Labels
from activities.adapters.store.team.outlines import Outlines
from activities.services.playbook.contexts import Contexts
from domain.conversation.commands import AuditEntry
from domain.errors import NotFound
from domain.messages import Author, Message, MessageId
from domain.playbook.model import Playbook
from domain.session import Session, Transition
from domain.states import TERMINAL_STATES
from domain.team.assignment import MOST_CAPACITY
from domain.team.filters import SessionFilter
from domain.team.operators import Operator

WITHHELD = "withheld"
# How far one request looks for sessions that pass a filter which its index does not serve.
MOST_READ = 2000
MOST_ROUNDS = 50


@dataclass
class SessionReader:
    contexts: Contexts
    label_store: Labels
    outlines: Outlines
    sessions: Sessions
    transcripts: Transcripts
    users: Users

    # Contexts

    async def playbooks(self, reader: Operator) -> dict[str, Playbook]:
        """With the outlines of those that were renamed or removed, for as long as they have sessions."""
        present, served = await asyncio.gather(self.contexts.all_playbooks(), self.outlines.ids())
        playbooks = {each.id: each for each in present if reader.sees(each.id)}
        for id in served:
            if id not in playbooks and reader.sees(id) and (await self.sessions.in_context(id, limit=1))[0]:
                playbooks[id] = await self.outlines.get(id)
        return playbooks

    async def former(self, ids: Collection[str]) -> set[str]:
        return {id for id in ids if not await self.contexts.playbook_for(id)}

    async def labels(self, reader: Operator, context: str | None) -> list[str]:
        ids = [id for id in await self.playbooks(reader) if not context or id == context]
        return sorted(
            {label for each in await asyncio.gather(*map(self.label_store.of, ids)) for label in each}
        )

    # Sessions

    def visible(self, reader: Operator, sessions: list[Session]) -> list[Session]:
        return [session for session in sessions if reader.sees(session.conversation.context)]

    async def get(self, reader: Operator, id: str) -> Session:
        session = await self.sessions.get(id) if len(id) == 36 else None
        if session is None or not self.visible(reader, [session]):
            raise NotFound("unknown_session", "There is no such session in the contexts that you may see.")
        return session

    async def page(self, reader: Operator, wanted: SessionFilter, limit: int, cursor: str | None) -> Listing:
        """Oldest first. The cursor may name a session that the reader may not see, so seal it."""
        own = [] if reader.sees_everything else reader.contexts or []
        context = wanted.context or (own[0] if len(own) == 1 else None)
        if context and not reader.sees(context):
            return [], None
        read: Callable[..., Awaitable[Listing]] = partial(self.sessions.in_state, wanted.state)
        # Open sessions are few beside the closed ones, so their state is the best index for them.
        if wanted.state is None or wanted.state in TERMINAL_STATES:
            if wanted.facets:
                read = partial(self.sessions.with_facet, wanted.facets[0])
            elif context:
                read = partial(self.sessions.in_context, context)
        return await self._filled(reader, read, wanted.admits, limit, cursor)

    async def at_stage(
        self,
        reader: Operator,
        contexts: Collection[str],
        stage: Stage,
        wanted: SessionFilter,
        *,
        limit: int,
        descending: bool,
    ) -> list[Session]:
        """Without the reader's own open sessions, which `owned` gives."""
        facet = next(iter(wanted.facets), None)

        def admits(session: Session) -> bool:
            return wanted.admits(session) and not (session.is_open and session.owner == reader.name)

        reads = (partial(self.sessions.at_stage, id, stage, facet, descending=descending) for id in contexts)
        listings = await asyncio.gather(*(self._filled(reader, read, admits, limit) for read in reads))
        sessions = [session for listing, _ in listings for session in listing]
        sessions.sort(key=lambda session: stage_of(session)[1], reverse=descending)
        return await self.identified(sessions[:limit])

    async def owned(self, reader: Operator) -> list[Session]:
        return await self.identified(
            self.visible(reader, await self.sessions.owned_by(reader.name, MOST_CAPACITY))
        )

    async def identified(self, sessions: list[Session]) -> list[Session]:
        """Copies to show the team, in which a directory user goes by their name and address there."""
        users = await asyncio.gather(*map(self.users.get, {each.user for each in sessions if each.user}))
        profiles = {user.id: user.profile for user in users if user}

        def shown(session: Session) -> Session:
            if not (profile := profiles.get(session.user or "")):
                return session
            sender = session.sender
            facts = {
                "name": profile.name or sender.name,
                "email": profile.email,
                "phone": sender.phone or profile.phone,
            }
            return session.model_copy(update={"sender": sender.model_copy(update=facts)})

        return list(map(shown, sessions))

    async def audit_trail(self, session: Session) -> list[AuditEntry]:
        return await self.sessions.audit_trail(session.id)

    async def transitions(self, session: Session) -> list[Transition]:
        return await self.sessions.transitions(session)

    async def _filled(
        self,
        reader: Operator,
        read: Callable[..., Awaitable[Listing]],
        admits: Callable[[Session], bool],
        limit: int,
        cursor: str | None = None,
    ) -> Listing:
        found: list[Session] = []
        budget = MOST_READ
        for _ in range(MOST_ROUNDS):
            size = min(limit - len(found), 1000)
            sessions, cursor = await read(limit=size, cursor=cursor)
            found += filter(admits, self.visible(reader, sessions))
            if not cursor or len(found) == limit or (budget := budget - size) <= 0:
                break
        return found, cursor

    # Messages

    async def messages(
        self, reader: Operator, session: Session, **paging: Any
    ) -> tuple[list[Message], str | None]:
        messages, cursor = await self.transcripts.of(session.id, **paging)
        return await self._screened(reader, session, messages), cursor

    async def message(self, reader: Operator, session: Session, id: str) -> Message:
        place = MessageId.parse(id)
        message = await self.transcripts.get(place) if place and place.thread == session.id else None
        for shown in await self._screened(reader, session, [message] if message else []):
            if shown.placeholder != WITHHELD:
                return shown
        raise NotFound("unknown_message", "This session has no such message.")

    async def _screened(self, reader: Operator, session: Session, messages: list[Message]) -> list[Message]:
        """The bot answers a user from any of their contexts, of which the reader may see only some."""
        if reader.sees_everything or not session.user:
            return messages
        present = await self.contexts.all_playbooks()
        private = {*await self.outlines.ids(), *(each.id for each in present)}
        private -= {each.id for each in present if not each.is_private}

        def may_read(source: str | None) -> bool:
            """Format 1 did not record the source, which could then be any private context."""
            return all(map(reader.sees, [source] if source else private))

        for message in messages:
            if (message.author is Author.BOT or message.drawn_from) and not may_read(message.drawn_from):
                message.text, message.choices, message.media, message.placeholder = "", [], None, WITHHELD
            elif (quote := message.reply_to) and not may_read(quote.drawn_from):
                quoted = await self.transcripts.get(quote.message) if quote.message else None
                if quoted is None or quoted.author is Author.BOT:
                    message.reply_to = quote.model_copy(update={"text": ""})
        return messages
