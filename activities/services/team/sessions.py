"""What an operator may read. Every route and page gets its sessions and contexts through here."""

from dataclasses import dataclass
from typing import Any

from activities.adapters.store.conversation.sessions import Listing, Sessions
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.services.playbook.contexts import Contexts
from domain.conversation.commands import AuditEntry
from domain.errors import NotFound
from domain.messages import Message
from domain.playbook.model import Playbook
from domain.session import Session, Transition
from domain.states import SessionState
from domain.team.operators import Operator


@dataclass
class SessionReader:
    contexts: Contexts
    sessions: Sessions
    transcripts: Transcripts

    async def playbooks(self, reader: Operator) -> dict[str, Playbook]:
        return {each.id: each for each in await self.contexts.all_playbooks() if reader.sees(each.id)}

    async def get(self, reader: Operator, id: str) -> Session:
        session = await self.sessions.get(id) if len(id) == 36 else None
        if session is None or not reader.sees(session.conversation.context):
            raise NotFound("unknown_session", "There is no such session in the contexts that you may see.")
        return session

    async def page(self, reader: Operator, state: SessionState | None, **paging: Any) -> Listing:
        sessions, cursor = await self.sessions.in_state(state, **paging)
        return [each for each in sessions if reader.sees(each.conversation.context)], cursor

    async def messages(self, session: Session, **paging: Any) -> tuple[list[Message], str | None]:
        return await self.transcripts.of(session.id, **paging)

    async def audit_trail(self, session: Session) -> list[AuditEntry]:
        return await self.sessions.audit_trail(session.id)

    async def transitions(self, session: Session) -> list[Transition]:
        return await self.sessions.transitions(session)
