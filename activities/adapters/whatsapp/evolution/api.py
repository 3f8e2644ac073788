"""Evolution API. Its buttons and lists do not show on most phones, so choices reach it as numbered text."""

import base64
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from activities.adapters.whatsapp.evolution import webhook
from activities.adapters.whatsapp.http import (
    TOO_LARGE,
    UNREADABLE,
    Http,
    HttpReply,
    ProviderFailed,
    multipart,
)
from activities.adapters.whatsapp.provider import is_same, require_settings, required
from activities.config import Config
from domain.errors import Invalid, Unauthenticated
from domain.files import name_of
from domain.messages import Sender
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.outgoing import Reference
from domain.whatsapp.parts import Capabilities, Part

_TYPING_MILLISECONDS = 8000
# What a download that no retry would mend says. Any other comes as HTTP 400 too.
_NO_FILE = (b"not of the media type", b"not contain a supported media type", b"empty media key")


@dataclass(frozen=True, slots=True, repr=False)
class Evolution:
    http: Http
    config: Config
    capabilities = Capabilities()
    parse = staticmethod(webhook.parse)

    def verify(self, headers: Mapping[str, str], body: bytes) -> None:
        secret = required(self.config.evolution_webhook_secret, "PROSA_EVOLUTION_WEBHOOK_SECRET")
        if not is_same(headers.get("Authorization", ""), f"Bearer {secret}"):
            raise Unauthenticated(
                "bad_secret", "Send PROSA_EVOLUTION_WEBHOOK_SECRET as `Authorization: Bearer`."
            )

    async def send(self, to: Sender, part: Part, reference: Reference, file: bytes) -> str:
        if media := part.media:
            fields = {
                "number": to.address or "",
                "mediatype": media.kind,
                "mimetype": media.mime_type,
                "fileName": name_of(media),
                "caption": part.text,
            }
            # Versions 2.3.1 to 2.3.6 fail on over 3 MB of base64, so the file goes as multipart.
            form = multipart(fields, name_of(media), media.mime_type, file)
            # With base64 webhooks on, the answer holds the file again.
            reply = await self._call("message/sendMedia", to.account, data=form, limit=_encoded(len(file)))
        else:
            body = {"number": to.address, "text": part.text}
            reply = await self._call("message/sendText", to.account, json=body)
        match reply.status, reply.json:
            case 200 | 201, {"key": {"id": str(message_id)}}:
                return message_id
            case 200 | 201, _:
                raise ProviderFailed(UNREADABLE)
        raise ProviderFailed(_failure(reply))

    async def show_typing(self, to: Sender, message_id: str) -> None:
        body = {"number": to.address, "presence": "composing", "delay": _TYPING_MILLISECONDS}
        await self._call("chat/sendPresence", to.account, json=body)

    async def fetch(self, sender: Sender, source: str, limit: int) -> bytes:
        route, body = "chat/getBase64FromMediaMessage", {"message": json.loads(source)}
        reply = await self._call(route, sender.account, json=body, limit=_encoded(limit))
        match reply.status, reply.json:
            case 200 | 201, {"base64": str(encoded)}:
                if len(file := base64.b64decode(encoded)) > limit:
                    raise ProviderFailed(TOO_LARGE)
                return file
        if reply.status < 300 or any(sign in reply.body for sign in _NO_FILE):
            raise ProviderFailed(Failure(Remedy.GIVE_UP, "Evolution returned no file"))
        if reply.status == 400:
            raise ProviderFailed(Failure(Remedy.RETRY, "Evolution could not download the file"))
        raise ProviderFailed(reply.failure)

    async def check(self, accounts: Sequence[str]) -> str:
        require_settings(self.config, "evolution_base_url", "evolution_api_key", "evolution_webhook_secret")
        for instance in accounts:
            try:
                reply = await self._call("instance/connectionState", instance, method="GET")
            except ProviderFailed as error:
                raise Invalid("evolution_refused", f"{error}. Check PROSA_EVOLUTION_BASE_URL.") from None
            match reply.status, reply.json:
                case 200, {"instance": {"state": "open"}}:
                    continue
                case 200, _:
                    fault = (
                        f"{instance} is not connected to WhatsApp. Scan its QR code in Evolution's manager."
                    )
                case 401 | 403, _:
                    fault = "Evolution refused PROSA_EVOLUTION_API_KEY."
                case status, _:
                    fault = f"Evolution answered HTTP {status} for {instance}. Check its name and licence."
            raise Invalid("evolution_refused", fault)
        return f"Connected to WhatsApp: {', '.join(accounts)}."

    async def _call(
        self, route: str, instance: str | None, method: str = "POST", **request: Any
    ) -> HttpReply:
        base_url, api_key = self.config.evolution_base_url, self.config.evolution_api_key
        if not (base_url and api_key):
            reason = "PROSA_EVOLUTION_BASE_URL or PROSA_EVOLUTION_API_KEY is not set"
            raise ProviderFailed(Failure(Remedy.HOLD, reason))
        url = f"{base_url.rstrip('/')}/{route}/{quote(instance or '', safe='')}"
        return await self.http.exchange(method, url, headers={"apikey": api_key}, **request)


def _encoded(size: int) -> int:
    """Room for a file in base64, and the JSON around it."""
    return size * 4 // 3 + 256 * 1024


def _failure(reply: HttpReply) -> Failure:
    """Evolution has no error codes, and reports most of what its WhatsApp socket throws as HTTP 400."""
    match reply.json:
        case {"response": {"message": [{"exists": False}, *_]}}:
            return Failure(Remedy.GIVE_UP, "This number is not on WhatsApp")
    if b"Connection Closed" in reply.body or b"Cannot read properties of undefined" in reply.body:
        return Failure(Remedy.HOLD, "The Evolution instance is not connected to WhatsApp")
    if b"rate-overlimit" in reply.body:
        return Failure(Remedy.RETRY, "WhatsApp is throttling this number", backoff=4)
    if b"Timed Out" in reply.body:
        return Failure(Remedy.SETTLE, "WhatsApp did not answer Evolution")
    return reply.failure
