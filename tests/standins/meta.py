"""Meta's Cloud API on loopback, with its documented limits and error codes."""

import asyncio
import hmac
import json
import re
import secrets
import time
from collections import defaultdict

from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from tests.standins.provider import Customer, Provider, Refused, Sent, new_digits

ACCOUNT = "900000000000001"
BUSINESS_ACCOUNT, APP = "800000000000001", "700000000000001"
FILE_TYPES = re.compile(
    r"image/(jpeg|png|webp)|video/(mp4|3gpp)|audio/(aac|amr|mpeg|mp4|ogg)|text/plain"
    r"|application/(pdf|msword|vnd\.ms-(excel|powerpoint)|vnd\.openxmlformats-officedocument\..+)"
)
MEGABYTE = 1024 * 1024
MEDIA_LIMITS = {
    "image": 5 * MEGABYTE,
    "video": 16 * MEGABYTE,
    "audio": 16 * MEGABYTE,
    "document": 100 * MEGABYTE,
}


class Meta(Provider):
    """A `Fault`'s error is a code, such as 130429."""

    webhook_path = "/webhooks/meta"
    app_secret, verify_token, access_token = (
        "example-app-secret",
        "example-verify-token",
        "example-access-token",
    )

    def __init__(self, templates=None):
        super().__init__()
        self.templates = templates or {("retomar_contato", "pt_BR"): ["nome"]}
        # When each phone and BSUID last wrote, which opens the 24-hour window.
        self.spoke_at, self.media_url = {}, None
        self.subscribed = [APP]
        # Clear it to hold downloads up.
        self.downloads = asyncio.Event()
        self.downloads.set()
        self._pair_debt = defaultdict(float)

    @property
    def env(self):
        return {
            "PROSA_META_APP_SECRET": self.app_secret,
            "PROSA_META_VERIFY_TOKEN": self.verify_token,
            "PROSA_META_ACCESS_TOKEN": self.access_token,
            "PROSA_META_BASE_URL": f"{self.url}/v26.0",
        }

    def customer(self, account=ACCOUNT, **details):
        details = {"phone": new_digits(), "channel_id": f"BR.{secrets.randbelow(10**16)}", **details}
        return MetaCustomer(self, account, **details)

    def proof(self, body):
        return {
            "X-Hub-Signature-256": "sha256=" + hmac.new(self.app_secret.encode(), body, "sha256").hexdigest()
        }

    async def post(self, payload, path=""):
        text = payload.decode(errors="replace") if isinstance(payload, bytes) else json.dumps(payload)
        for address in re.findall(r'"from(?:_user_id)?": ?"([^"]+)"', text):
            self.spoke_at[address] = time.time()
        return await super().post(payload, path)

    def status(self, sent, status, code=None):
        item = {"id": sent.id, "status": status, "timestamp": str(int(time.time()))}
        item["recipient_id" if sent.to.isdecimal() else "recipient_user_id"] = sent.to
        if reference := sent.body.get("biz_opaque_callback_data"):
            item["biz_opaque_callback_data"] = reference
        if code:
            item["errors"] = [{"code": code, "title": "Error"}]
        return envelope(sent.account, statuses=[item])

    async def report(self, sent):
        for status in ("sent", "delivered", "read"):
            await self.deliver(self.status(sent, status))

    def routes(self):
        return [
            Route("/v26.0/{account}/messages", self._messages, methods=["POST"]),
            Route("/v26.0/{account}/media", self._upload, methods=["POST"]),
            Route(f"/v26.0/{BUSINESS_ACCOUNT}/subscribed_apps", self._subscriptions),
            Route("/v26.0/{media}", self._describe),
            Route("/attachments/{media}", self._download),
        ]

    async def refusal(self, request, refused):
        code, subcode = refused.error if isinstance(refused.error, tuple) else (refused.error, None)
        error = {"code": code, "error_subcode": subcode, "type": "OAuthException", "message": "Error"}
        return JSONResponse({"error": error}, {190: 401, 2: 503, 131000: 500}.get(code, 400))

    def _authorise(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.access_token}":
            raise Refused(190)

    def _fits(self, text, limit, what):
        self.require(isinstance(text, str) and text.strip() and len(text) <= limit, 100, f"{what}: {text!r}")
        return text

    async def _messages(self, request):
        self._authorise(request)
        body = await request.json()
        self.require(body.get("messaging_product") == "whatsapp", 100, "no messaging_product")
        if body.get("status") == "read":
            self.require(body.get("typing_indicator") == {"type": "text"}, 100, "bad typing indicator")
            self.typing.append(self._fits(body.get("message_id"), 256, "message_id"))
            return JSONResponse({"success": True})
        to = body.get("to") or body.get("recipient", "")
        self.require(
            re.fullmatch(r"\+\d+" if "to" in body else r"[A-Z]{2}\.[\w.]+", to), 131009, f"recipient {to}"
        )
        self._fits(body.get("biz_opaque_callback_data", "-"), 512, "callback data")
        sent = Sent(
            f"wamid.{secrets.token_urlsafe(24)}", request.path_params["account"], to.lstrip("+"), body
        )
        self._read(sent, body["type"], body[body["type"]])
        if body["type"] != "template" and time.time() - self.spoke_at.get(sent.to, 0) > 24 * 3600:
            raise Refused(131047)
        # One message to a person every 6 seconds, with bursts of 45 borrowed from later.
        paid_at = max(self._pair_debt[sent.to], time.time()) + 6
        if paid_at > time.time() + 45 * 6:
            raise Refused(131056)
        self._pair_debt[sent.to] = paid_at
        return await self.take(
            request, sent, JSONResponse({"messaging_product": "whatsapp", "messages": [{"id": sent.id}]})
        )

    def _read(self, sent, kind, content):
        if kind == "text":
            sent.text = self._fits(content["body"], 4096, "text")
        elif kind == "interactive":
            self._read_choices(sent, content)
        elif kind == "template":
            if (names := self.templates.get((content["name"], content["language"]["code"]))) is None:
                raise Refused(132001)
            given = [parameter for part in content.get("components", []) for parameter in part["parameters"]]
            if [parameter.get("parameter_name", str(n)) for n, parameter in enumerate(given, 1)] != names:
                raise Refused(132000)
            self.require(not any(re.search(r"[\n\t]| {5}", it["text"]) for it in given), 132018, "parameter")
        else:
            self.require(content["id"] in self.files, 131053, "media that was never uploaded")
            sent.file, mime_type = self.files[content["id"]]
            self.require(len(sent.file) <= MEDIA_LIMITS[kind], 131053, f"{kind} too large")
            self.require(kind != "image" or mime_type in ("image/jpeg", "image/png"), 131053, mime_type)
            if "caption" in content:
                self.require(kind != "audio", 100, "audio with a caption")
                sent.text = self._fits(content["caption"], 1024, "caption")

    def _read_choices(self, sent, content):
        action = content["action"]
        if content["type"] == "button":
            sent.choices = [button["reply"] for button in action["buttons"]]
            count, body, title, id_length = 3, 1024, 20, 256
            self.require(
                len({it["title"] for it in sent.choices}) == len(sent.choices), 131009, "equal titles"
            )
        else:
            sent.choices = [row for section in action["sections"] for row in section["rows"]]
            count, body, title, id_length = 10, 4096, 24, 200
            self._fits(action["button"], 20, "list button")
        sent.text = self._fits(content["body"]["text"], body, "body")
        self.require(
            0 < len({it["id"] for it in sent.choices}) == len(sent.choices) <= count, 131009, "choices"
        )
        for choice in sent.choices:
            self._fits(choice["title"], title, "title")
            self._fits(choice["id"], id_length, "id")
            self._fits(choice.get("description", "-"), 72, "description")

    async def _upload(self, request):
        self._authorise(request)
        async with request.form() as form:
            self.require(form.get("messaging_product") == "whatsapp", 100, "no messaging_product")
            self.require(FILE_TYPES.fullmatch(form["file"].content_type), 100, form["file"].content_type)
            return JSONResponse({"id": self.keep(await form["file"].read(), form["file"].content_type)})

    def keep(self, data, mime_type):
        self.files[media_id := str(secrets.randbelow(10**16))] = data, mime_type
        return media_id

    async def _describe(self, request):
        self._authorise(request)
        if (media_id := request.path_params["media"]) == ACCOUNT:
            kinds = {"PHONE_NUMBER": ACCOUNT, "WABA": BUSINESS_ACCOUNT, "APP": APP}
            entities = [{"entity_type": kind, "id": id} for kind, id in kinds.items()]
            return JSONResponse({"id": ACCOUNT, "health_status": {"entities": entities}})
        if media_id not in self.files:
            raise Refused((100, 33))
        data, mime_type = self.files[media_id]
        url = f"{self.media_url or self.url}/attachments/{media_id}"
        return JSONResponse({"id": media_id, "url": url, "mime_type": mime_type, "file_size": len(data)})

    async def _subscriptions(self, request):
        self._authorise(request)
        return JSONResponse({"data": [{"whatsapp_business_api_data": {"id": id}} for id in self.subscribed]})

    async def _download(self, request):
        self.attempts["download"] += 1
        await self.downloads.wait()
        self._authorise(request)
        data, mime_type = self.files[request.path_params["media"]]
        return Response(data, media_type=mime_type)


def envelope(account, field="messages", **value):
    value = {"messaging_product": "whatsapp", "metadata": {"phone_number_id": account}, **value}
    return {
        "object": "whatsapp_business_account",
        "entry": [{"id": BUSINESS_ACCOUNT, "changes": [{"field": field, "value": value}]}],
    }


class MetaCustomer(Customer):
    """Each method builds a webhook's payload. All take the message's `id`, its time, `at`, and the id
    that it is `quoting`."""

    def message(self, kind, content, *, id=None, at=None, side="from", quoting=None, **more):
        item = {side: self.phone, f"{side}_user_id": self.channel_id, kind: content, "type": kind}
        item |= {"id": id or secrets.token_hex(10), "timestamp": str(int(at or time.time()))}
        item |= {"context": quoting and {"id": quoting}, **more}
        contact = {"profile": {"name": self.name}, "wa_id": self.phone, "user_id": self.channel_id}
        item, contact = ({name: value for name, value in it.items() if value} for it in (item, contact))
        if side == "to":
            return envelope(self.account, "smb_message_echoes", contacts=[contact], message_echoes=[item])
        return envelope(self.account, contacts=[contact], messages=[item])

    def text(self, text, **details):
        return self.message("text", {"body": text}, **details)

    def from_staff(self, text, **details):
        return self.text(text, side="to", **details)

    def tap(self, sent, position, **details):
        kind = f"{sent.body['interactive']['type']}_reply"
        return self.message(
            "interactive", {"type": kind, kind: sent.choices[position]}, quoting=sent.id, **details
        )

    def file(self, data, kind="image", mime_type="image/jpeg", caption=None, filename=None, **details):
        media = {"id": self.provider.keep(data, mime_type), "mime_type": mime_type}
        return self.message(kind, media | {"caption": caption, "filename": filename}, **details)

    def call(self, id="wacid.1", event="connect"):
        call = {"id": f"{id}{self.phone}", "from": self.phone, "event": event, "direction": "USER_INITIATED"}
        return envelope(self.account, "calls", calls=[call | {"timestamp": str(int(time.time()))}])

    def prefers(self, value):
        preference = {"wa_id": self.phone, "category": "marketing_messages", "value": value}
        return envelope(
            self.account, "user_preferences", user_preferences=[preference | {"timestamp": int(time.time())}]
        )

    def unreadable(self, **details):
        return self.message("unsupported", None, **details)

    def edit(self, original, text, **details):
        edit = {"original_message_id": original, "message": {"type": "text", "text": {"body": text}}}
        return self.message("edit", edit, **details)

    def revoke(self, original, **details):
        return self.message("revoke", {"original_message_id": original}, **details)

    def becomes(self, other, **details):
        change = {"wa_id": other.phone, "user_id": other.channel_id, "previous_user_id": self.channel_id}
        kind = "user_changed_number" if other.phone else "user_changed_user_id"
        return self.message("system", change | {"type": kind}, **details)
