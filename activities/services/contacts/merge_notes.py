"""Showing the session that goes on after a merge what the one that closed had held."""

from dataclasses import dataclass

from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.temporal.conversations import Conversations
from activities.config import Config
from activities.services.playbook.contexts import Contexts
from domain.conversation.commands import SYSTEM, Command
from domain.messages import MAX_TEXT, Author
from domain.session import Session
from domain.team.customer import labelled_fields

LATEST_MESSAGES = 10


@dataclass
class MergeNotes:
    config: Config
    contexts: Contexts
    conversations: Conversations
    transcripts: Transcripts

    async def leave(self, survivor: Session, merged: Session) -> None:
        """A note with the other's answers and the customer's last words there. A repeat adds nothing."""
        playbook = await self.contexts.playbook_of(merged.conversation)
        latest, _ = await self.transcripts.of(merged.id, descending=True, limit=LATEST_MESSAGES)
        link = f"{self.config.public_url.rstrip('/')}/console/sessions/{merged.id}"
        lines = [
            playbook.say("note_merged", link=link),
            *(f"{label}: {shown}" for label, shown in labelled_fields(playbook, merged)),
            *(f"“{each.text}”" for each in reversed(latest) if each.author is Author.CUSTOMER and each.text),
        ]
        note = Command(
            kind="note",
            operator=SYSTEM,
            id=f"merged/{merged.id}",
            session_id=survivor.id,
            text="\n".join(lines)[:MAX_TEXT],
        )
        await self.conversations.tell(survivor.conversation, note)
