"""What an operator may read. Every route and page gets its sessions and contexts through here."""

import asyncio
from dataclasses import dataclass
from typing import Any

from activities.adapters.store.access.users import Users
from activities.adapters.store.contacts import Contacts
from activities.adapters.store.conversation.sessions import Listing, Sessions, Stage, stage_of
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.services.access.directory import Directory
from activities.services.playbook.contexts import Contexts
from domain.conversation.commands import AuditEntry
from domain.errors import NotFound
from domain.messages import Message
from domain.playbook.model import Playbook
from domain.session import ConversationId, Session, Transition
from domain.states import SessionState
from domain.team.operators import Operator
from domain.team.search import term_for

MOST_OWNED = 500
MOST_MATCHES = 200
EARLIER_SESSIONS = 10


@dataclass
class SessionReader:
    contacts: Contacts
    contexts: Contexts
    directory: Directory
    sessions: Sessions
    transcripts: Transcripts
    users: Users

    async def playbooks(self, reader: Operator) -> dict[str, Playbook]:
        return {each.id: each for each in await self.contexts.all_playbooks() if reader.sees(each.id)}

    async def get(self, reader: Operator, id: str) -> Session:
        session = await self.sessions.get(id) if len(id) == 36 else None
        if session is None or not _visible(reader, [session]):
            raise NotFound("unknown_session", "There is no such session in the contexts that you may see.")
        return session

    async def page(self, reader: Operator, state: SessionState | None, **paging: Any) -> Listing:
        sessions, cursor = await self.sessions.in_state(state, **paging)
        return _visible(reader, sessions), cursor

    async def owned(self, reader: Operator) -> list[Session]:
        sessions, _ = await self.sessions.owned_by(reader.name, limit=MOST_OWNED)
        return await self.identified(_visible(reader, sessions))

    async def at_stage(
        self, reader: Operator, contexts: list[str], stage: Stage, limit: int, descending: bool
    ) -> list[Session]:
        paging = {"limit": min(limit, 1000), "descending": descending}
        listings = await asyncio.gather(*(self.sessions.at_stage(id, stage, **paging) for id in contexts))
        sessions = _visible(reader, [session for listing, _ in listings for session in listing])
        sessions.sort(key=lambda session: stage_of(session)[1], reverse=descending)
        return await self.identified(sessions[:limit])

    async def search(self, reader: Operator, query: str, contexts: list[str]) -> list[Session]:
        """By the start of a name, surname or address, or by a phone. Open sessions come first."""
        term = term_for(query.strip())
        sessions = (await self.sessions.matching(term, limit=MOST_MATCHES))[0] if term[1:] else []
        # A paired sender's messages need not carry the address that the directory knows them by.
        if user := await self.directory.find_user(query):
            for contact in await self.contacts.of_user(user.id):
                for context in contexts:
                    place = ConversationId(context=context, contact=contact)
                    theirs, _ = await self.sessions.of_conversation(
                        place, limit=EARLIER_SESSIONS, descending=True
                    )
                    sessions += [each for each in theirs if each.user == user.id]
        found = {
            each.id: each for each in _visible(reader, sessions) if each.conversation.context in contexts
        }
        return await self.identified(
            sorted(found.values(), key=lambda s: (s.is_open, s.updated_at), reverse=True)
        )

    async def identified(self, sessions: list[Session]) -> list[Session]:
        """Copies to show the team, in which a directory user goes by their name and address there."""
        users = await asyncio.gather(*map(self.users.get, {each.user for each in sessions if each.user}))
        profiles = {user.id: user.profile for user in users if user}

        def shown(session: Session) -> Session:
            if not (profile := profiles.get(session.user or "")):
                return session
            facts = {"name": profile.name or session.sender.name, "email": profile.email}
            return session.model_copy(update={"sender": session.sender.model_copy(update=facts)})

        return list(map(shown, sessions))

    async def messages(self, session: Session, **paging: Any) -> tuple[list[Message], str | None]:
        return await self.transcripts.of(session.id, **paging)

    async def audit_trail(self, session: Session) -> list[AuditEntry]:
        return await self.sessions.audit_trail(session.id)

    async def transitions(self, session: Session) -> list[Transition]:
        return await self.sessions.transitions(session)


def _visible(reader: Operator, sessions: list[Session]) -> list[Session]:
    return [session for session in sessions if reader.sees(session.conversation.context)]
