"""A sheet of messages, each with the topic or the heading that is right for it."""

from dataclasses import dataclass
from pathlib import Path

from activities.adapters.sheets import read_sheets
from domain.errors import Invalid
from domain.languages import fold

# What each column may be called.
_COLUMNS = {
    "text": ("text", "message", "question", "texto", "mensagem", "pergunta"),
    "topic": ("topic", "topico", "assunto"),
    "heading": ("heading", "titulo"),
    "sql": ("sql",),
    "database": ("database", "base"),
}


@dataclass(frozen=True)
class LabelledMessage:
    line: int
    text: str
    topic: str = ""
    heading: str = ""
    sql: str = ""
    database: str = ""


@dataclass(frozen=True)
class MessageSheet:
    columns: frozenset[str]
    messages: list[LabelledMessage]


def read_messages(path: Path) -> MessageSheet:
    if not (sheets := read_sheets(path, is_header=_is_header)):
        raise Invalid(
            "no_header", f"{path} needs a header with the columns `text`, and `topic` or `heading`."
        )
    sheet, messages = sheets[0], []
    places = _places(sheet.header)
    for row in sheet.rows:
        if len(row.cells) > len(sheet.header):
            cause = "has more cells than the header. Put a text that has commas in quotes"
            raise Invalid("bad_row", f"{path}:{row.line}: this row {cause}.")
        cells = {name: "" if (cell := row.cells[at]) is None else str(cell) for name, at in places.items()}
        if cells["text"]:
            messages.append(LabelledMessage(row.line, **cells))
        elif any(cells.values()):
            raise Invalid("bad_row", f"{path}:{row.line}: this row has a label and no text.")
    if not messages:
        raise Invalid("no_messages", f"{path} has no messages under its header.")
    return MessageSheet(frozenset(places), messages)


def _is_header(texts: list[str]) -> bool:
    return "text" in (places := _places(texts)) and len(places) > 1


def _places(header: list[str]) -> dict[str, int]:
    names = {fold(name): at for at, name in reversed([*enumerate(header)])}
    return {
        column: names[name] for column, known in _COLUMNS.items() for name in reversed(known) if name in names
    }
