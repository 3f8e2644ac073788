"""Files that come with a message from the web chat or the talking API, and the bot's that go back."""

import hashlib
from dataclasses import dataclass

from activities.adapters.media import MediaStore
from activities.adapters.store.conversation.sessions import Sessions
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.config import Config
from activities.services.conversation.attachments import Attachments
from activities.services.conversation.intake import Intake
from activities.services.playbook.contexts import Contexts
from domain.errors import Forbidden, NotFound
from domain.files import ATTACHABLE, MAX_ATTACHMENT_BYTES, Upload, media_for
from domain.messages import Author, Channel, Media, MessageId, Sender


@dataclass
class Uploads:
    attachments: Attachments
    config: Config
    contexts: Contexts
    conversation_store: ConversationStore
    intake: Intake
    media: MediaStore
    sessions: Sessions
    transcripts: Transcripts

    @property
    def max_bytes(self) -> int:
        return min(MAX_ATTACHMENT_BYTES, self.config.max_media_bytes)

    async def store(self, context: str, sender: Sender, message_id: str, upload: Upload) -> Media:
        """Before its message is signalled, since no file goes through Temporal."""
        upload.check_size(self.max_bytes)
        upload.check_type(ATTACHABLE, "This chat")
        if not (playbook := await self.contexts.playbook_for(context)):
            raise NotFound("unknown_context", f"There is no context {context!r}.")
        identity = await self.intake.identify(playbook, sender)
        if playbook.is_private and not (identity.paired or sender.email):
            raise Forbidden("not_paired", "This context takes files only from someone who has paired.")
        # A repeat of the request makes no second copy, and another file under its id replaces nothing.
        name = hashlib.sha256(f"{context} {message_id} ".encode() + upload.content).hexdigest()[:32]
        contact = identity.conversation.contact
        await self.media.put(path := f"{contact}/{name}", upload.content)
        if await self.conversation_store.is_erased(contact):
            await self.media.erase(path)
        return media_for(upload.filename, len(upload.content), path)

    async def open_bots_file(self, context: str, message_id: str) -> tuple[Media, bytes]:
        """One that an answer of the talking API named."""
        id = MessageId.parse(message_id[:80])
        session = await self.sessions.get(id.thread) if id else None
        if (
            id
            and session
            and (session.conversation.context, session.sender.channel) == (context, Channel.API)
        ):
            message = await self.transcripts.get(id)
            if message and message.author is Author.BOT:
                return await self.attachments.open_file(session, message_id)
        raise NotFound("no_media", "No answer in this context names such a file.")
