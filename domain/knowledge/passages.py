"""What a context knows, and how it is cut into passages that can each stand as an answer."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol

from pydantic import BaseModel

from domain.knowledge.blocks import MAX_HEADING, Block, ParsedDocument
from domain.knowledge.excerpts import is_item
from domain.knowledge.markdown import read_markdown

# About what reads well as one WhatsApp message.
MAX_PASSAGE = 900

_BREAKS = (("\n\n", r"\n{2,}"), ("\n", r"\n"), (" ", r"(?<=[.!?;])\s+"))
_EXTENSION = re.compile(r"\.(md|markdown|txt|pdf|docx?|xlsx?|csv|html?)$", re.IGNORECASE)


class Document(BaseModel, frozen=True):
    """Markdown or plain text, as a program sends it."""

    title: str
    text: str

    def parsed(self) -> ParsedDocument:
        """Programs often send a file's name as the title, and customers are not to see one."""
        read, stem = read_markdown(self.text), _EXTENSION.sub("", self.title)
        if stem == self.title:
            return read.model_copy(update={"title": self.title or read.title})
        return read.model_copy(update={"name": self.title})


class Column(BaseModel, frozen=True):
    name: str
    type: str = ""
    description: str = ""


class TableDescription(BaseModel, frozen=True):
    name: str
    description: str = ""
    columns: list[Column] = []


class Passage(NamedTuple):
    text: str
    # What a reader is told it came from.
    source: str = ""
    # The titles above it, outermost first. They are searched with the text.
    headings: tuple[str, ...] = ()
    # How its section is offered to a customer. No other section is offered in the same words.
    section: str = ""
    # The name of the table's row that it is.
    row: str = ""
    # The name of the database's table that it describes.
    table: str = ""


class Parsable(Protocol):
    def parsed(self) -> ParsedDocument: ...


def passages(documents: Iterable[Parsable] = (), tables: Iterable[TableDescription] = ()) -> list[Passage]:
    found = [passage for document in documents for passage in _of_document(document.parsed())]
    return _with_sections(found + [passage for table in tables for passage in _of_table(table)])


def _of_document(document: ParsedDocument) -> Iterator[Passage]:
    # People ask by the words of a file's name too, as "precos" or "politicas/viagens".
    filed = " ".join(PurePosixPath(_EXTENSION.sub("", document.name)).parts)
    for headings, body in _sections(document.blocks):
        shown = [*dict.fromkeys(filter(None, [document.title, *headings]))]
        place = " › ".join(dict.fromkeys(filter(None, [document.title, *shown[-1:]])))
        for (page, is_row), run in groupby(body, lambda block: (block.page, bool(block.row))):
            source = ", ".join(filter(None, [place, f"p. {page}" if page else ""]))
            for block in run if is_row else [Block(text=_joined(run))]:
                for text in _cut(block.text):
                    yield Passage(text, source, (filed, *shown), row=block.row)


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
        yield Passage(
            f"{table.name}:\n{text}" if position else text, table.name, ("", table.name), table=table.name
        )


def _described(name: str, description: str) -> str:
    return f"{name}: {description}" if description else name


def _sections(blocks: Iterable[Block]) -> Iterator[tuple[list[str], list[Block]]]:
    """Each run of text, with the headings that it stands under."""
    above: dict[int, Block] = {}
    body: list[Block] = []
    for block in blocks:
        if not block.level:
            # A list is answered whole, so it all counts as on the page where it begins.
            goes_on = body and is_item(block.text) and (is_item(body[-1].text) or body[-1].text.endswith(":"))
            body.append(block.model_copy(update={"page": body[-1].page}) if goes_on else block)
            continue
        last = above[max(above)] if above else None
        if body:
            yield _texts(above), body
        elif last and last.level == block.level and last.text.endswith("?") and block.text.endswith("?"):
            # Two wordings of one question.
            block = block.model_copy(update={"text": f"{last.text} {block.text}"[-MAX_HEADING:]})
        elif last and last.level >= block.level:
            # A heading with nothing under it, such as a warning in bold, is text.
            yield _texts(above)[:-1], [last]
        above, body = {n: outer for n, outer in above.items() if n < block.level} | {block.level: block}, []
    if body:
        yield _texts(above), body
    elif above:
        yield _texts(above)[:-1], [above[max(above)]]


def _texts(above: dict[int, Block]) -> list[str]:
    return [heading.text for heading in above.values()]


def _joined(blocks: Iterable[Block]) -> str:
    return "".join(("\n" if is_item(block.text) else "\n\n") + block.text for block in blocks).lstrip("\n")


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


def _with_sections(found: list[Passage]) -> list[Passage]:
    """Name each section by its heading, and by as many above it as tell it from the others."""
    paths = {passage.headings[1:] for passage in found}
    endings: dict[tuple[str, ...], int] = defaultdict(int)
    for path in paths:
        for start in range(len(path)):
            endings[path[start:]] += 1
    names = {
        path: " › ".join(
            next((path[at:] for at in reversed(range(len(path))) if endings[path[at:]] == 1), path)
        )
        for path in paths
    }
    return [
        passage._replace(
            section=names[passage.headings[1:]] or ("" if passage.row else _opening(passage.text))
        )
        for passage in found
    ]


def _opening(text: str) -> str:
    return textwrap.shorten(text[:200], 60, placeholder="…").strip("…") + "…" * (len(text) > 60)
