"""Meta's Cloud API."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote, urlsplit

import httpx

from activities.adapters.whatsapp.http import TOO_LARGE, UNREADABLE, HttpReply, ProviderFailed, exchange
from activities.adapters.whatsapp.meta import webhook
from activities.adapters.whatsapp.meta.errors import failure_of
from activities.adapters.whatsapp.provider import is_same, required
from activities.config import Config
from domain.errors import Forbidden, Unauthenticated
from domain.messages import Media, Sender, Template
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.parts import (
    BUTTON_TITLE_LIMIT,
    CHOICE_ID,
    ROW_TITLE_LIMIT,
    Capabilities,
    Part,
    clip,
    width,
)

_MEDIA_HOSTS = (".fbsbx.com", ".facebook.com", ".fbcdn.net", ".whatsapp.net")


@dataclass(frozen=True, slots=True, repr=False)
class Meta:
    http: httpx.AsyncClient
    config: Config
    capabilities = Capabilities(choices=True, templates=True, references=True)
    parse = staticmethod(webhook.parse)

    def verify(self, headers: Mapping[str, str], body: bytes) -> None:
        secret = required(self.config.meta_app_secret, "PROSA_META_APP_SECRET")
        signature = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
        if not is_same(headers.get("X-Hub-Signature-256", ""), signature):
            raise Unauthenticated(
                "bad_signature", "X-Hub-Signature-256 does not match PROSA_META_APP_SECRET."
            )

    async def send(self, to: Sender, part: Part, reference: str, file: bytes) -> str:
        if part.media:
            kind, content = part.media.kind, await self._upload(to, part.media, part.text, file)
            body: dict[str, Any] = {"type": kind, kind: content}
        else:
            body = _body(part)
        # A BSUID in `to` is accepted and never delivered.
        digits = (to.address or "").removeprefix("+")
        recipient = {"to": f"+{digits}"} if digits.isdecimal() else {"recipient": to.address}
        match (await self._post(to, recipient | body | {"biz_opaque_callback_data": reference})).json:
            case {"messages": [{"id": str(message_id)}, *_]}:
                return message_id
        raise ProviderFailed(UNREADABLE)

    async def show_typing(self, to: Sender, message_id: str) -> None:
        await self._post(
            to, {"status": "read", "message_id": message_id, "typing_indicator": {"type": "text"}}
        )

    async def fetch(self, sender: Sender, media_id: str, limit: int) -> bytes:
        match (await self._call("GET", self._url(media_id))).json:
            case {"file_size": int() | str() as size} if str(size).isdecimal() and int(size) > limit:
                raise ProviderFailed(TOO_LARGE)
            case {"url": str(url)} if self._is_metas(url):
                return (await self._call("GET", url, limit=limit)).body
        raise ProviderFailed(Failure(Remedy.GIVE_UP, "Meta named no address of its own for the file"))

    def _is_metas(self, url: str) -> bool:
        """The download needs our token, so it may go nowhere else."""
        target = urlsplit(url)
        if target[:2] == urlsplit(self.config.meta_base_url)[:2]:
            return True
        return target.scheme == "https" and httpx.URL(url).host.endswith(_MEDIA_HOSTS)

    async def _upload(self, to: Sender, media: Media, caption: str, file: bytes) -> dict[str, str]:
        name = media.filename or media.kind
        try:
            reply = await self._call(
                "POST",
                self._url(to.account, "media"),
                data={"messaging_product": "whatsapp", "type": media.mime_type},
                files={"file": (name, file, media.mime_type)},
            )
            match reply.json:
                case {"id": str(media_id)}:
                    content = {
                        "id": media_id,
                        "caption": caption,
                        "filename": name * (media.kind == "document"),
                    }
                    return {field: value for field, value in content.items() if value}
            raise ProviderFailed(UNREADABLE)
        except ProviderFailed as error:
            # An upload reaches nobody, so there is nothing to settle.
            if error.failure.remedy is Remedy.SETTLE:
                error.failure = replace(error.failure, remedy=Remedy.RETRY)
            raise

    async def _post(self, to: Sender, body: dict[str, Any]) -> HttpReply:
        return await self._call(
            "POST", self._url(to.account, "messages"), json={"messaging_product": "whatsapp"} | body
        )

    def _url(self, *path: str | None) -> str:
        return "/".join(
            [self.config.meta_base_url.rstrip("/"), *(quote(step or "", safe="") for step in path)]
        )

    async def _call(self, method: str, url: str, **request: Any) -> HttpReply:
        if not (token := self.config.meta_access_token):
            raise ProviderFailed(Failure(Remedy.ALERT, "PROSA_META_ACCESS_TOKEN is not set"))
        reply = await exchange(
            self.http, method, url, headers={"Authorization": f"Bearer {token}"}, **request
        )
        if reply.status == 200:
            return reply
        match reply.json:
            case {"error": {"code": int(code)}}:
                raise ProviderFailed(failure_of(code))
        raise ProviderFailed(reply.failure)


def handshake(config: Config, query: Mapping[str, str]) -> str:
    required(config.meta_app_secret, "PROSA_META_APP_SECRET")
    token = required(config.meta_verify_token, "PROSA_META_VERIFY_TOKEN")
    if query.get("hub.mode") != "subscribe" or not is_same(query.get("hub.verify_token", ""), token):
        raise Forbidden("bad_verify_token", "This is not a subscription with PROSA_META_VERIFY_TOKEN.")
    return query.get("hub.challenge", "")


def _body(part: Part) -> dict[str, Any]:
    if part.template:
        return {"type": "template", "template": _template(part.template)}
    action: dict[str, Any]
    if part.buttons:
        replies = [
            {"type": "reply", "reply": {"id": CHOICE_ID + title, "title": title}} for title in part.buttons
        ]
        kind, action = "button", {"buttons": replies}
    elif part.rows:
        sections = [{"rows": [_row(choice) for choice in part.rows]}]
        kind, action = "list", {"button": clip(part.menu, BUTTON_TITLE_LIMIT), "sections": sections}
    else:
        return {"type": "text", "text": {"body": part.text}}
    return {
        "type": "interactive",
        "interactive": {"type": kind, "body": {"text": part.text}, "action": action},
    }


def _row(choice: str) -> dict[str, str]:
    if width(choice) <= ROW_TITLE_LIMIT:
        return {"id": CHOICE_ID + choice, "title": choice}
    return {"id": CHOICE_ID + choice, "title": clip(choice, ROW_TITLE_LIMIT - 1) + "…", "description": choice}


def _template(template: Template) -> dict[str, Any]:
    # `{{1}}` goes by position and `{{nome}}` by name. Meta refuses line breaks and runs of spaces in either.
    parameters = [
        {"type": "text", "text": " ".join(template.params[name].split())}
        | ({} if name.isdecimal() else {"parameter_name": name})
        for name in sorted(template.params, key=lambda name: name.zfill(3))
    ]
    return {
        "name": template.name,
        "language": {"code": template.language.replace("-", "_")},
        "components": [{"type": "body", "parameters": parameters}] if parameters else [],
    }
