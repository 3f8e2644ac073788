"""Opening the file of a message, and sending one."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from activities.services.conversation.attachments import Attachments
from activities.services.team.sessions import SessionReader
from domain.errors import Conflict, NotFound
from domain.files import Upload
from starters.http.auth import Person, Reader
from starters.http.conversation.talking import MAX_MESSAGE
from starters.http.conversation.views import MessageView
from starters.http.downloads import file_response
from starters.http.injection import Uses
from starters.http.team.sessions import Visible

router = APIRouter(prefix="/api/sessions/{id}", tags=["Team"])


@router.get("/messages/{message_id}/file")
async def open_file(
    message_id: str,
    caller: Reader,
    session: Visible,
    reader: Uses[SessionReader],
    attachments: Uses[Attachments],
) -> Response:
    """Photos, audio and video are shown. Anything else is a download."""
    # It refuses a message that was drawn from a context which the caller may not see.
    try:
        await reader.message(caller, session, message_id[:80])
    except NotFound:
        raise NotFound("no_media", "This session has no such message with a file.") from None
    return file_response(*await attachments.open_file(session, message_id))


@router.post("/files", status_code=201)
async def send_file(
    request: Request,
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
    upload = Upload(file.filename or "", await file.read())
    # Cancel aborts the request, and a proxy that buffers may still hand all of it over.
    if await request.is_disconnected():
        raise Conflict("cancelled", "The upload was cancelled.")
    return MessageView.of(await attachments.send_file(operator, session, upload, text, message_id))
