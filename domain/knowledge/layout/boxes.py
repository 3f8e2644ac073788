"""Lines that stand one under another, as a paragraph or a cell, and such boxes side by side, as a row."""

from dataclasses import dataclass
from itertools import zip_longest

from domain.knowledge.layout.pieces import Body, Piece, PrintedPage

_ENDS = (".", "?", "!", ":")


@dataclass
class Box:
    lines: list[Piece]
    left: float
    right: float

    @property
    def text(self) -> str:
        return joined([line.text for line in self.lines])

    @property
    def is_bold(self) -> bool:
        return all(line.is_bold for line in self.lines)

    def overlap(self, other: "Box") -> float:
        """How much of the page's width they share. It is negative by the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)


def joined(lines: list[str]) -> str:
    text = ""
    for line in lines:
        if text.endswith("\N{SOFT HYPHEN}"):
            text = text[:-1] + line
        else:
            text += line if not text or (text[-1] == "-" and text[-2:-1].isalpha()) else f" {line}"
    return text


def rows_of(page: PrintedPage, body: Body) -> list[list[Box]]:
    """A paragraph is a row of one box."""
    boxes: list[Box] = []
    for piece, following in zip_longest(page.pieces, page.pieces[1:]):
        if boxes and _continues(box := boxes[-1], piece, following, body):
            box.lines.append(piece)
            box.left, box.right = min(box.left, piece.left), max(box.right, piece.right)
        else:
            boxes.append(Box([piece], piece.left, piece.right))
    rows: list[list[Box]] = []
    for box in boxes:
        if rows and _is_beside(rows[-1], box):
            rows[-1].append(box)
        else:
            rows.append([box])
    return rows


def _continues(box: Box, piece: Piece, following: Piece | None, body: Body) -> bool:
    last = box.lines[-1]
    is_next_line = 0.5 < (piece.baseline - last.baseline) / piece.size < 1.15 * max(body.leading, 1.2)
    if not is_next_line or piece.size != last.size or piece.left > box.right or piece.right < box.left:
        return False
    # The box reaches over the next cell too, so it is the text above a table.
    if following and following.is_on_the_line_of(piece) and piece.right < following.left < box.right:
        return False
    if piece.opens_an_item and (last.text.endswith((*_ENDS, ";")) or box.lines[0].opens_an_item):
        return False
    if piece.text[0].islower():
        return True
    # There was room for another word, so the line was ended on purpose.
    is_short = last.right < max(box.right, piece.right) - 6 * last.size or (
        len(box.lines) == 1 and len(last.text) < 40
    )
    is_question = piece.text.endswith("?") or (last.text.endswith("?") and len(box.lines) <= 2)
    ended = last.text.endswith(_ENDS) and (is_short or is_question)
    return not (ended or piece.opens_an_item or piece.is_bold != box.is_bold)


def _is_beside(row: list[Box], box: Box) -> bool:
    top, bottom = min(each.lines[0].baseline for each in row), max(each.lines[-1].baseline for each in row)
    slack = 0.8 * box.lines[0].size
    is_level = box.lines[0].baseline < bottom + slack and box.lines[-1].baseline > top - slack
    return box.left > row[-1].right and is_level
