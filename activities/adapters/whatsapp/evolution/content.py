"""What each type of message says, in WhatsApp Web's own shapes, which Evolution passes on."""

import json
import re
from collections.abc import Iterator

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
from domain.messages import MediaKind, Referral

# Each holds the real message under `message`.
_WRAPPERS = (
    "ephemeralMessage",
    "viewOnceMessage",
    "viewOnceMessageV2",
    "viewOnceMessageV2Extension",
    "documentWithCaptionMessage",
    "editedMessage",
    "associatedChildMessage",
    "lottieStickerMessage",
    "deviceSentMessage",
    "botInvokeMessage",
    "botForwardedMessage",
    "questionMessage",
    "questionReplyMessage",
    "pollCreationMessageV4",
    "commentMessage",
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
_NOT_CONTENT = ("messageContextInfo", "senderKeyDistributionMessage", "base64", "mediaUrl", "speechToText")
# The fields that a reader sees in the many shapes of templates, cards, lists, polls and invitations.
_SHOWN = {
    *("hydratedTitleText", "hydratedContentText", "hydratedFooterText", "contentText", "footerText"),
    *("title", "subtitle", "description", "text", "body", "footer", "caption", "conversation"),
    *("displayText", "phoneNumber", "optionName", "groupName", "joinLink", "address", "messageText"),
}
_NAMED = re.compile("pollCreationMessage|eventMessage|stickerPackMessage")
_DEEPEST = 8


def unwrap(message: Node) -> tuple[str, Node]:
    """A message's type and its body."""
    while True:
        kind = next((name for name in message.fields if name not in _NOT_CONTENT and message[name]), "")
        if kind not in _WRAPPERS:
            return Node(kind).label, message[kind]
        message = message[kind]["message"]


def content(key: Node, kind: str, body: Node) -> Content:
    match kind:
        case "conversation":
            return said(body.text, kind="text")
        case "extendedTextMessage":
            return said(body["text"].text, kind="text")
        case "buttonsResponseMessage" | "templateButtonReplyMessage":
            return button(
                body["selectedDisplayText"].text, (body["selectedButtonId"] or body["selectedId"]).text
            )
        case "listResponseMessage":
            return said((body["title"] or body["singleSelectReply"]["selectedRowId"]).text, kind="list")
        case "interactiveResponseMessage":
            return _response(body)
        case "locationMessage" | "liveLocationMessage":
            return place(body, "degreesLatitude", "degreesLongitude")
        case "contactMessage" | "contactsArrayMessage":
            return said(*map(_card, body["contacts"] or body), kind="contacts")
        case "orderMessage":
            count, title = body["itemCount"].label, body["orderTitle"].text
            total = _thousandths(body["totalCurrencyCode"], body["totalAmount1000"])
            order = f"#{body['orderId'].label}" if body["orderId"] else ""
            items = f"{count} × {title}" if count else title
            return composed(body["message"].text, items, total, order, kind="order")
        case _ if kind in _MEDIA:
            return _file(key, kind, body)
    return _card_like(key, kind, body)


def referral(context: Node) -> Referral | None:
    """A link's preview comes as an `externalAdReply` too, but names no source."""
    ad = context["externalAdReply"]
    if ad["sourceId"] or ad["sourceType"] or ad["ctwaClid"] or (ad and context["conversionSource"]):
        return Referral(
            kind=ad["sourceType"].label or "ad",
            id=ad["sourceId"].label or None,
            title=ad["title"].label or None,
            text=ad["body"].excerpt or None,
            url=ad["sourceUrl"].excerpt or None,
            click_id=ad["ctwaClid"].excerpt or None,
        )
    if context["remoteJid"].text == "status@broadcast":
        return Referral(
            kind="status", id=context["stanzaId"].label or None, text=quoted_text(context) or None
        )
    if ad := context["quotedAd"]:
        return Referral(
            kind="ad", title=ad["advertiserName"].label or None, text=ad["caption"].excerpt or None
        )
    return None


def quoted_text(context: Node) -> str:
    return Node(content(Node(None), *unwrap(context["quotedMessage"])).get("text")).excerpt


def _response(body: Node) -> Content:
    """A tap on a card's button, or a Flow's answers."""
    response, label = body["nativeFlowResponseMessage"], body["body"]["text"].text
    lines, _ = form(response["paramsJson"])
    if response["name"].text in ("galaxy_message", "flow", "address_message") or not label:
        return said(*lines or [label], kind="interactive")
    return button(label, "")


def _card_like(key: Node, kind: str, body: Node) -> Content:
    """Whatever else can be read, with the file in its header."""
    holder = body["hydratedTemplate"] or body["hydratedFourRowTemplate"] or body
    header = (body["interactiveMessageTemplate"] or holder)["header"] or holder
    product = body["product"]
    lines = [
        body["name"].text if _NAMED.match(kind) else "",
        *_texts(body),
        _thousandths(product["currencyCode"], product["priceAmount1000"]),
        _thousandths(body["currencyCodeIso4217"], body["amount1000"]),
    ]
    read = composed(*dict.fromkeys(lines), kind=kind.removesuffix("Message"))
    if file := next((name for name in _MEDIA if header[name]["mediaKey"]), None):
        return _file(key, file, header[file]) | {"text": read.get("text", ""), "automatic": True}
    return read


def _texts(node: Node, depth: int = 0) -> Iterator[str]:
    for name in node.fields if depth < _DEEPEST else []:
        # A file's `url` leads to encrypted bytes, and `contextInfo` holds what was quoted.
        is_shown = name in _SHOWN or (name == "url" and not node["mimetype"])
        if is_shown and isinstance(node[name].value, str):
            yield node[name].text
        elif name == "buttonParamsJson":
            given = node[name].embedded
            yield from (given[field].text for field in ("display_text", "url", "copy_code"))
        elif name != "contextInfo":
            for child in node[name]:
                yield from _texts(child, depth + 1)


def _thousandths(currency: Node, amount: Node) -> str:
    number = amount.long
    return money(currency, f"{number / 1000:.2f}") if number else ""


def _card(card: Node) -> str:
    details = re.findall(r"^(?:item\d+\.)?(?:TEL|EMAIL)[^:\n]*:([^\r\n]+)", card["vcard"].text, re.MULTILINE)
    return ", ".join(filter(None, [card["displayName"].label, *details]))


def _file(key: Node, kind: str, body: Node) -> Content:
    return attached(
        _MEDIA[kind],
        _source(key, kind, body),
        caption=body["caption"],
        mime_type=body["mimetype"],
        filename=body["fileName"],
    )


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
