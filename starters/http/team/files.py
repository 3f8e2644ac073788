"""Opening the file of a message, and sending one."""

import mimetypes
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Form, Response, UploadFile

from activities.services.conversation.attachments import Attachments
from domain.messages import Media
from starters.http.auth import Person
from starters.http.conversation.talking import MAX_MESSAGE
from starters.http.conversation.views import MessageView
from starters.http.injection import Uses
from starters.http.team.sessions import Visible

router = APIRouter(prefix="/api/sessions/{id}", tags=["Operating"])

# A customer chooses the type, so a browser is let show only these, which run no script.
SHOWN_TYPES = (
    "image/jpeg",
    "image/png",
    "image/webp",
    "image/gif",
    "video/mp4",
    "audio/ogg",
    "audio/mpeg",
    "audio/mp4",
    "audio/aac",
)
_BYTES = "application/octet-stream"


def file_response(media: Media, file: bytes) -> Response:
    shown = media.mime_type in SHOWN_TYPES
    name = _plain(media.filename or media.kind + (mimetypes.guess_extension(media.mime_type) or ""))
    headers = {
        "Content-Disposition": f"{'inline' if shown else 'attachment'}; filename*=UTF-8''{quote(name)}",
        "Content-Security-Policy": "default-src 'none'; media-src 'self'; sandbox",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "private, no-store",
    }
    return Response(file, headers=headers, media_type=media.mime_type if shown else _BYTES)


def _plain(filename: str) -> str:
    """Without folders, or the control characters that can disguise an extension."""
    return "".join(filter(str.isprintable, filename.replace("\\", "/").rpartition("/")[2]))[-200:] or "file"


@router.get("/messages/{message_id}/file")
async def open_file(message_id: str, session: Visible, attachments: Uses[Attachments]) -> Response:
    """Photos, audio and video are shown. Anything else is a download."""
    return file_response(*await attachments.open_file(session, message_id))


@router.post("/files", status_code=201)
async def send_file(
    file: UploadFile,
    operator: Person,
    session: Visible,
    attachments: Uses[Attachments],
    text: Annotated[str, Form(max_length=MAX_MESSAGE)] = "",
    message_id: Annotated[
        str | None, Form(max_length=256, description="A repeat returns the first message")
    ] = None,
) -> MessageView:
    """Only the owner may. `text` is the caption."""
    filename = _plain(file.filename or "")
    mime_type = mimetypes.guess_type(filename)[0] or _BYTES
    details = {"filename": filename, "mime_type": mime_type, "text": text}
    return MessageView.of(
        await attachments.send_file(operator, session, await file.read(), message_id=message_id, **details)
    )
