"""Meta's Cloud API webhooks."""

from collections.abc import Iterator
from typing import Literal

from activities.adapters.whatsapp.meta.content import contents, made_for, referral
from activities.adapters.whatsapp.meta.errors import failure_of
from activities.adapters.whatsapp.payload import Keys, Node
from domain.addresses import whatsapp_phone
from domain.messages import Channel, Delivery, Inbound, Quote, Sender
from domain.whatsapp.updates import MarketingPreference, NumberChange, StatusUpdate, WebhookUpdate

_DELIVERIES = {
    "sent": Delivery.SENT,
    "delivered": Delivery.DELIVERED,
    "read": Delivery.READ,
    "played": Delivery.READ,
    "failed": Delivery.FAILED,
}
_WANTS_MARKETING = {"stop": False, "resume": True, "signup": True}


def parse(body: bytes, keys: Keys) -> Iterator[tuple[str, WebhookUpdate]]:
    for entry in Node.parse(body)["entry"]:
        for change in entry["changes"]:
            reader = _Change(change["value"], keys)
            yield from ((reader.account, update) for update in reader.read(change["field"].text) if update)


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

    def read(self, field: str) -> Iterator[WebhookUpdate | None]:
        match field:
            case "messages":
                yield from map(self.status_update, self.value["statuses"])
                for item in self.value["messages"]:
                    yield from self.message(item, "from")
            case "smb_message_echoes":
                for item in self.value["message_echoes"]:
                    yield from self.message(item, "to")
            case "calls":
                yield from map(self.call, self.value["calls"])
            case "user_preferences":
                yield from map(self.preference, self.value["user_preferences"])

    def key(self, message_id: str) -> str:
        return self.keys(Channel.META, self.account, message_id)

    def status_update(self, status: Node) -> StatusUpdate | None:
        if not (delivery := _DELIVERIES.get(status["status"].text)):
            return None
        code = next((error["code"].integer for error in status["errors"]), None)
        failure = failure_of(code) if delivery is Delivery.FAILED else None
        reference = status["biz_opaque_callback_data"].label or None
        return StatusUpdate(self.key(status["id"].label), delivery, reference, failure)

    def message(self, item: Node, customer: Literal["from", "to"]) -> Iterator[WebhookUpdate | None]:
        kind, id = item["type"].text, item["id"].label
        # Allowing the business to call is a setting of the chat, and says nothing.
        if not id or item["group_id"] or kind == "reaction" or item["interactive"]["call_permission_reply"]:
            return
        sender = self.sender(item[customer].label, item[f"{customer}_user_id"].label)
        if kind == "system":
            yield self.number_change(item)
        elif sender.address and kind in ("edit", "revoke"):
            yield self.amendment(item, "edit" if kind == "edit" else "revoke", sender)
        elif sender.address:
            for position, content in enumerate(contents(item)):
                yield Inbound(
                    key=self.key(f"{id} file {position}" if position else id),
                    kind="staff" if customer == "to" else "message",
                    sender=sender,
                    quote=self.quote(item),
                    referral=referral(item),
                    provider_id=id,
                    sent_at=item["timestamp"].time,
                    **content,
                )

    def quote(self, item: Node) -> Quote | None:
        """A question about a product has a `context` too, which names no message."""
        context, message = item["context"], made_for(item)
        quoted = "" if context["referred_product"] else context["id"].label
        return Quote(key=self.key(quoted) if quoted else None, message=message) if quoted or message else None

    def amendment(self, item: Node, kind: Literal["edit", "revoke"], sender: Sender) -> Inbound | None:
        content = contents(item["edit"]["message"])[0] if kind == "edit" else {}
        if "placeholder" in content:
            return None
        return Inbound(
            key=self.key(item["id"].label),
            kind=kind,
            sender=sender,
            original=self.key(item[kind]["original_message_id"].label),
            provider_id=item["id"].label,
            sent_at=item["timestamp"].time,
            **content,
        )

    def call(self, item: Node) -> Inbound | None:
        """A call's start and its end have one id, so it is recorded once."""
        sender = self.sender(item["from"].label, item["from_user_id"].label)
        if not (item["id"].label and sender.address) or item["direction"].text == "BUSINESS_INITIATED":
            return None
        key, at = self.key(item["id"].label), item["timestamp"].time
        return Inbound(key=key, kind="call", sender=sender, placeholder="call", sent_at=at)

    def preference(self, item: Node) -> MarketingPreference | None:
        sender = self.sender(item["wa_id"].label, item["user_id"].label)
        wanted = _WANTS_MARKETING.get(item["value"].text)
        if wanted is None or not sender.address:
            return None
        key = self.key(f"{sender.address} {item['value'].text} {item['timestamp'].label}")
        return MarketingPreference(key, sender, wanted, item["timestamp"].time)

    def number_change(self, item: Node) -> NumberChange | None:
        system = item["system"]
        before = self.sender(item["from"].label, system["previous_user_id"].label)
        after = self.sender(system["wa_id"].label or system["new_wa_id"].label, system["user_id"].label)
        is_change = system["type"].text in ("user_changed_number", "user_changed_user_id")
        if not (is_change and before.address and after.address):
            return None
        return NumberChange(self.key(item["id"].label), before, after)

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
