"""Meta's Cloud API webhooks."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from activities.adapters.whatsapp.meta.errors import failure_of
from activities.adapters.whatsapp.payload import Content, Keys, Node, attached, place, said
from domain.addresses import whatsapp_phone
from domain.errors import Invalid
from domain.messages import Channel, Delivery, Inbound, Sender
from domain.whatsapp.parts import CHOICE_ID
from domain.whatsapp.updates import NumberChange, StatusUpdate, WebhookUpdate

_DELIVERIES = {
    "sent": Delivery.SENT,
    "delivered": Delivery.DELIVERED,
    "read": Delivery.READ,
    "played": Delivery.READ,
    "failed": Delivery.FAILED,
}


def parse(body: bytes, keys: Keys) -> Iterator[tuple[str, WebhookUpdate]]:
    for entry in Node.parse(body)["entry"]:
        for change in entry["changes"]:
            value = change["value"]
            if change["field"].text in ("messages", "smb_message_echoes"):
                reader = _Change(value, keys)
                yield from ((reader.account, update) for update in reader.updates() if update)


class _Change:
    def __init__(self, value: Node, keys: Keys) -> None:
        self.value, self.keys = value, keys
        self.account = value["metadata"]["phone_number_id"].label
        self.contacts = {
            contact[field].label: contact
            for contact in value["contacts"]
            for field in ("wa_id", "user_id")
            if contact[field].label
        }

    def updates(self) -> Iterator[WebhookUpdate | None]:
        yield from map(self.status_update, self.value["statuses"])
        yield from (self.message(item, "from") for item in self.value["messages"])
        yield from (self.message(item, "to") for item in self.value["message_echoes"])

    def key(self, message_id: Node) -> str:
        return self.keys(Channel.META, self.account, message_id.label)

    def status_update(self, status: Node) -> StatusUpdate | None:
        if not (delivery := _DELIVERIES.get(status["status"].text)):
            return None
        code = next((error["code"].integer for error in status["errors"]), None)
        failure = failure_of(code) if delivery is Delivery.FAILED else None
        return StatusUpdate(
            self.key(status["id"]), delivery, status["biz_opaque_callback_data"].label or None, failure
        )

    def message(self, item: Node, customer: Literal["from", "to"]) -> WebhookUpdate | None:
        kind = item["type"].text
        if not item["id"].label or item["group_id"] or kind == "reaction":
            return None
        if kind == "system":
            return self.number_change(item)
        sender = self.sender(item[customer].label, item[f"{customer}_user_id"].label)
        if not sender.address:
            return None
        amends = kind in ("edit", "revoke")
        content = _content(item["edit"]["message"] if kind == "edit" else item) if kind != "revoke" else {}
        if kind == "edit" and "placeholder" in content:
            return None
        return Inbound(
            key=self.key(item["id"]),
            kind=kind if amends else "staff" if customer == "to" else "message",
            sender=sender,
            original=self.key(item[kind]["original_message_id"]) if amends else None,
            provider_id=item["id"].label,
            sent_at=item["timestamp"].time,
            **content,
        )

    def number_change(self, item: Node) -> NumberChange | None:
        system = item["system"]
        before = self.sender(item["from"].label, system["previous_user_id"].label)
        after = self.sender(system["wa_id"].label or system["new_wa_id"].label, system["user_id"].label)
        is_change = system["type"].text in ("user_changed_number", "user_changed_user_id")
        return (
            NumberChange(self.key(item["id"]), before, after)
            if is_change and before.address and after.address
            else None
        )

    def sender(self, digits: str, user_id: str) -> Sender:
        contact = self.contacts.get(user_id) or self.contacts.get(digits) or Node(None)
        digits, user_id = digits or contact["wa_id"].label, user_id or contact["user_id"].label
        phone = whatsapp_phone(digits)
        return Sender(
            channel=Channel.META,
            account=self.account,
            address=digits if phone else user_id or None,
            channel_id=user_id or None,
            phone=phone,
            name=contact["profile"]["name"].label or contact["profile"]["username"].label or None,
        )


def _content(message: Node) -> Content:
    kind = message["type"].text
    body = message[kind]
    match kind:
        case "text":
            return said(body["body"].text, kind=kind)
        case "button":
            return said(body["text"].text or body["payload"].text, kind=kind)
        case "interactive" if reply := body["button_reply"] or body["list_reply"]:
            ours, choice = reply["id"].text.startswith(CHOICE_ID), reply["id"].text.removeprefix(CHOICE_ID)
            return said(choice if ours else reply["title"].text or choice, kind=kind)
        case "interactive":
            return said(*_form(body["nfm_reply"]["response_json"]), kind=kind)
        case "image" | "video" | "audio" | "document" | "sticker" if body["id"].label:
            return attached(
                kind,
                body["id"].label,
                caption=body["caption"],
                mime_type=body["mime_type"],
                filename=body["filename"],
            )
        case "location":
            return place(body, "latitude", "longitude")
        case "contacts":
            return said(*map(_card, body), kind=kind)
        case "order":
            items = (
                f"{it['quantity'].label} × {it['product_retailer_id'].label}" for it in body["product_items"]
            )
            return said(body["text"].text, *items, kind=kind)
    return said(kind=kind)


def _card(card: Node) -> str:
    details = [
        card["name"]["formatted_name"],
        *(phone["phone"] for phone in card["phones"]),
        *(email["email"] for email in card["emails"]),
    ]
    return ", ".join(detail.label for detail in details if detail.label)


def _form(response: Node) -> Iterator[str]:
    """The answers of a WhatsApp Flow, which come as JSON inside a string."""
    with suppress(Invalid):
        answers = Node.parse(response.text.encode())
        for name in answers.fields:
            if name != "flow_token":
                yield f"{Node(name).label}: {', '.join(answer.text for answer in answers[name])}"
