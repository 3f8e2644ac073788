"""Evolution API's webhooks, in the shapes of its versions 2.2 to 2.4."""

import re
from collections.abc import Iterator
from typing import Literal

from activities.adapters.whatsapp.evolution.content import content, quoted_text, referral, unwrap
from activities.adapters.whatsapp.payload import Keys, Node
from domain.addresses import whatsapp_phone
from domain.messages import Channel, Delivery, Inbound, Quote, Sender
from domain.whatsapp.failures import Failure, Remedy
from domain.whatsapp.updates import StatusUpdate, WebhookUpdate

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
# Nobody said anything. An album's photos follow its header as messages of their own.
_SILENT = (
    "reactionMessage",
    "encReactionMessage",
    "pollUpdateMessage",
    "albumMessage",
    "pinInChatMessage",
    "keepInChatMessage",
    "encEventResponseMessage",
    "statusStickerInteractionMessage",
    "messageHistoryNotice",
    "statusMentionMessage",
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
                return self.message(data, "staff" if data["key"]["fromMe"].value is True else "message")
            case "send.message":
                return self.message(data, "external")
            case "call":
                return self.call(data)
            case "messages.edited":
                return self.edited(data)
            case "messages.delete":
                key = data["key"] or data
                return self.amendment(key, key, Node({"type": "REVOKE"}))
            case "messages.update" if data["fromMe"] and (delivery := _DELIVERIES.get(data["status"].text)):
                failure = _UNDELIVERED if delivery is Delivery.FAILED else None
                return StatusUpdate(self.key(data["keyId"].label), delivery, failure=failure)
        return None

    def message(self, data: Node, author: Literal["message", "staff", "external"]) -> Inbound | None:
        key, (kind, body) = data["key"], unwrap(data["message"])
        if kind == "protocolMessage":
            return self.amendment(key, body["key"], body)
        # On a message from the business, `pushName` is the business's.
        sender = self.sender(key, name=data["pushName"].label if author == "message" else "")
        if not sender or not sender.address or not key["id"].label or kind in _SILENT:
            return None
        if kind == "secretEncryptedMessage":
            return self.sealed_edit(data, body, sender)
        # A call's line in the chat. The spelling is WhatsApp's.
        if kind == "callLogMesssage":
            return self.call_from(sender, key["id"].label, body) if author == "message" else None
        # Evolution lifts it out of a plain message, but not out of a wrapped one.
        context = body["contextInfo"] or data["contextInfo"]
        came_from = referral(context)
        return Inbound(
            key=self.key(key["id"].label),
            kind=author,
            sender=sender,
            quote=None if came_from and came_from.kind == "status" else self.quote(context),
            referral=came_from,
            provider_id=key["id"].label,
            sent_at=data["messageTimestamp"].time,
            **content(key, kind, body),
        )

    def quote(self, context: Node) -> Quote | None:
        quoted = context["stanzaId"].label
        return Quote(key=self.key(quoted), text=quoted_text(context)) if quoted else None

    def call(self, data: Node) -> Inbound | None:
        """Each step of a call is an event, and only its offer says who is calling."""
        sender = self.sender(Node({"remoteJid": data["from"].label, "senderPn": data["callerPn"].label}))
        if not (sender and sender.address and data["status"].text == "offer") or data["isGroup"]:
            return None
        return self.call_from(sender, data["id"].label, data)

    def call_from(self, sender: Sender, id: str, details: Node) -> Inbound:
        placeholder = "video_call" if details["isVideo"] else "call"
        return Inbound(key=self.key(f"{id} call"), kind="call", sender=sender, placeholder=placeholder)

    def sealed_edit(self, data: Node, body: Node, sender: Sender) -> Inbound | None:
        """Newer phones encrypt an edit, and Evolution cannot open it. It still tells what was edited."""
        original = body["targetMessageKey"]["id"].label
        if not original or body["secretEncType"].text in ("1", "EVENT_EDIT"):
            return None
        return Inbound(
            key=self.key(data["key"]["id"].label),
            kind="edit",
            sender=sender,
            placeholder="edit",
            original=self.key(original),
            sent_at=data["messageTimestamp"].time,
        )

    def edited(self, data: Node) -> Inbound | None:
        """Its key is written from its author's side, so a lone LID there may be our own."""
        amendment = self.amendment(data["key"], data["key"], data)
        if amendment and data["key"]["fromMe"] and not amendment.sender.phone:
            nobody = Sender(channel=Channel.EVOLUTION, account=self.account)
            return amendment.model_copy(update={"sender": nobody})
        return amendment

    def amendment(self, chat: Node, original: Node, protocol: Node) -> Inbound | None:
        """An edit or a deletion. It has no id of its own, so what it says is its key."""
        sender, original_id = self.sender(chat), original["id"].label
        if not sender or not original_id:
            return None
        if protocol["type"].text in ("REVOKE", "0"):
            key = self.key(f"{original_id} revoked")
            return Inbound(key=key, kind="revoke", sender=sender, original=self.key(original_id))
        if not (text := content(chat, *unwrap(protocol["editedMessage"])).get("text")):
            return None
        milliseconds = str(protocol["timestampMs"].long or "")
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
