"""Evolution API v2 on loopback, with the checks and errors of its source."""

import base64
import re
import secrets
import time

from starlette.responses import JSONResponse
from starlette.routing import Route

from tests.standins.provider import Customer, Provider, Refused, Sent, new_digits

INSTANCE = "atendimento"
OWN_JID = "551135550100@s.whatsapp.net"
DISCONNECTED = (400, ["Error: Connection Closed"])
NOT_ON_WHATSAPP = (400, [{"exists": False, "jid": "0@s.whatsapp.net", "number": "0"}])
UNAUTHORISED = (401, "Unauthorized")
THROTTLED = (429, "Too Many Requests")


class Evolution(Provider):
    """A `Fault`'s error is one of the pairs above."""

    webhook_path = "/webhooks/evolution"
    api_key, webhook_secret = "example-api-key", "example-webhook-secret"

    def __init__(self):
        super().__init__()
        self.instances, self.failing_downloads = {INSTANCE}, 0

    @property
    def env(self):
        return {
            "PROSA_EVOLUTION_BASE_URL": self.url,
            "PROSA_EVOLUTION_API_KEY": self.api_key,
            "PROSA_EVOLUTION_WEBHOOK_SECRET": self.webhook_secret,
        }

    def customer(self, account=INSTANCE, **details):
        self.instances.add(account)
        details = {"phone": new_digits(), "channel_id": f"2{secrets.randbelow(10**14):014}@lid", **details}
        return EvolutionCustomer(self, account, **details)

    def proof(self, body):
        return {"Authorization": f"Bearer {self.webhook_secret}"}

    def status(self, sent, status):
        status = {"sent": "SERVER_ACK", "delivered": "DELIVERY_ACK", "read": "READ", "failed": "ERROR"}[
            status
        ]
        update = {"keyId": sent.id, "remoteJid": jid(sent.to), "fromMe": True, "status": status}
        return envelope(sent.account, "messages.update", update)

    def echo(self, sent, event="send.message"):
        message = {"conversation": sent.text}
        if sent.file is not None:
            message = {
                f"{sent.body['mediatype']}Message": {"caption": sent.text, "mimetype": sent.body["mimetype"]}
            }
        key = {"remoteJid": jid(sent.to), "fromMe": True, "id": sent.id}
        return envelope(
            sent.account, event, {"key": key, "message": message, "messageTimestamp": int(sent.at)}
        )

    async def report(self, sent):
        await self.deliver(self.echo(sent))
        for status in ("sent", "delivered", "read"):
            await self.deliver(self.status(sent, status))

    def routes(self):
        handlers = {
            "message/sendText": self._send_text,
            "message/sendMedia": self._send_media,
            "chat/sendPresence": self._presence,
            "chat/getBase64FromMediaMessage": self._media,
        }
        return [
            Route(f"/{path}/{{instance}}", handler, methods=["POST"]) for path, handler in handlers.items()
        ]

    async def refusal(self, request, refused):
        status, message = refused.error
        return JSONResponse({"status": status, "error": "Error", "response": {"message": message}}, status)

    async def _body(self, request, *required):
        if request.headers.get("apikey") != self.api_key:
            raise Refused(UNAUTHORISED)
        if (instance := request.path_params["instance"]) not in self.instances:
            raise Refused((404, [f'The "{instance}" instance does not exist']))
        is_form = request.headers["Content-Type"].startswith("multipart/")
        body = dict(await request.form()) if is_form else await request.json()
        for name in required:
            self.require(body.get(name), (400, [[f'instance requires property "{name}"']]), f"no {name}")
        if "number" in required:
            self.require(
                re.fullmatch(r"\d+(@s\.whatsapp\.net|@lid)?", body["number"]), NOT_ON_WHATSAPP, "number"
            )
        return body

    async def _send_text(self, request):
        body = await self._body(request, "number", "text")
        self.require(
            body["text"].strip() and len(body["text"]) <= 65_536, (400, ["Text is required"]), "text"
        )
        return await self._send(request, body, text=body["text"])

    async def _send_media(self, request):
        body = await self._body(request, "number", "mediatype", "file")
        self.require(
            body["mediatype"] in ("image", "document", "video", "audio"), (400, ["mediatype"]), "type"
        )
        self.require(
            body["mediatype"] != "document" or body.get("fileName"), (400, ["fileName"]), "file name"
        )
        file = await (upload := body.pop("file")).read()
        await upload.close()
        return await self._send(request, body, text=body.get("caption", ""), file=file)

    async def _send(self, request, body, **content):
        to = body["number"].removesuffix("@s.whatsapp.net")
        sent = Sent(
            f"3EB0{secrets.token_hex(9).upper()}", request.path_params["instance"], to, body, **content
        )
        return await self.take(
            request, sent, JSONResponse(self.echo(sent)["data"] | {"status": "PENDING"}, 201)
        )

    async def _presence(self, request):
        body = await self._body(request, "number", "presence", "delay")
        self.typing.append(body["number"])
        return JSONResponse({"presence": body["presence"]}, 201)

    async def _media(self, request):
        message_id = (await self._body(request, "message"))["message"]["key"]["id"]
        if self.failing_downloads:
            self.failing_downloads -= 1
            raise Refused((400, ["Error: Failed to fetch stream from https://mmg.whatsapp.net/"]))
        if message_id not in self.files:
            raise Refused((400, ["Message not found"]))
        data, mime_type = self.files[message_id]
        return JSONResponse({"mimetype": mime_type, "base64": base64.b64encode(data).decode()}, 201)


def jid(address):
    return address if "@" in address else f"{address}@s.whatsapp.net"


def envelope(instance, event, data):
    return {
        "event": event,
        "instance": instance,
        "data": data,
        "sender": OWN_JID,
        "apikey": "example-instance-token",
    }


class EvolutionCustomer(Customer):
    """Each method builds a webhook's payload. Most take the message's `id` and its time, `at`."""

    def message(self, content, *, id=None, at=None, from_me=False, quoting=None, context=None):
        jids = [jid(address) for address in (self.phone, self.channel_id) if address]
        key = dict(zip(("remoteJid", "remoteJidAlt"), jids, strict=False))
        key |= {"fromMe": from_me, "id": id or secrets.token_hex(10).upper()}
        data = {
            "key": key,
            "pushName": self.name,
            "message": content,
            "contextInfo": {"stanzaId": quoting} if quoting else context,
            "messageTimestamp": int(at or time.time()),
        }
        return envelope(self.account, "messages.upsert", data)

    def text(self, text, **details):
        return self.message({"conversation": text}, **details)

    def from_staff(self, text, **details):
        return self.text(text, from_me=True, **details)

    def tap(self, sent, position, **details):
        return self.text(str(position + 1), **details)

    def file(self, data, kind="image", mime_type="image/jpeg", caption=None, filename=None, **details):
        details.setdefault("id", secrets.token_hex(10).upper())
        self.provider.files[details["id"]] = data, mime_type
        media = {"mimetype": mime_type, "caption": caption, "fileName": filename}
        return self.message({f"{kind}Message": media | {"mediaKey": dict(enumerate(range(32)))}}, **details)

    def from_another_system(self, text, **details):
        return self.from_staff(text, **details) | {"event": "send.message"}

    def call(self, id="C1", event="offer"):
        caller = jid(self.phone or self.channel_id)
        return envelope(self.account, "call", {"from": caller, "id": f"{id}{self.phone}", "status": event})

    def unreadable(self, **details):
        return self.message({"placeholderMessage": {"type": 0}}, **details)

    def edit(self, original, text, at=None):
        edited = {
            "editedMessage": {"conversation": text},
            "timestampMs": str(int((at or time.time()) * 1000)),
        }
        return self._amendment(original, {"type": "MESSAGE_EDIT", **edited})

    def revoke(self, original):
        return self._amendment(original, {"type": "REVOKE"})

    def _amendment(self, original, protocol):
        # The key is as the customer's phone wrote it: from them, to us.
        key = {"remoteJid": OWN_JID, "fromMe": True, "id": original}
        return envelope(self.account, "messages.edited", {"key": key, **protocol})
