"""Evolution API. Its buttons and lists do not show on most phones, so choices reach it as numbered text."""

import base64
import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx

from activities.adapters.whatsapp.http import TOO_LARGE, UNREADABLE, HttpReply, ProviderFailed, exchange
from domain.messages import Sender
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.parts import Part

_TYPING_MILLISECONDS = 8000


@dataclass(frozen=True, slots=True, repr=False)
class Evolution:
    http: httpx.AsyncClient
    base_url: str
    api_key: str

    async def send(self, to: Sender, part: Part, file: bytes) -> str:
        if media := part.media:
            body = {
                "number": to.address,
                "mediatype": media.kind,
                "mimetype": media.mime_type,
                "fileName": media.filename or media.kind,
                "caption": part.text,
                "media": base64.b64encode(file).decode(),
            }
            # With base64 webhooks on, the answer holds the file again.
            reply = await self._post("message/sendMedia", to, body, limit=_encoded(len(file)))
        else:
            reply = await self._post("message/sendText", to, {"number": to.address, "text": part.text})
        match reply.json:
            case {"key": {"id": str(message_id)}}:
                return message_id
        raise ProviderFailed(UNREADABLE)

    async def show_typing(self, to: Sender, message_id: str) -> None:
        body = {"number": to.address, "presence": "composing", "delay": _TYPING_MILLISECONDS}
        await self._post("chat/sendPresence", to, body)

    async def fetch(self, sender: Sender, source: str, limit: int) -> bytes:
        body = {"message": json.loads(source)}
        match (await self._post("chat/getBase64FromMediaMessage", sender, body, limit=_encoded(limit))).json:
            case {"base64": str(encoded)}:
                if len(file := base64.b64decode(encoded)) > limit:
                    raise ProviderFailed(TOO_LARGE)
                return file
        raise ProviderFailed(Failure(Remedy.GIVE_UP, "Evolution returned no file"))

    async def _post(self, route: str, to: Sender, body: dict[str, Any], **options: int) -> HttpReply:
        url = f"{self.base_url.rstrip('/')}/{route}/{quote(to.account or '', safe='')}"
        reply = await exchange(self.http, "POST", url, json=body, headers={"apikey": self.api_key}, **options)
        if reply.status in (200, 201):
            return reply
        raise ProviderFailed(_failure(reply))


def _encoded(size: int) -> int:
    """Room for a file in base64, and the JSON around it."""
    return size * 4 // 3 + 256 * 1024


def _failure(reply: HttpReply) -> Failure:
    """Evolution has no error codes, and reports most of what its WhatsApp socket throws as HTTP 400."""
    match reply.json:
        case {"response": {"message": [{"exists": False}, *_]}}:
            return Failure(Remedy.GIVE_UP, "This number is not on WhatsApp")
    if b"Connection Closed" in reply.body or b"Cannot read properties of undefined" in reply.body:
        return Failure(Remedy.RETRY, "The Evolution instance is not connected to WhatsApp")
    if b"rate-overlimit" in reply.body:
        return Failure(Remedy.RETRY, "WhatsApp is throttling this number", backoff=4)
    if b"Timed Out" in reply.body:
        return Failure(Remedy.SETTLE, "WhatsApp did not answer Evolution")
    return reply.failure
