"""A scheduled message that was committed, and then never reached its person."""

from dataclasses import dataclass

from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.outreach.messages import OutreachStore
from activities.adapters.temporal.conversations import Conversations
from domain.conversation.commands import SYSTEM, Command
from domain.messages import MessageId
from domain.outreach.reference import OutreachReference
from domain.states import CloseReason


@dataclass
class Undelivered:
    conversations: Conversations
    sessions: Sessions
    store: OutreachStore

    async def take(self, outreach: OutreachReference, message: MessageId, error: str | None = None) -> None:
        """It has failed with this error, or with none has expired. This may be repeated."""
        await self.store.undelivered(outreach, error)
        session = await self.sessions.get(message.thread)
        # Left open, it would take their next message for the answer to a question that they never saw.
        if session and session.is_with_bot and session.unprompted:
            close = Command(
                kind="force_close", operator=SYSTEM, session_id=session.id, reason=CloseReason.FAILED
            )
            await self.conversations.tell(session.conversation, close)
