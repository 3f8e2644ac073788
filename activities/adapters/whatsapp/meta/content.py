"""What each type of message says on Meta's Cloud API."""

import re

from activities.adapters.whatsapp.payload import (
    Content,
    Node,
    attached,
    button,
    composed,
    form,
    money,
    place,
    said,
)
from domain.messages import MessageId, Referral

# A row's title may be cut short, so a choice's id carries all of it back, with the message it was made for.
_CHOICE = re.compile(r"choice(?:@([\w-]{1,64}\.[0-9]{1,15}))?:(.*)", re.DOTALL)


def choice_id(message: MessageId, choice: str) -> str:
    return f"choice@{message}:{choice}"


def made_for(message: Node) -> MessageId | None:
    """The message of ours whose button this taps."""
    ours = _CHOICE.fullmatch(_tapped(message["interactive"])["id"].text)
    return MessageId.parse(ours[1] or "") if ours else None


def contents(message: Node) -> list[Content]:
    """One, but for a Flow that brings several files."""
    reply = message["interactive"]["nfm_reply"]
    if not reply:
        return [_content(message)]
    lines, uploads = form(reply["response_json"])
    first, *more = [
        attached(
            "image" if upload["mime_type"].text.startswith("image/") else "document",
            upload["id"].label,
            caption=Node(None),
            mime_type=upload["mime_type"],
            filename=upload["file_name"],
        )
        for upload in uploads
    ] or [Content()]
    return [first | said(*lines, kind="interactive"), *more]


def referral(message: Node) -> Referral | None:
    if product := message["context"]["referred_product"]:
        return Referral(kind="product", id=product["product_retailer_id"].label or None)
    if not (ad := message["referral"]):
        return None
    return Referral(
        kind=ad["source_type"].label or "ad",
        id=ad["source_id"].label or None,
        title=ad["headline"].label or None,
        text=ad["body"].excerpt or None,
        url=ad["source_url"].excerpt or None,
        click_id=ad["ctwa_clid"].excerpt or None,
    )


def _tapped(interactive: Node) -> Node:
    return interactive["button_reply"] or interactive["list_reply"]


def _content(message: Node) -> Content:
    kind = message["type"].text
    body = message[kind]
    match kind:
        case "text":
            return said(body["body"].text, kind=kind)
        case "button":
            return button(body["text"].text, body["payload"].text)
        case "interactive" if reply := _tapped(body):
            if ours := _CHOICE.fullmatch(reply["id"].text):
                return said(ours[2], kind=kind)
            return button(reply["title"].text, reply["id"].text)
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
            return composed(body["text"].text, *map(_item, body["product_items"]), kind=kind)
    return said(kind=kind)


def _item(item: Node) -> str:
    price = money(item["currency"], item["item_price"].text)
    return f"{item['quantity'].label} × {item['product_retailer_id'].label}" + (price and f" ({price})")


def _card(card: Node) -> str:
    details = [
        card["name"]["formatted_name"],
        card["org"]["company"],
        *(phone["phone"] for phone in card["phones"]),
        *(email["email"] for email in card["emails"]),
    ]
    return ", ".join(detail.label for detail in details if detail.label)
