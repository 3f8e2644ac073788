"""Files in a conversation: copying a customer's, opening one, and sending an operator's."""

import asyncio
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

from activities.adapters.media import MediaStore
from activities.adapters.redis.live import Live
from activities.adapters.store.conversation.state import ConversationStore
from activities.adapters.store.conversation.transcripts import Transcripts
from activities.adapters.whatsapp.client import WhatsApp
from activities.adapters.whatsapp.http import ProviderFailed
from activities.config import Config
from activities.services.alerts import Alerts
from activities.services.team.actions import OperatorActions
from domain.conversation.jobs import CopyMedia
from domain.errors import Conflict, Forbidden, NotFound
from domain.files import MEGABYTE, Upload, media_for
from domain.messages import Channel, Media, Message, MessageId
from domain.session import ConversationId, Session
from domain.team.operators import Operator
from domain.whatsapp.failures import Remedy, may_copy_again, wait_after


@dataclass
class Attachments:
    actions: OperatorActions
    alerts: Alerts
    config: Config
    conversation_store: ConversationStore
    live: Live
    media: MediaStore
    transcripts: Transcripts
    whatsapp: WhatsApp

    async def copy(self, conversation: ConversationId, job: CopyMedia) -> float | None:
        """Seconds until the next attempt, or None once the file is ours or the message says why it is not."""
        try:
            file = await self.whatsapp.fetch(job.sender, job.media)
        except ProviderFailed as error:
            failure = error.failure
            if failure.remedy is Remedy.HOLD:
                await self.alerts.raise_alert(
                    job.sender.channel, f"Files cannot be copied. {failure.reason}."
                )
            if may_copy_again(failure, job.attempts + 1, datetime.now(UTC) - job.at):
                return wait_after(failure, job.attempts + 1)
            await self._conclude(conversation, job, failure.reason)
        else:
            # An erasure cancels this activity, which must still remove a file that it has just stored.
            await asyncio.shield(self._keep(conversation, job, file))
        return None

    async def _keep(self, conversation: ConversationId, job: CopyMedia, file: bytes) -> None:
        assert job.media.path
        await self.media.put(job.media.path, file)
        message = await self._conclude(conversation, job, None)
        if not message or message.deleted or await self.conversation_store.is_erased(conversation.contact):
            await self.media.erase(job.media.path)

    async def _conclude(
        self, conversation: ConversationId, job: CopyMedia, error: str | None
    ) -> Message | None:
        def conclude(message: Message) -> None:
            if message.media and message.media.source:
                message.media, message.error = message.media.model_copy(update={"source": None}), error

        message = await self.transcripts.revise(job.message, conclude)
        self.live.announce(conversation, job.message.thread)
        return message

    async def open_file(self, session: Session, message_id: str) -> tuple[Media, bytes]:
        id = MessageId.parse(message_id[:80])
        message = await self.transcripts.get(id) if id and id.thread == session.id else None
        if not (message and message.media and message.media.path) or message.deleted:
            raise NotFound("no_media", "This session has no such message with a file.")
        if message.media.source:
            raise NotFound("media_pending", "The file is still being copied from WhatsApp.")
        try:
            return message.media, await self.media.get(message.media.path)
        except NotFound as missing:
            raise NotFound(missing.code, message.error or missing.detail) from None

    async def send_file(
        self, operator: Operator, session: Session, upload: Upload, text: str, message_id: str | None
    ) -> Message:
        self._check(session.sender.channel, upload)
        path = f"{session.conversation.contact}/{uuid.uuid4().hex}"
        media = media_for(upload.filename, len(upload.content), path)
        await self.media.put(path, upload.content)
        try:
            message = await self.actions.reply(
                operator, session, message_id=message_id, text=text, media=media
            )
        except (Conflict, Forbidden, NotFound):
            # Only after a refusal: a command that timed out may yet commit.
            await self.media.erase(path)
            raise
        if message.media != media:  # A repeat, whose first upload stands.
            await self.media.erase(path)
        return message

    def _check(self, channel: Channel, upload: Upload) -> None:
        """Now, while the operator can still choose another file."""
        if channel is Channel.API:
            raise Conflict("text_only", "Files can be sent only in a WhatsApp or web chat session.")
        upload.check_size(self.config.max_media_bytes)
        if channel.is_provider and (taken := self.whatsapp.providers[channel].capabilities.files):
            upload.check_type(tuple(taken), "WhatsApp")
            upload.check_size(taken[upload.extension] * MEGABYTE)
