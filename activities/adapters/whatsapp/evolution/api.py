"""Evolution API. Its buttons and lists do not show on most phones, so choices reach it as numbered text."""

import base64
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx

from activities.adapters.whatsapp.evolution import webhook
from activities.adapters.whatsapp.http import TOO_LARGE, UNREADABLE, HttpReply, ProviderFailed, exchange
from activities.adapters.whatsapp.provider import is_same, required
from activities.config import Config
from domain.errors import Unauthenticated
from domain.messages import Sender
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.parts import Capabilities, Part

_TYPING_MILLISECONDS = 8000


@dataclass(frozen=True, slots=True, repr=False)
class Evolution:
    http: httpx.AsyncClient
    config: Config
    capabilities = Capabilities()
    parse = staticmethod(webhook.parse)

    def verify(self, headers: Mapping[str, str], body: bytes) -> None:
        secret = required(self.config.evolution_webhook_secret, "PROSA_EVOLUTION_WEBHOOK_SECRET")
        if not is_same(headers.get("Authorization", ""), f"Bearer {secret}"):
            raise Unauthenticated(
                "bad_secret", "Send PROSA_EVOLUTION_WEBHOOK_SECRET as `Authorization: Bearer`."
            )

    async def send(self, to: Sender, part: Part, reference: str, file: bytes) -> str:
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
        base_url, api_key = self.config.evolution_base_url, self.config.evolution_api_key
        if not (base_url and api_key):
            reason = "PROSA_EVOLUTION_BASE_URL or PROSA_EVOLUTION_API_KEY is not set"
            raise ProviderFailed(Failure(Remedy.ALERT, reason))
        url = f"{base_url.rstrip('/')}/{route}/{quote(to.account or '', safe='')}"
        reply = await exchange(self.http, "POST", url, json=body, headers={"apikey": api_key}, **options)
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
