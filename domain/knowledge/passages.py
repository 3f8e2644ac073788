"""What a context knows, and how it is cut into passages that can each stand as an answer."""

import re
import textwrap
from collections.abc import Iterable, Iterator

from pydantic import BaseModel

# About what reads well as one WhatsApp message.
MAX_PASSAGE = 900
_MAX_HEADING = 160

_HEADING = re.compile(r"(#{1,6})\s+(.+)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
# A question that opens a paragraph, or a bold line: how FAQs without Markdown headings are written.
_QUESTION = re.compile(r"(?:\*\*|__)(.+)(?:\*\*|__):?|([^-*>|].*\?)")
_QUESTION_LEVEL = 7
_FRONT_MATTER = re.compile(r"\A---\n(?:\w+:.*\n(?:[ -] .*\n)*)+---\n")
_BREAKS = (("\n\n", r"\n{2,}"), ("\n", r"\n"), (" ", r"(?<=[.!?;])\s+"))


class Document(BaseModel, frozen=True):
    title: str
    text: str


class Column(BaseModel, frozen=True):
    name: str
    type: str = ""
    description: str = ""


class TableDescription(BaseModel, frozen=True):
    name: str
    description: str = ""
    columns: list[Column] = []


class Passage(BaseModel, frozen=True):
    text: str
    # What a reader is told it came from.
    source: str
    # The titles above it, outermost first. They are searched with the text.
    headings: tuple[str, ...] = ()


def passages(documents: Iterable[Document] = (), tables: Iterable[TableDescription] = ()) -> list[Passage]:
    found = [passage for document in documents for passage in _of_document(document)]
    return found + [passage for table in tables for passage in _of_table(table)]


def _of_document(document: Document) -> Iterator[Passage]:
    title = re.sub(r"\.(md|markdown|txt)$", "", document.title, flags=re.IGNORECASE)
    for headings, body in _sections(document.text):
        source = " › ".join([document.title, *(last for last in headings[-1:] if last != document.title)])
        for text in _cut(body):
            yield Passage(text=text, source=source, headings=(title, *headings))


def _of_table(table: TableDescription) -> Iterator[Passage]:
    """Every piece of a wide table starts by saying which table it is."""
    lead = _described(table.name, table.description)
    columns = "\n".join(
        _described(
            f"- {column.name} ({column.type})" if column.type else f"- {column.name}", column.description
        )
        for column in table.columns
    )
    for position, text in enumerate(_cut(f"{lead}\n{columns}".strip())):
        text = f"{table.name}:\n{text}" if position else text
        yield Passage(text=text, source=table.name, headings=(table.name,))


def _described(name: str, description: str) -> str:
    return f"{name}: {description}" if description else name


def _sections(text: str) -> Iterator[tuple[list[str], str]]:
    """Each run of text, with the headings that it stands under."""
    lines = _FRONT_MATTER.sub("", "\n".join(line.rstrip() for line in text.splitlines())).split("\n")
    above: dict[int, str] = {}
    body: list[str] = []
    fenced = False
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        fenced ^= line.lstrip().startswith("```")
        if not fenced and (heading := _heading(before, line.strip(), after)):
            level, title = heading
            if any(body):
                yield list(above.values()), "\n".join(body).strip()
            elif level == _QUESTION_LEVEL and level in above:
                # Two wordings of one question.
                title = f"{above[level]} {title}"[-_MAX_HEADING:]
            above, body = {n: outer for n, outer in above.items() if n < level} | {level: title}, []
        elif fenced or not _UNDERLINE.fullmatch(line):
            body.append(line)
    if any(body):
        yield list(above.values()), "\n".join(body).strip()
    elif above:
        *outer, last = above.values()
        yield outer, last


def _heading(before: str, line: str, after: str) -> tuple[int, str] | None:
    if not line or len(line) > _MAX_HEADING:
        return None
    if found := _HEADING.fullmatch(line):
        return len(found[1]), found[2].strip("#*_ ")
    if not before and _UNDERLINE.fullmatch(after):
        return (1 if "=" in after else 2), line
    if not before and (found := _QUESTION.fullmatch(line)):
        return _QUESTION_LEVEL, found[1] or found[2]
    return None


def _cut(text: str, depth: int = 0) -> list[str]:
    """Pieces that fit a passage, parted at paragraphs or else at lines, sentences or words."""
    if len(text) <= MAX_PASSAGE:
        return [text] if text.strip() else []
    if depth == len(_BREAKS):
        return textwrap.wrap(text, MAX_PASSAGE)
    joint, pattern = _BREAKS[depth]
    pieces: list[str] = []
    for piece in (piece for part in re.split(pattern, text) for piece in _cut(part, depth + 1)):
        if pieces and len(pieces[-1]) + len(joint) + len(piece) <= MAX_PASSAGE:
            pieces[-1] += joint + piece
        else:
            pieces.append(piece)
    return pieces
