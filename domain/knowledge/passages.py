"""What a context knows, and how it is cut into passages that can each stand as an answer."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from markdown_it import MarkdownIt
from pydantic import BaseModel

# About what reads well as one WhatsApp message.
MAX_PASSAGE = 900
_MAX_HEADING = 160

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
    start = 0
    for first, end, level, title in list(_headings(lines)):
        if body := "\n".join(lines[start:first]).strip():
            yield list(above.values()), body
        elif level == _QUESTION_LEVEL and level in above:
            # Two wordings of one question.
            title = f"{above[level]} {title}"[-_MAX_HEADING:]
        above, start = {n: outer for n, outer in above.items() if n < level} | {level: title}, end
    if body := "\n".join(lines[start:]).strip():
        yield list(above.values()), body
    elif above:
        *outer, last = above.values()
        yield outer, last


def _headings(lines: list[str]) -> Iterator[tuple[int, int, int, str]]:
    """The lines that each heading spans, its level and its title. Horizontal rules are blanked on the way."""
    tokens = MarkdownIt().disable("inline").parse("\n".join(lines))
    for token, inner in zip_longest(tokens, tokens[1:]):
        first, end = token.map or (0, 0)
        if token.type == "hr":
            lines[first] = ""
        elif token.level or len(lines[first]) > _MAX_HEADING:
            continue
        elif token.type == "heading_open" and end - first <= 2:
            yield first, end, int(token.tag[1]), inner.content.strip("*_ ")
        elif token.type == "paragraph_open" and (found := _QUESTION.fullmatch(lines[first].strip())):
            yield first, first + 1, _QUESTION_LEVEL, found[1] or found[2]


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
