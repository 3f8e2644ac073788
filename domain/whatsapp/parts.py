"""One message of the transcript, cut into the messages that WhatsApp will take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from domain.messages import Media, Message, Template
from domain.whatsapp.formatting import formatted

# Meta's limits. Evolution documents none, and is held to the same.
TEXT_LIMIT = 4096
CAPTION_LIMIT = 1024
BUTTONS, BUTTON_TITLE_LIMIT, BUTTONS_BODY_LIMIT = 3, 20, 1024
ROWS, ROW_TITLE_LIMIT, ROW_DESCRIPTION_LIMIT = 10, 24, 72


@dataclass(frozen=True, slots=True)
class Capabilities:
    choices: bool = False
    templates: bool = False
    # Whether its statuses carry our own name for a send.
    references: bool = False
    # The files that it takes: their extensions, and the megabytes that each may have. None for any.
    files: Mapping[str, int] | None = None


@dataclass(frozen=True, slots=True)
class Part:
    text: str = ""
    buttons: Sequence[str] = ()
    rows: Sequence[str] = ()
    # Labels the button that opens the rows.
    menu: str = "Menu"
    media: Media | None = None
    template: Template | None = None


def parts_of(message: Message, provider: Capabilities) -> list[Part]:
    text, choices = formatted(message.text.strip()), list(dict.fromkeys(message.choices))
    if message.template and provider.templates:
        return [Part(template=message.template)]
    if message.media:
        if message.media.kind != "audio" and width(text) <= CAPTION_LIMIT:
            return [Part(text, media=message.media)]
        return [Part(media=message.media), *map(Part, split(text))]
    if choices and text and provider.choices:
        *first, last = split(text)
        widest = max(map(width, choices))
        if len(choices) <= BUTTONS and widest <= BUTTON_TITLE_LIMIT and width(last) <= BUTTONS_BODY_LIMIT:
            return [*map(Part, first), Part(last, buttons=choices)]
        if len(choices) <= ROWS and widest <= ROW_DESCRIPTION_LIMIT:
            return [*map(Part, first), Part(last, rows=choices)]
    numbered = "\n".join(f"{number}. {choice}" for number, choice in enumerate(message.choices, 1))
    return [Part(piece) for piece in split(f"{text}\n\n{numbered}")]


def width(text: str) -> int:
    """In UTF-16 units, the stricter of the two ways in which a provider may count an emoji."""
    return len(text.encode("utf-16-le")) // 2


def clip(text: str, limit: int) -> str:
    return text[:limit].encode("utf-16-le")[: limit * 2].decode("utf-16-le", "ignore")


def split(text: str) -> list[str]:
    """Cut at the last paragraph, line, sentence or word that leaves a piece at least half full."""
    pieces = []
    while text := text.strip():
        piece = clip(text, TEXT_LIMIT)
        if piece != text:
            for gap in ("\n\n", "\n", ". ", " "):
                if (at := piece.rfind(gap, len(piece) // 2)) > 0:
                    piece = piece[: at + len(gap)]
                    break
        pieces.append(piece.rstrip())
        text = text[len(piece) :]
    return pieces
