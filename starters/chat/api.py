"""What the chat page calls. A bearer token names the visitor, so no other site can call as them."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from sse_starlette import EventSourceResponse

from activities.services.chat.visitors import Visitor, Visitors
from activities.services.playbook.contexts import Contexts
from domain.errors import NotFound, Unavailable
from domain.files import Upload
from domain.playbook.model import Playbook
from starters.http.auth import Credentials
from starters.http.conversation import streaming
from starters.http.downloads import file_response
from starters.http.injection import Uses

router = APIRouter(prefix="/chat/{id_context}", tags=["Web chat"])

MAX_MESSAGE = 4096
# The page takes a feed that has been silent for three of these for dead.
PING_SECONDS = 10


async def _playbook(id_context: str, contexts: Uses[Contexts]) -> Playbook:
    if playbook := await contexts.playbook_for(id_context):
        return playbook
    raise NotFound("unknown_context", "There is no chat at this address.")


async def _address(request: Request) -> str:
    """Behind a trusted proxy, the server has already put the client's address here."""
    return request.client.host if request.client else ""


Context = Annotated[Playbook, Depends(_playbook)]
Address = Annotated[str, Depends(_address)]


async def _visitor(visitors: Uses[Visitors], credentials: Credentials, address: Address) -> Visitor:
    return visitors.visitor_of(credentials.credentials if credentials else "", address)


Caller = Annotated[Visitor, Depends(_visitor)]


class Issued(BaseModel):
    token: str


class Said(BaseModel, extra="forbid", str_strip_whitespace=True):
    text: str = Field(min_length=1, max_length=MAX_MESSAGE)
    message_id: str = Field(min_length=1, max_length=256, description="A repeat returns the first answer")


class Attached(BaseModel, extra="forbid", str_strip_whitespace=True):
    file: UploadFile
    text: str = Field(default="", max_length=MAX_MESSAGE)
    message_id: str = Field(min_length=1, max_length=256, description="A repeat returns the first answer")


_FILE_FORM = {"requestBody": {"content": {"multipart/form-data": {"schema": Attached.model_json_schema()}}}}


@router.post("/visitors", status_code=201)
async def new_visitor(_: Context, visitors: Uses[Visitors], address: Address) -> Issued:
    """The bearer token of a new, anonymous visitor."""
    return Issued(token=await visitors.issue(address))


@router.post("/messages", response_class=EventSourceResponse, status_code=200)
async def say(said: Said, playbook: Context, visitor: Caller, visitors: Uses[Visitors]) -> Response:
    """One turn, streamed as by `/sentence_streaming`."""
    return streaming.respond(await visitors.say(playbook, visitor, said.text, said.message_id))


@router.post("/files", response_class=EventSourceResponse, status_code=200, openapi_extra=_FILE_FORM)
async def attach(request: Request, playbook: Context, visitor: Caller, visitors: Uses[Visitors]) -> Response:
    """A photo or a document as one turn, streamed like a message."""
    # Read here, and not by FastAPI, so that only a visitor within their limit gets to upload.
    await visitors.admit_file(visitor)
    async with request.form(max_files=1, max_fields=2) as form:
        try:
            attached = Attached.model_validate(dict(form))
        except ValidationError as error:
            raise RequestValidationError(error.errors(include_input=False)) from None
        upload = Upload(attached.file.filename or "", await attached.file.read())
    return streaming.respond(
        await visitors.say(playbook, visitor, attached.text, attached.message_id, upload)
    )


@router.get("/feed", response_class=EventSourceResponse, status_code=200)
async def feed(playbook: Context, visitor: Caller, visitors: Uses[Visitors]) -> Response:
    """A `view` of the conversation now, and another whenever it changes."""
    views = await visitors.feed(playbook, visitor)

    async def frames() -> AsyncGenerator[dict[str, str]]:
        with suppress(Unavailable):
            async with aclosing(views):
                async for view in views:
                    yield {"event": "view", "data": view.model_dump_json()}

    return EventSourceResponse(frames(), sep="\n", ping=PING_SECONDS)


@router.get("/messages/{message_id}/file")
async def open_file(
    message_id: Annotated[str, Path(max_length=80)],
    playbook: Context,
    visitor: Caller,
    visitors: Uses[Visitors],
) -> Response:
    """The file of a line in the feed."""
    return file_response(*await visitors.open_file(playbook, visitor, message_id))
