"""The talking routes: one message in, one turn out."""

import uuid
from base64 import b64decode
from functools import cached_property
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, BeforeValidator, Field, model_validator

from activities.config import Config
from activities.services.conversation.talking import Talking
from activities.services.conversation.uploads import Uploads
from domain.addresses import canonical_email, canonical_phone
from domain.errors import Forbidden, Invalid
from domain.files import Upload
from domain.messages import Answer, Media, Sender
from starters.http.auth import talk_token_contexts, talker
from starters.http.downloads import file_response
from starters.http.injection import Uses, services_of
from starters.wiring import Services

router = APIRouter(tags=["Talking"])

MAX_MESSAGE = 16_384
# Gateways send "" for what they lack, and numbers for what looks like one.
Optional = Annotated[
    Annotated[str, Field(max_length=256)] | None,
    BeforeValidator(lambda value: str(value).strip() or None if type(value) in (str, int) else value),
]


class TalkFile(BaseModel):
    name: str = Field(min_length=1, max_length=256, examples=["carteirinha.jpg"])
    base64: str = Field(repr=False, description="Its bytes, or a `data:` URL of them")

    def upload(self) -> Upload:
        try:
            return Upload(
                self.name, b64decode("".join(self.base64.rpartition(",")[2].split()), validate=True)
            )
        except ValueError:
            raise Invalid("invalid_file", "file.base64 is not base64.") from None


class Talk(BaseModel):
    id_context: str = Field(min_length=1, max_length=128, examples=["vendas"])
    message: str = Field(default="", max_length=MAX_MESSAGE, examples=["Oi"])
    file: Annotated[TalkFile | None, BeforeValidator(lambda value: value or None)] = Field(
        default=None, description="A photo or a document", examples=[None]
    )
    message_id: Optional = Field(default=None, description="A repeat returns the first answer again")
    wpp_lid: Optional = Field(default=None, description="WhatsApp's LID, or any opaque id of the sender")
    phone: Optional = Field(default=None, examples=["+5511955550101"])
    email: Optional = Field(default=None, description="Alone, it vouches for a signed-in web user")
    name: Optional = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not (self.wpp_lid or self.phone or self.email):
            raise ValueError("give one of wpp_lid, phone and email")
        if not (self.message.strip() or self.file):
            raise ValueError("the message is empty")
        return self

    @cached_property
    def id(self) -> str:
        return self.message_id or uuid.uuid4().hex

    def sender(self, region: str) -> Sender:
        phone = self.phone and canonical_phone(self.phone, region)
        if self.phone and not phone:
            raise Invalid("invalid_phone", f"phone: {self.phone!r} is not a phone number")
        if self.wpp_lid or phone:
            return Sender(channel_id=self.wpp_lid, phone=phone, name=self.name)
        if not (email := canonical_email(self.email or "")):
            raise Invalid("invalid_email", f"email: {self.email!r} is not an e-mail address")
        return Sender(email=email, name=self.name)


async def received(services: Services, talk: Talk) -> tuple[Sender, Media | None]:
    """Who is talking, and their file once it is stored."""
    sender = talk.sender(services[Config].default_region)
    if not talk.file:
        return sender, None
    return sender, await services[Uploads].store(talk.id_context, sender, talk.id, talk.file.upload())


@router.post("/block_streaming", dependencies=[Depends(talker)])
async def block_streaming(talk: Talk, request: Request) -> Answer:
    """Answer with the finished turn. After 30 seconds it is a 504, and the turn still completes."""
    sender, media = await received(services := services_of(request), talk)
    return await services[Talking].answer(talk.id_context, sender, talk.message, talk.id, media)


@router.get("/talk_files/{id_context}/{message_id}")
async def open_bots_file(
    id_context: str,
    message_id: str,
    contexts: Annotated[list[str] | None, Depends(talk_token_contexts)],
    uploads: Uses[Uploads],
) -> Response:
    """A file that an answer lists in its `files`."""
    if contexts is not None and id_context not in contexts:
        raise Forbidden("wrong_context", f"This token talks only in: {', '.join(contexts)}.")
    return file_response(*await uploads.open_bots_file(id_context, message_id))
