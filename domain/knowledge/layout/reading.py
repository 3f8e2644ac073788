"""Telling headings, paragraphs and tables apart."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from domain.knowledge.blocks import LOWEST_LEVEL, MAX_HEADING, Block, paragraph, table
from domain.knowledge.excerpts import is_item, sentences
from domain.knowledge.layout.boxes import Box, joined, rows_of
from domain.knowledge.layout.pieces import Body, PrintedPage

# A line of a table of contents, which has a heading's words and none of its answers.
_CONTENTS = re.compile(r"(\. ?){5,}\d+$")
# Longer boxes side by side are a page's columns.
_LONGEST_CELL = 600


def blocks_of(pages: Sequence[PrintedPage], body: Body) -> list[Block]:
    large = {piece.size for page in pages for piece in page.pieces if piece.size > 1.08 * body.size}
    reader = _Reader(body, sorted(large, reverse=True))
    for page in pages:
        reader.read(page)
    return reader.blocks


@dataclass
class _Reader:
    body: Body
    # The sizes of headings, largest first.
    sizes: list[float]
    blocks: list[Block] = field(default_factory=list)
    # The columns of a table that may go on, perhaps on the next page, and their names.
    header: list[Box] = field(default_factory=list)
    names: list[str] = field(default_factory=list)

    def read(self, page: PrintedPage) -> None:
        run: list[list[Box]] = []
        for row in (*rows_of(page, self.body), []):
            if run and not _is_under(run[0], row):
                self._take_rows(run, page.number)
                run = []
            if len(row) > 1 and all(len(box.text) <= _LONGEST_CELL for box in row):
                run.append(row)
            else:
                self._take_text(row, page.number)

    def _take_rows(self, run: list[list[Box]], page: int) -> None:
        first, header = run[0], self.header
        # A row that stands out as the last header did is a header too.
        is_new = header and len(run) > 1 and first[0].is_bold == header[0].is_bold != run[1][0].is_bold
        # Under a bold header, a plain row is the table's even if two of its cells touch.
        is_plain = header and header[-1].is_bold and not first[-1].is_bold
        if header and not is_new and len(first) <= len(header) and (is_plain or _is_under(header, first)):
            self.blocks += table([self.names, *(_cells(header, row) for row in run)], page)
        elif len(run) > 1:
            self.header = _with_unnamed_columns(first, max(run, key=len))
            self.names = _cells(self.header, first)
            self.blocks += table([_cells(self.header, row) for row in run], page)
        else:
            # It is a line with wide gaps, or a header that the page's end has parted from its rows.
            self._take_text([Box([line for box in first for line in box.lines], 0, 0)], page)
            self.header = first if all(box.is_bold for box in first) else []
            self.names = [box.text for box in first]

    def _take_text(self, boxes: list[Box], page: int) -> None:
        for box in boxes:
            text, size = box.text, box.lines[0].size
            if _CONTENTS.search(text):
                continue
            if size in self.sizes and len(text) <= MAX_HEADING and not text.endswith("."):
                level = min(self.sizes.index(size) + 1, LOWEST_LEVEL - 1)
                self.blocks.append(Block(text=text, level=level, page=page))
            else:
                self.blocks += self._after_a_break(paragraph(text, page, is_bold=box.is_bold))
            if text.endswith((".", ":")) or self.blocks[-1].level:
                self.header = []

    def _after_a_break(self, block: Block) -> Iterator[Block]:
        """A sentence that the end of a page or a column has cut is put back together where it began."""
        last = self.blocks[-1] if self.blocks else None
        is_open = last and not (last.level or last.row or last.text.endswith((".", "?", "!", ":", ";")))
        runs_on = block.text[0].islower() or (
            block.text[0].isdigit() and not (is_item(block.text) or block.level)
        )
        if (
            last
            and is_open
            and (runs_on or (block.page != last.page and not (is_item(block.text) or block.level)))
        ):
            end, *rest = sentences(block.text) if block.page != last.page else [block.text]
            self.blocks[-1] = last.model_copy(update={"text": joined([last.text, end.strip()])})
            block = Block(text="".join(rest), page=block.page)
        if block.text:
            yield block


def _with_unnamed_columns(header: list[Box], fullest: list[Box]) -> list[Box]:
    """A table's top left corner is often empty."""
    unnamed = [box for box in fullest if all(box.overlap(column) < 0 for column in header)]
    return sorted([*header, *unnamed[: len(fullest) - len(header)]], key=lambda box: box.left)


def _column_of(box: Box, header: list[Box]) -> int:
    """The first that it reaches under, or else the nearest."""
    return max(range(len(header)), key=lambda at: min(box.overlap(header[at]), 0))


def _is_under(header: list[Box], row: list[Box]) -> bool:
    """Whether each cell lies under a column of its own, and reaches under no other."""
    if len(row) == len(header):
        pairs = zip(pairwise(header), pairwise(row), strict=True)
        return all(max(a.right, c.right) < min(b.left, d.left) for (a, b), (c, d) in pairs)
    columns = {_column_of(box, header) for box in row}
    spans = any(sum(box.overlap(column) > 0 for column in header) > 1 for box in row)
    return len(row) > 1 and len(columns) == min(len(row), len(header)) and not spans


def _cells(header: list[Box], row: list[Box]) -> list[str]:
    if len(row) == len(header):
        return [box.text for box in row]
    return [" ".join(box.text for box in row if _column_of(box, header) == at) for at in range(len(header))]
