"""Reading JSON of which any part may be missing or of another type, so that an odd item sinks nothing."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self, TypedDict

from domain.errors import Invalid
from domain.languages.signals import is_opt_out
from domain.messages import MAX_TEXT, Channel, Media, MediaKind

# Makes a message's key from the channel, the business number and the provider's message id.
Keys = Callable[[Channel, str, str], str]

_MIME_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+", re.ASCII)
# The labels that Meta offers for a marketing template's opt-out button.
_STOP_LABELS = re.compile(r"(stop|parar|interromper|detener) (promotions|promoções|promociones)", re.I)
# Meta's Flow builder names an answer so, around its label.
_SCREEN_FIELD = re.compile(r"screen_[0-9]+_(.+)_[0-9]+")
# A Flow takes up to 30 photos.
_MOST_UPLOADS = 30
_DEEPEST = 8


@dataclass(frozen=True, slots=True)
class Node:
    value: object

    @classmethod
    def parse(cls, body: bytes) -> Self:
        try:
            return cls(json.loads(body))
        except (ValueError, RecursionError):
            raise Invalid("bad_json", "The body is not JSON, or is nested too deeply.") from None

    def __getitem__(self, name: str) -> "Node":
        return Node(self.value.get(name) if isinstance(self.value, dict) else None)

    def __iter__(self) -> Iterator["Node"]:
        """A list's items, or a lone object as a list of one."""
        return map(Node, self.value if isinstance(self.value, list) else [self.value] if self else [])

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def fields(self) -> list[str]:
        return list(self.value) if isinstance(self.value, dict) else []

    @property
    def text(self) -> str:
        if type(self.value) not in (str, int, float):
            return ""
        # JSON can spell half an emoji, which UTF-8 cannot.
        return str(self.value)[:MAX_TEXT].encode(errors="replace").decode()

    @property
    def label(self) -> str:
        """An id or a name."""
        return self.text[:255]

    @property
    def excerpt(self) -> str:
        """As much as is kept of what a message only refers to."""
        return self.text[:1000]

    @property
    def embedded(self) -> "Node":
        """The JSON inside a string."""
        try:
            return Node.parse(self.text.encode())
        except Invalid:
            return Node(None)

    @property
    def long(self) -> int | None:
        """A protobuf's 64 bits: a number, its digits, or its `low` and `high` halves."""
        low, high = self["low"].value, self["high"].integer or 0
        if type(low) is int:
            return (high << 32) + low % 2**32
        return int(self.text) if self.text.isdecimal() and len(self.text) <= 20 else None

    @property
    def integer(self) -> int | None:
        return int(self.text) if self.text.isdecimal() and len(self.text) <= 10 else None

    @property
    def time(self) -> datetime | None:
        # A protobuf Long that was not converted has `low` and `high` halves.
        seconds = self.integer or self["low"].integer
        return datetime.fromtimestamp(seconds, UTC) if seconds else None


class Content(TypedDict, total=False):
    """The fields of `Inbound` that depend on the message's type."""

    text: str
    media: Media
    placeholder: str
    opts_out: bool
    automatic: bool


def said(*lines: str, kind: str) -> Content:
    """The lines that are not empty; with none, a placeholder of this kind."""
    text = "\n".join(filter(None, lines))[:MAX_TEXT]
    return {"text": text} if text.strip() else {"placeholder": kind[:64] or "unknown"}


def composed(*lines: str, kind: str) -> Content:
    """An order, a template or a card. Nobody typed its words, so they answer no question of the bot's."""
    content = said(*lines, kind=kind)
    return content | {"automatic": True} if "text" in content else content


def attached(kind: MediaKind, source: str, *, caption: Node, mime_type: Node, filename: Node) -> Content:
    known = _MIME_TYPE.match(mime_type.label)
    media = Media(
        kind=kind,
        mime_type=known[0].lower() if known else "application/octet-stream",
        filename=filename.label or None,
        source=source,
    )
    return {"text": caption.text, "media": media}


def place(location: Node, latitude: str, longitude: str) -> Content:
    point = [location[latitude].label, location[longitude].label]
    link = f"https://maps.google.com/?q={','.join(point)}" if all(point) else ""
    words = (location[name].text for name in ("name", "address", "caption", "comment"))
    return said(*words, link, kind="location")


def button(label: str, payload: str) -> Content:
    """A tap on a template's button, or on another system's."""
    names = (label, payload.replace("_", " "))
    stops = any(_STOP_LABELS.fullmatch(name) or is_opt_out(name) for name in names)
    return said(label or payload, kind="button") | {"opts_out": stops}


def money(currency: Node, amount: str) -> str:
    return f"{currency.label} {amount}".strip() if amount else ""


def form(response: Node) -> tuple[list[str], list[Node]]:
    """A Flow's answers, which come as JSON inside a string: a line for each, and its uploaded files."""
    answers, uploads = response.embedded, list[Node]()

    def shown(answer: Node, depth: int) -> str:
        if answer["id"] and answer["mime_type"]:
            uploads.append(answer)
            return answer["file_name"].label or answer["mime_type"].label
        if isinstance(answer.value, bool):
            return json.dumps(answer.value)
        if depth == _DEEPEST or not isinstance(answer.value, list | dict):
            return answer.text
        if isinstance(answer.value, list):
            return ", ".join(shown(item, depth + 1) for item in answer)
        return "; ".join(line(name, answer[name], depth + 1) for name in answer.fields)

    def line(name: str, answer: Node, depth: int) -> str:
        built = _SCREEN_FIELD.fullmatch(label := Node(name).label)
        return f"{built[1].replace('_', ' ') if built else label}: {shown(answer, depth)}"

    lines = [line(name, answers[name], 0) for name in answers.fields if name != "flow_token"]
    return lines, uploads[:_MOST_UPLOADS]
