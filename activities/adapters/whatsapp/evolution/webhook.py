"""Evolution API's webhooks, in the shapes of its versions 2.2 to 2.4."""

import json
import re
from collections.abc import Iterator

from activities.adapters.whatsapp.payload import Content, Keys, Node, attached, place, said
from domain.addresses import whatsapp_phone
from domain.messages import Channel, Delivery, Inbound, MediaKind, Sender
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.updates import Echo, StatusUpdate, WebhookUpdate

_DELIVERIES = {
    "SERVER_ACK": Delivery.SENT,
    "DELIVERY_ACK": Delivery.DELIVERED,
    "READ": Delivery.READ,
    "PLAYED": Delivery.READ,
    "ERROR": Delivery.FAILED,
}
_UNDELIVERED = Failure(Remedy.GIVE_UP, "WhatsApp could not deliver the message")
# Which of these holds the phone and which the LID changes with the version, so only the suffix tells.
_JID_FIELDS = ("remoteJid", "remoteJidAlt", "senderPn", "senderLid", "previousRemoteJid")
_JID = re.compile(r"([0-9]+)(?::[0-9]+)?@(s\.whatsapp\.net|lid)")
_WRAPPERS = (
    "ephemeralMessage",
    "viewOnceMessage",
    "viewOnceMessageV2",
    "viewOnceMessageV2Extension",
    "documentWithCaptionMessage",
    "editedMessage",
    "associatedChildMessage",
)
_MEDIA: dict[str, MediaKind] = {
    "imageMessage": "image",
    "videoMessage": "video",
    "ptvMessage": "video",
    "audioMessage": "audio",
    "documentMessage": "document",
    "stickerMessage": "sticker",
}
# These travel beside the content.
_NOT_CONTENT = ("messageContextInfo", "senderKeyDistributionMessage", "base64", "mediaUrl")
# Nobody said anything. An album's photos follow its header as messages of their own.
_SILENT = (
    "reactionMessage",
    "encReactionMessage",
    "pollUpdateMessage",
    "albumMessage",
    "pinInChatMessage",
    "keepInChatMessage",
)


def parse(body: bytes, keys: Keys) -> Iterator[tuple[str, WebhookUpdate]]:
    envelope = Node.parse(body)
    event = _Event(envelope, keys)
    yield from ((event.account, update) for update in map(event.read, envelope["data"]) if update)


class _Event:
    def __init__(self, envelope: Node, keys: Keys) -> None:
        self.name = envelope["event"].text.lower().replace("_", ".")
        self.account, self.keys = envelope["instance"].label, keys
        self.own_jid = _jid(envelope["sender"])

    def key(self, message_id: str) -> str:
        return self.keys(Channel.EVOLUTION, self.account, message_id)

    def read(self, data: Node) -> WebhookUpdate | None:
        match self.name:
            case "messages.upsert":
                return self.message(data)
            case "messages.edited":
                return self.amendment(data["key"], data["key"], data)
            case "messages.delete":
                key = data["key"] or data
                return self.amendment(key, key, Node({"type": "REVOKE"}))
            case "messages.update" if data["fromMe"] and (delivery := _DELIVERIES.get(data["status"].text)):
                failure = _UNDELIVERED if delivery is Delivery.FAILED else None
                return StatusUpdate(self.key(data["keyId"].label), delivery, failure=failure)
            case "send.message" if to := self.sender(data["key"]):
                text = _content(data["key"], *_unwrap(data["message"])).get("text", "")
                return Echo(self.key(data["key"]["id"].label), to, text)
        return None

    def message(self, data: Node) -> Inbound | None:
        key, (kind, body) = data["key"], _unwrap(data["message"])
        if kind == "protocolMessage":
            return self.amendment(key, body["key"], body)
        from_staff = key["fromMe"].value is True
        # On a message from the business phone, `pushName` is the business's.
        sender = self.sender(key, name="" if from_staff else data["pushName"].label)
        if not sender or not sender.address or not key["id"].label or kind in _SILENT:
            return None
        return Inbound(
            key=self.key(key["id"].label),
            kind="staff" if from_staff else "message",
            sender=sender,
            provider_id=key["id"].label,
            sent_at=data["messageTimestamp"].time,
            **_content(key, kind, body),
        )

    def amendment(self, chat: Node, original: Node, protocol: Node) -> Inbound | None:
        """An edit or a deletion. It has no id of its own, so what it says is its key."""
        sender, original_id = self.sender(chat), original["id"].label
        if not sender or not original_id:
            return None
        if protocol["type"].text in ("REVOKE", "0"):
            key = self.key(f"{original_id} revoked")
            return Inbound(key=key, kind="revoke", sender=sender, original=self.key(original_id))
        if not (text := _content(chat, *_unwrap(protocol["editedMessage"])).get("text")):
            return None
        milliseconds = protocol["timestampMs"].label
        return Inbound(
            key=self.key(f"{original_id} {milliseconds} {text}"),
            kind="edit",
            sender=sender,
            text=text,
            original=self.key(original_id),
            sent_at=Node(milliseconds[:-3]).time,
        )

    def sender(self, key: Node, name: str = "") -> Sender | None:
        """The other end of a one-to-one chat; None for a group, a broadcast or a newsletter.

        Our own number is never that. An edit names it, as its key is written from the customer's side.
        """
        if not _jid(key["remoteJid"]):
            return None
        fields = [field for field in _JID_FIELDS if not (key["fromMe"] and field.startswith("sender"))]
        jids = [jid for field in fields if (jid := _jid(key[field]))]
        if self.own_jid in jids:
            jids = []
        lid = next((jid for jid in jids if jid.endswith("@lid")), None)
        by_phone = next((jid for jid in jids if not jid.endswith("@lid")), None)
        phone = whatsapp_phone(by_phone.partition("@")[0]) if by_phone else None
        return Sender(
            channel=Channel.EVOLUTION,
            account=self.account,
            # Some versions cannot send to a LID.
            address=by_phone if phone else lid,
            channel_id=lid,
            phone=phone,
            name=name or None,
        )


def _jid(node: Node) -> str | None:
    """A person's JID, without the device."""
    match = _JID.fullmatch(node.label)
    return f"{match[1]}@{match[2]}" if match else None


def _unwrap(message: Node) -> tuple[str, Node]:
    while True:
        kind = next((name for name in message.fields if name not in _NOT_CONTENT and message[name]), "")
        if kind not in _WRAPPERS:
            return Node(kind).label, message[kind]
        message = message[kind]["message"]


def _content(key: Node, kind: str, body: Node) -> Content:
    match kind:
        case "conversation":
            return said(body.text, kind="text")
        case "extendedTextMessage":
            return said(body["text"].text, kind="text")
        case "buttonsResponseMessage" | "templateButtonReplyMessage":
            chosen = body["selectedDisplayText"] or body["selectedButtonId"] or body["selectedId"]
            return said(chosen.text, kind="button")
        case "listResponseMessage":
            return said((body["title"] or body["singleSelectReply"]["selectedRowId"]).text, kind="list")
        case "locationMessage" | "liveLocationMessage":
            return place(body, "degreesLatitude", "degreesLongitude")
        case "contactMessage" | "contactsArrayMessage":
            return said(*map(_card, body["contacts"] or body), kind="contacts")
        case _ if kind in _MEDIA:
            return attached(
                _MEDIA[kind],
                _source(key, kind, body),
                caption=body["caption"],
                mime_type=body["mimetype"],
                filename=body["fileName"],
            )
    return said(kind=kind.removesuffix("Message"))


def _card(card: Node) -> str:
    details = re.findall(r"^(?:item\d+\.)?(?:TEL|EMAIL)[^:\n]*:([^\r\n]+)", card["vcard"].text, re.MULTILINE)
    return ", ".join(filter(None, [card["displayName"].label, *details]))


def _source(key: Node, kind: str, body: Node) -> str:
    """What Evolution needs to decrypt a file. Given less than all of it, it looks in its own database."""
    source: dict[str, object] = {"key": {"id": key["id"].label, "remoteJid": key["remoteJid"].label}}
    # The key is bytes, which reach JSON as base64 or as an object of 32 numbers.
    media_key = body["mediaKey"].label or {
        str(index): byte for index in range(32) if (byte := body["mediaKey"][str(index)].integer) is not None
    }
    if media_key:
        fields = {name: body[name].text[:2048] for name in ("url", "directPath", "mimetype") if body[name]}
        source["message"] = {kind: {**fields, "mediaKey": media_key}}
    return json.dumps(source)
