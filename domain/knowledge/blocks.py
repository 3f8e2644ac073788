"""A document as every reader leaves it, whatever its format: headings, paragraphs and rows, in order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from domain.records import Record

MAX_HEADING = 160
# Under any other heading: a question that opens a paragraph, or a line in bold.
LOWEST_LEVEL = 9
BULLET = "- "


class Block(Record, frozen=True):
    text: str
    # From 1, for a heading.
    level: int = 0
    page: int | None = None
    # Only a table's row has one: the cell that names it.
    row: str = ""


class ParsedDocument(Record, frozen=True):
    # Empty if it has none. A file's name is no title.
    title: str = ""
    # Its file's name, which admins see and customers do not.
    name: str = ""
    blocks: tuple[Block, ...] = ()
    pages: int | None = None

    @property
    def characters(self) -> int:
        return sum(len(block.text) for block in self.blocks)


def titled(blocks: Iterable[Block], declared: str = "", pages: int | None = None) -> ParsedDocument:
    """Its title is the heading that it opens with, if that outranks the rest, or else the `declared` one."""
    kept = tuple(block for block in blocks if block.text.strip())
    headings, title = [block for block in kept if block.level], " ".join(declared.split())
    # A logo's caption or a date may stand above the title.
    if headings and (first := headings[0]) in kept[:3] and not first.text.endswith("?"):
        below = min((heading.level for heading in headings[1:]), default=3)
        title = first.text if first.level < min(below, LOWEST_LEVEL) else title
    return ParsedDocument(title=title[:MAX_HEADING], blocks=kept, pages=pages)


def paragraph(text: str, page: int | None = None, *, is_bold: bool = False) -> Block:
    """A short one that asks, or is all in bold, is a heading to whoever reads it."""
    text = text.strip()
    heads = text.endswith("?") or (is_bold and not text.endswith((".", ";", ",")))
    if heads and len(text) <= MAX_HEADING and "\n" not in text and not text.startswith(BULLET):
        return Block(text=text.removesuffix(":"), level=LOWEST_LEVEL + text.endswith("?"), page=page)
    return Block(text=text, page=page)


def table(rows: Sequence[Sequence[str]], page: int | None = None) -> Iterator[Block]:
    """A table whose first full row names the columns. One with a single row or column only lays text out."""
    filled = [cells for cells in ([" ".join(cell.split()) for cell in row] for row in rows) if any(cells)]
    while len(filled) > 2 and len({*filled[0]} - {""}) == 1 < len({*filled[1]} - {""}):
        yield Block(text=next(filter(None, filled.pop(0))), page=page)
    if len(filled) < 2 or max(map(len, filled)) < 2:
        yield from (paragraph(cell, page) for cells in filled for cell in cells if cell)
    elif len(filled[0]) == 2 and (filled[0][0].endswith(":") or _is_figure(filled[0][1])):
        # With no header, each row is a name and its value.
        yield from (row([cells[0].removesuffix(":")], cells[1:], page, name=cells[0]) for cells in filled)
    else:
        yield from (row(filled[0], cells, page) for cells in filled[1:] if cells != filled[0])


def row(header: Sequence[str], cells: Sequence[str], page: int | None = None, name: str = "") -> Block:
    """Each cell beside its column's name, so that the row is found by them and reads alone."""
    pairs = [(column, cell) for column, cell in zip_longest(header, cells, fillvalue="") if cell]
    text = "; ".join(f"{column}: {cell}" if column else cell for column, cell in pairs)
    name = name or next((cell for _, cell in pairs if not _is_figure(cell)), text)
    return Block(text=text or name, page=page, row=name[:MAX_HEADING])


def _is_figure(cell: str) -> bool:
    return 0 < sum(map(str.isdigit, cell)) >= sum(map(str.isalpha, cell))
