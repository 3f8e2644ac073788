"""Meta's Cloud API."""

import hmac
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote, urlsplit

from activities.adapters.whatsapp.http import (
    TOO_LARGE,
    UNREADABLE,
    Http,
    HttpReply,
    ProviderFailed,
    multipart,
)
from activities.adapters.whatsapp.meta import webhook
from activities.adapters.whatsapp.meta.content import choice_id
from activities.adapters.whatsapp.meta.errors import failure_of
from activities.adapters.whatsapp.meta.templates import template_of
from activities.adapters.whatsapp.payload import Node
from activities.adapters.whatsapp.provider import is_same, require_settings, required
from activities.config import Config
from domain.errors import Forbidden, Invalid, Unauthenticated
from domain.files import SHOWN, TYPES, name_of
from domain.messages import Media, MessageId, Sender
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.outgoing import Reference
from domain.whatsapp.parts import (
    BUTTON_TITLE_LIMIT,
    ROW_TITLE_LIMIT,
    Capabilities,
    Part,
    clip,
    width,
)

_MEDIA_HOSTS = (".fbsbx.com", ".facebook.com", ".fbcdn.net", ".whatsapp.net")
_FILES = {
    **{extension: SHOWN[type][1] for extension, type in TYPES.items() if type in SHOWN},
    **dict.fromkeys(("pdf", "txt", "doc", "docx", "xls", "xlsx", "ppt", "pptx"), 100),
}


@dataclass(frozen=True, slots=True, repr=False)
class Meta:
    http: Http
    config: Config
    capabilities = Capabilities(choices=True, templates=True, references=True, files=_FILES)
    parse = staticmethod(webhook.parse)

    def verify(self, headers: Mapping[str, str], body: bytes) -> None:
        secret = required(self.config.meta_app_secret, "PROSA_META_APP_SECRET")
        signature = "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex()
        if not is_same(headers.get("X-Hub-Signature-256", ""), signature):
            raise Unauthenticated(
                "bad_signature", "X-Hub-Signature-256 does not match PROSA_META_APP_SECRET."
            )

    async def send(self, to: Sender, part: Part, reference: Reference, file: bytes) -> str:
        if part.media:
            kind, content = part.media.kind, await self._upload(to, part.media, part.text, file)
            body: dict[str, Any] = {"type": kind, kind: content}
        else:
            body = _body(part, reference.message)
        # A BSUID in `to` is accepted and never delivered.
        digits = (to.address or "").removeprefix("+")
        recipient = {"to": f"+{digits}"} if digits.isdecimal() else {"recipient": to.address}
        match (await self._post(to, recipient | body | {"biz_opaque_callback_data": str(reference)})).json:
            case {"messages": [{"id": str(message_id)}, *_]}:
                return message_id
        raise ProviderFailed(UNREADABLE)

    async def show_typing(self, to: Sender, message_id: str) -> None:
        await self._post(
            to, {"status": "read", "message_id": message_id, "typing_indicator": {"type": "text"}}
        )

    async def fetch(self, sender: Sender, media_id: str, limit: int) -> bytes:
        match (await self._call("GET", self._url(media_id), of_account=False)).json:
            case {"file_size": int() | str() as size} if str(size).isdecimal() and int(size) > limit:
                raise ProviderFailed(TOO_LARGE)
            case {"url": str(url)} if self._is_metas(url):
                return (await self._call("GET", url, limit=limit)).body
        raise ProviderFailed(Failure(Remedy.GIVE_UP, "Meta named no address of its own for the file"))

    async def check(self, accounts: Sequence[str]) -> str:
        require_settings(self.config, "meta_app_secret", "meta_verify_token", "meta_access_token")
        notes = [f"The token reaches {', '.join(accounts)}."]
        for number in accounts:
            try:
                await self._call("GET", self._url(number))
            except ProviderFailed as error:
                remedy = "Check PROSA_META_BASE_URL, the phone_number_id and the system user's token."
                raise Invalid("meta_refused", f"{number}: {error}. {remedy}") from None
            notes.append(await self._check_subscription(number))
        return " ".join(dict.fromkeys(notes))

    async def _check_subscription(self, number: str) -> str:
        """Meta posts nothing, and says nothing of it, until the app is subscribed to the business account."""
        with suppress(ProviderFailed):
            # Nothing else leads from a number to its business account.
            health = await self._call("GET", self._url(number), params={"fields": "health_status"})
            entities = Node(health.json)["health_status"]["entities"]
            ids = {entity["entity_type"].text: entity["id"].label for entity in entities}
            if account := ids.get("WABA"):
                listed = await self._call("GET", self._url(account, "subscribed_apps"))
                apps = [app["whatsapp_business_api_data"]["id"].label for app in Node(listed.json)["data"]]
                if not any(ids.get("APP", app) == app for app in apps):
                    remedy = f"Subscribe it, with the same token: POST /{account}/subscribed_apps."
                    raise Invalid("not_subscribed", f"The app gets no webhooks for {number}. {remedy}")
                return "The app is subscribed to webhooks."
        return "subscribed_apps could not be read: that takes whatsapp_business_management."

    def _is_metas(self, url: str) -> bool:
        """The download needs our token, so it may go nowhere else."""
        target = urlsplit(url)
        if target[:2] == urlsplit(self.config.meta_base_url)[:2]:
            return True
        # Parsers disagree about an address with a backslash or a user name.
        is_plain = re.fullmatch(r"[a-z0-9.-]+", target.netloc)
        return target.scheme == "https" and bool(is_plain) and target.netloc.endswith(_MEDIA_HOSTS)

    async def _upload(self, to: Sender, media: Media, caption: str, file: bytes) -> dict[str, str]:
        name = name_of(media)
        try:
            fields = {"messaging_product": "whatsapp", "type": media.mime_type}
            form = multipart(fields, name, media.mime_type, file)
            reply = await self._call("POST", self._url(to.account, "media"), data=form)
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

    async def _call(self, method: str, url: str, *, of_account: bool = True, **request: Any) -> HttpReply:
        """Subcode 33 says that what the address names is gone: our number, or only an old file."""
        if not (token := self.config.meta_access_token):
            raise ProviderFailed(Failure(Remedy.HOLD, "PROSA_META_ACCESS_TOKEN is not set"))
        reply = await self.http.exchange(method, url, headers={"Authorization": f"Bearer {token}"}, **request)
        if reply.status == 200:
            return reply
        error = Node(reply.json)["error"]
        if (code := error["code"].integer) is None:
            raise ProviderFailed(reply.failure)
        raise ProviderFailed(failure_of(code, error["error_subcode"].integer if of_account else None))


def handshake(config: Config, query: Mapping[str, str]) -> str:
    required(config.meta_app_secret, "PROSA_META_APP_SECRET")
    token = required(config.meta_verify_token, "PROSA_META_VERIFY_TOKEN")
    if query.get("hub.mode") != "subscribe" or not is_same(query.get("hub.verify_token", ""), token):
        raise Forbidden("bad_verify_token", "This is not a subscription with PROSA_META_VERIFY_TOKEN.")
    return query.get("hub.challenge", "")


def _body(part: Part, message: MessageId) -> dict[str, Any]:
    if part.template:
        return {"type": "template", "template": template_of(part.template)}
    action: dict[str, Any]
    if part.buttons:
        replies = [
            {"type": "reply", "reply": {"id": choice_id(message, title), "title": title}}
            for title in part.buttons
        ]
        kind, action = "button", {"buttons": replies}
    elif part.rows:
        sections = [{"rows": [_row(message, choice) for choice in part.rows]}]
        kind, action = "list", {"button": clip(part.menu, BUTTON_TITLE_LIMIT), "sections": sections}
    else:
        return {"type": "text", "text": {"body": part.text}}
    return {
        "type": "interactive",
        "interactive": {"type": kind, "body": {"text": part.text}, "action": action},
    }


def _row(message: MessageId, choice: str) -> dict[str, str]:
    if width(choice) <= ROW_TITLE_LIMIT:
        return {"id": choice_id(message, choice), "title": choice}
    return {
        "id": choice_id(message, choice),
        "title": clip(choice, ROW_TITLE_LIMIT - 1) + "…",
        "description": choice,
    }
