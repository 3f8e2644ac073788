"""Reading JSON of which any part may be missing or of another type, so that an odd item sinks nothing."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self, TypedDict

from domain.errors import Invalid
from domain.messages import MAX_TEXT, Channel, Media, MediaKind

# Makes a message's key from the channel, the business number and the provider's message id.
Keys = Callable[[Channel, str, str], str]

_MIME_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+", re.ASCII)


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


def said(*lines: str, kind: str) -> Content:
    """The lines that are not empty; with none, a placeholder of this kind."""
    text = "\n".join(filter(None, lines))[:MAX_TEXT]
    return {"text": text} if text.strip() else {"placeholder": kind[:64] or "unknown"}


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
    return said(location["name"].text, location["address"].text, link, kind="location")
