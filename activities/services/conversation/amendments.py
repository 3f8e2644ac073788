"""Edits and deletions: how they amend the transcript."""

from dataclasses import dataclass

from activities.adapters.media import MediaStore
from activities.adapters.redis.live import Live
from activities.adapters.store.conversation.seen import SeenStore, seen_name
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.temporal.conversations import Conversations
from domain.conversation.jobs import Amend
from domain.messages import Message
from domain.session import ConversationId

# With doubling waits, about as long as Evolution keeps retrying the original.
MOST_ATTEMPTS = 11


@dataclass
class Amendments:
    conversations: Conversations
    live: Live
    media: MediaStore
    seen: SeenStore
    transcripts: Transcripts

    async def amend(self, conversation: ConversationId, job: Amend) -> float | None:
        """Seconds until the next attempt, since an amendment may overtake its original."""
        if not (seen := await self.seen.of_provider(job.original)):
            return 0.5 * 2.0**job.attempts if job.attempts < MOST_ATTEMPTS else None
        if not seen.message:
            return None

        def apply(message: Message) -> None:
            if job.text is None:
                message.text, message.placeholder, message.deleted = "", None, True
                message.edited_from = None
            elif job.is_unreadable:
                message.placeholder, message.edited_at = "edit", job.at
            elif not message.deleted and job.at >= (message.edited_at or job.at):
                message.edited_from = message.edited_from if message.edited_at else message.text
                message.text, message.edited_at = job.text, job.at

        message = await self.transcripts.revise(seen.message, apply)
        if message and message.deleted and message.media and message.media.path:
            # The path is forgotten last, so that a retry still finds the file.
            await self.media.erase(message.media.path)
            await self.transcripts.revise(seen.message, lambda message: setattr(message, "media", None))
        if job.attempts and job.inbound:
            # Its turn came before the original's, so it has corrected nothing yet.
            again = job.inbound.model_copy(update={"key": seen_name(job.inbound.key, "again")})
            await self.conversations.deliver(conversation, again)
        self.live.announce(conversation, seen.message.thread)
        return None
